// Checks that IR is well formed.
#pragma once

#include "ir/function.h"

namespace wavecc::ir {

// Checks operand types, dominance, phis, and the shape that function.h promises. A fault is an internal error.
void verify(const Function& function);

// For code that has not been through the builder: it may be dead, or have needless scopes. A fault is invalid input.
void verifyInput(const Function& function);

}  // namespace wavecc::ir
