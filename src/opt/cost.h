// What it takes to run an instruction where the program did not ask for it.
#pragma once

#include "ir/function.h"

namespace wavecc::opt {

// Whether it does no harm in any lane, whatever its operands hold.
inline bool isSpeculatable(const ir::Function& function, const ir::Instruction& instruction) {
  if (info(instruction.op).traits.hasAny({ir::Trait::Pure, ir::Trait::Placeless})) return true;
  // Attributes are all fetched before the shader starts, and a fragment's inputs have fixed places.
  if (instruction.op == ir::Op::Input)
    return function.shader->stage == ir::Stage::Vertex || function.shader->stage == ir::Stage::Fragment;
  if (instruction.space != ir::Space::PushConstant) return false;
  const std::optional<uint64_t> offset = function.constantOf(instruction.offset());
  return offset &&
         *offset + instruction.immediate + ir::bytesOf(instruction.type) <= function.shader->pushConstantBytes;
}

// Roughly, the machine instructions that a speculatable instruction becomes.
uint32_t costOf(const ir::Function& function, const ir::Instruction& instruction);

}  // namespace wavecc::opt
