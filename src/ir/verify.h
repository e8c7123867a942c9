// Checks that IR is well formed.
#pragma once

#include "ir/function.h"

namespace wavecc::ir {

// Checks operand types, dominance, and the shape that function.h promises. Throws an internal error.
void verify(const Function& function);

// What is wrong with the types or the immediate of an instruction whose operands are in `function`. Empty if nothing.
std::string_view findFault(const Function& function, const Instruction& instruction, std::span<const Value> operands);

}  // namespace wavecc::ir
