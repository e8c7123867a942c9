// The verifier's rules for image operations.
#pragma once

#include "ir/function.h"

namespace wavecc::ir {

// What is wrong with an image access whose operands fit its signature, or nothing.
std::string_view findImageFault(const Function& function, const Instruction& instruction);

}  // namespace wavecc::ir
