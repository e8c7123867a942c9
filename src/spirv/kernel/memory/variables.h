// Gives each of a kernel's variables its home.
#pragma once

#include "spirv/context.h"
#include "spirv/kernel/flow/function_plan.h"

namespace wavecc::spirv {

void declareLocal(Context& context, const Instruction& variable, const FunctionPlan& plan);

// Shared memory, a built-in, or a variable of the program, which this initialises on its first use in any kernel.
void declareGlobal(Context& context, const Instruction& variable);

// Of what a variable or a parameter points to: that of the type, or more if it is decorated so.
uint32_t pointeeAlignment(const Context& context, const Instruction& pointer);

}  // namespace wavecc::spirv
