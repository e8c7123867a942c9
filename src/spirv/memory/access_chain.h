// Turns the indices of an access chain into an offset and an immediate.
#pragma once

#include "spirv/context.h"

namespace wavecc::spirv {

// For OpAccessChain, OpPtrAccessChain and their in-bounds forms.
Pointer followAccessChain(Context& context, const Instruction& in);

}  // namespace wavecc::spirv
