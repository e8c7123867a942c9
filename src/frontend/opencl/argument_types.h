// Kernel SPIR-V knows neither signs nor typedefs, and clang's back end drops the spelling of each argument's type.
// This takes the spellings from LLVM's IR, and adds them to the module as the strings that llvm-spirv would write.
// A string of the same form, which only wavecc knows, keeps the sign of a `vec_type_hint`.
#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

namespace wavecc::frontend {

void addArgumentTypes(std::vector<uint32_t>& module, std::string_view llvmIr);

}  // namespace wavecc::frontend
