// Atomics on the texel that an OpImageTexelPointer names.
#pragma once

#include "spirv/context.h"

namespace wavecc::spirv {

// `op` is a load, a store or an atomic of the IR.
Value accessTexel(Context& context, const Instruction& in, const Pointer& texel, ir::Op op, Value data);

}  // namespace wavecc::spirv
