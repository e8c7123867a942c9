// What the readers of structured and of free-form control flow do alike.
#pragma once

#include "spirv/context.h"

namespace wavecc::spirv {

// Loops and selections use the same two bits of their control word, for unrolling and for flattening.
ir::Hint hintOf(uint32_t control);

// Checks a return against its function's type, and writes its value, if any, to the variables from `first` on.
void writeResult(Context& context, const Instruction& terminator, const Type& type, ir::Variable first);

}  // namespace wavecc::spirv
