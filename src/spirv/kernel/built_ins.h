// OpenCL's built-in variables, and the built-in functions that a front end leaves as calls.
#pragma once

#include "spirv/context.h"

namespace wavecc::spirv {

// One component, as a B32 or a B64. An axis past the third gives what OpenCL C's functions do.
Value readKernelBuiltIn(Context& context, const Instruction& user, spv::BuiltIn builtIn, uint32_t axis);

// Reads a call of an imported function. Gives false if the mangled name is not of a function that this knows.
bool readBuiltInCall(Context& context, const Instruction& call, std::string_view name);

}  // namespace wavecc::spirv
