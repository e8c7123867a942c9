// Constants and specialisation constants. They become IR only when used, since most of a large table never is.
#pragma once

#include "spirv/context.h"

namespace wavecc::spirv {

// Defines the result of a constant instruction or an OpUndef. `user` is blamed if it is neither.
void readConstant(Context& context, const Instruction& user, const Instruction& constant);

// Checks part `index` of a constant composite, and gives its definition.
Instruction constituentOf(Context& context, const Instruction& composite, const Type& type, uint32_t index);

// The instruction that an OpSpecConstantOp holds.
Instruction instructionNamedBy(Arena& arena, const Instruction& in);

// These are read in order, so that a long chain of them needs no recursion.
void readSpecConstantOp(Context& context, const Instruction& in);

}  // namespace wavecc::spirv
