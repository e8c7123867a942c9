// Finds a fault of LLVM 22's register allocator, which does not know where all lanes are switched on.
//
// A reduction runs with every lane on, in VGPRs that are kept for such code. Short of registers, the allocator may put
// a copy, spill or reload of an ordinary value in its midst, and so overwrite what the inactive lanes hold.
#pragma once

#include <span>

#include "isa/instruction.h"

namespace wavecc::llvm {

bool movesValuesOfInactiveLanes(std::span<const isa::Instruction> code, uint32_t waveSize);

}  // namespace wavecc::llvm
