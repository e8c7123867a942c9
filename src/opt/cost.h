// What it takes to run an instruction where the program did not ask for it.
#pragma once

#include "ir/function.h"

namespace wavecc::opt {

// Whether it does no harm in any lane, whatever its operands hold.
inline bool isSpeculatable(const ir::Function& function, const ir::Instruction& instruction) {
  if (info(instruction.op).traits.hasAny({ir::Trait::Pure, ir::Trait::Placeless})) return true;
  return instruction.space == ir::Space::PushConstant && function[instruction.offset()].op == ir::Op::Const;
}

// Roughly, the machine instructions that a speculatable instruction becomes.
uint32_t costOf(const ir::Function& function, const ir::Instruction& instruction);

}  // namespace wavecc::opt
