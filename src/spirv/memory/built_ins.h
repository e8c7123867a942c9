// The built-in inputs of a compute shader.
#pragma once

#include "spirv/context.h"

namespace wavecc::spirv {

// Gives a B32.
Value readBuiltIn(Context& context, const Instruction& user, spv::BuiltIn builtIn, uint32_t component);

}  // namespace wavecc::spirv
