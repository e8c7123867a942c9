// The names that join the module's text with the object that LLVM makes of it.
#pragma once

#include <string_view>

namespace wavecc::llvm {

constexpr std::string_view kFunctionSymbol = "main";
// These stand for distances from the end of the code's first s_getpc_b64. A variable's number follows its prefix.
constexpr std::string_view kConstantsSymbol = "constants";
constexpr std::string_view kVariablePrefix = "variable.";

}  // namespace wavecc::llvm
