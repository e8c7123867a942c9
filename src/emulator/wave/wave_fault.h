// How an instruction gives up. The loop that runs the wave catches this, and adds where it happened.
#pragma once

#include <fmt/core.h>

#include <exception>
#include <utility>

#include "emulator/dispatch.h"

namespace wavecc::emulator {

using Lane = std::optional<uint32_t>;
constexpr Lane kWholeWave;

struct WaveFault : std::exception {
  explicit WaveFault(Fault what) : fault(std::move(what)) {}

  Fault fault;
};

[[noreturn]] void throwFault(Fault::Kind kind, Lane lane, fmt::string_view format, fmt::format_args arguments);

template <typename... Arguments>
[[noreturn]] void fault(Fault::Kind kind, Lane lane, fmt::format_string<Arguments...> format, Arguments... arguments) {
  throwFault(kind, lane, format, fmt::make_format_args(arguments...));
}

[[noreturn]] inline void faultUnsupported(std::string_view what) {
  fault(Fault::Kind::Instruction, kWholeWave, "the emulator has no semantics for {}", what);
}

}  // namespace wavecc::emulator
