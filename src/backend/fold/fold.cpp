#include "backend/fold/fold.h"

#include <algorithm>

#include "isa/legality.h"

namespace wavecc::backend {

bool canTakeExtension(const Function& function, const Instruction& instruction, isa::Extension extension) {
  if (instruction.kind != Kind::Machine || instruction.resultCount != 1 || instruction.opcode == isa::Opcode::Count)
    return false;
  const isa::OpcodeInfo& facts = isa::info(instruction.opcode);
  const isa::Encoding encoding = facts.encodingIn(isa::familyOf(function.chip));
  // The short encodings have their masks in VCC, which the allocator does not promise.
  if (facts.sources[2] == isa::OperandType::Mask || !function.results(instruction)[0].isVirtual()) return false;
  return std::ranges::count(function.sources(instruction), Operand::Kind::Constant, &Operand::kind) == 0 &&
         isa::canExtend(function.chip, instruction.opcode, encoding, extension);
}

void removeFolded(Function& function) {
  const auto removed = std::ranges::remove_if(function.instructions, [](const Instruction& instruction) {
    return instruction.kind == Kind::Machine && instruction.opcode == isa::Opcode::Count;
  });
  function.instructions.truncate(function.instructions.size() - uint32_t(removed.size()));
}

}  // namespace wavecc::backend
