// Where the reading of a kernel's instructions and constants departs from that of a shader's.
#pragma once

#include "spirv/context.h"

namespace wavecc::spirv {

// Whether clang wrote the module itself, by its number among the registered generators. It has faults of its own.
inline bool isFromLlvmBackEnd(const Module& module) { return module.generator() == 43; }

// Takes anything that may lie in a block, except variables and terminators.
void readKernelInstruction(Context& context, const Instruction& in);

// For an id that has no definition in scope. Defines it if it is global, and otherwise gives its saved value.
std::optional<Object> recallKernelId(Context& context, const Instruction& user, const Instruction& definition);

}  // namespace wavecc::spirv
