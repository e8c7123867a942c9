// Pointers as values, for selects, phis, variables and results. Most pointers never become one.
//
// A pointer into a storage buffer is the four words of its descriptor and then an offset, so that accesses through it
// keep their bounds checks. One into shared memory is an offset. Null is all zeros.
#pragma once

#include "spirv/context.h"

namespace wavecc::spirv {

// `type` is that of the pointer.
Object pointerToValue(Context& context, const Instruction& user, const Type& type, const Pointer& pointer);
Pointer valueToPointer(Context& context, const Instruction& user, Object value);

// How far apart OpPtrAccessChain and OpPtrDiff take neighbouring pointees to be. 0 if the type does not say.
uint32_t strideBetweenPointees(const Type& type, const Pointer& pointer);

}  // namespace wavecc::spirv
