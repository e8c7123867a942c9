// Macros that stand in for the built-in functions that clang-22 turns into the wrong SPIR-V. What it makes of them is
// valid and means something else, so the reader cannot put it right.
#pragma once

#include <string>

namespace wavecc::frontend {

// OpenCL C, to include before a program's own text.
const std::string& openClPrelude();

}  // namespace wavecc::frontend
