// The verifier's rules for the operations of graphics stages.
#pragma once

#include "ir/function.h"

namespace wavecc::ir {

// Empty if there is none.
std::string_view findStageFault(const Function& function, const Instruction& instruction);

}  // namespace wavecc::ir
