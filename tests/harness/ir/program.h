// Compiles IR text through the C API, for tests of the API and of launching.
#pragma once

#include <string_view>

#include "runner/compiler.h"
#include "runner/launch.h"

namespace wavecc::harness {

// With validation on. It points into `text`.
runner::Request requestFor(std::string_view text);

// That request for each of harness::modes, with and without optimisation.
std::vector<runner::Request> requestsFor(std::string_view text);

// "gfx1030 wave64 -O0".
std::string nameOf(const runner::Request& request);

// Throws with the diagnostics if there is no executable.
runner::Executable executableOf(const runner::Request& request);

runner::Buffer bindWords(runner::Launch& launch, runner::Slot slot, const std::vector<uint32_t>& words);
std::vector<uint32_t> wordsOf(const runner::Launch& launch, runner::Buffer buffer);

}  // namespace wavecc::harness
