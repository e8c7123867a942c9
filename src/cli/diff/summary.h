// A comparison for people to read.
#pragma once

#include "cli/diff/comparison.h"

namespace wavecc::cli {

// Each list has at most `top` entries, and then says how many more there are.
std::string summarise(const Comparison& comparison, bool markdown, size_t top);

// "1 shader" or "2 shaders".
std::string countShaders(size_t count);

}  // namespace wavecc::cli
