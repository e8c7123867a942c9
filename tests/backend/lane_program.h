// A few lines of IR that make `%result` in each lane, run beside the same computation on the host.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <string>

#include "harness/chips.h"
#include "runner/compiler.h"

namespace wavecc::backend {

// The IR has these by the same names. `a`, `b` and `c` differ between lanes, and `u` and `w` do not.
struct LaneInputs {
  uint32_t a, b, c, u, w;
  uint32_t lane;
  std::span<const uint32_t> wave;  // The `a` of each lane.
};

using LaneFunction = std::function<std::optional<uint32_t>(const LaneInputs&)>;  // Nothing where any value will do.

// Expects the host's results, and no finding of the checker.
runner::Executable expectLikeHost(const harness::Mode& mode, const std::string& body, const LaneFunction& host);

inline bool contains(const runner::Executable& executable, std::string_view text) {
  return executable.disassembly.find(text) != std::string::npos;
}

}  // namespace wavecc::backend
