// The built-in inputs of a compute shader.
#pragma once

#include "spirv/context.h"

namespace wavecc::spirv {

// Gives a B32.
Value readBuiltIn(Context& context, const Instruction& user, spv::BuiltIn builtIn, uint32_t component);

// For an Input variable, which is a built-in or a block of them.
Pointer placeBuiltIn(Context& context, const Instruction& variable, const Type& type);
Value loadBuiltInScalar(Context& context, const Instruction& user, const Pointer& pointer, uint32_t scalar);

}  // namespace wavecc::spirv
