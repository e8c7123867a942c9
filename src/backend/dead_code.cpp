#include <algorithm>

#include "backend/mir.h"

namespace wavecc::backend {

bool Function::hasHiddenEffect(const Instruction& instruction) const {
  using enum isa::Trait;
  if (instruction.kind != Kind::Machine) return instruction.kind >= Kind::Fence;
  const isa::OpcodeInfo& facts = isa::info(instruction.opcode);
  if (facts.traits.hasAny({Store, Atomic, WritesExec}) || instruction.memory == Memory::Ordered) return true;
  if (instruction.resultCount == 0) return !facts.has(WritesScc);
  const Operand result = results(instruction)[0];
  return !result.isVirtual() && !result.is(isa::Operand::Null);
}

IdVector<Register, uint32_t> removeDeadCode(Function& function) {
  IdVector<Register, uint32_t> uses(function.arena, function.registers.size());
  Vector<Instruction>& code = function.instructions;
  const auto isUsed = [&](Operand result) {
    for (const Register each : result.registers())
      if (uses[each]) return true;
    return false;
  };
  // A mask that is updated late in a loop may be read only earlier in it.
  const auto updatesInPlace = [&](const Instruction& instruction) {
    return instruction.resultCount && instruction.sourceCount &&
           function.results(instruction)[0].sameAs(function.sources(instruction)[0]);
  };

  uint32_t kept = code.size();
  bool sccNeeded = false;
  for (uint32_t i = code.size(); i-- > 0;) {
    const Instruction& instruction = code[i];
    const bool writesScc = instruction.has(isa::Trait::WritesScc);
    if (!std::ranges::any_of(function.results(instruction), isUsed) && !(writesScc && sccNeeded) &&
        !function.hasHiddenEffect(instruction) && !updatesInPlace(instruction))
      continue;
    sccNeeded = instruction.readsScc() || (sccNeeded && !writesScc);
    for (const Operand source : function.sources(instruction))
      for (const Register each : source.registers()) ++uses[each];
    code[--kept] = instruction;
  }
  std::copy(code.begin() + kept, code.end(), code.begin());
  code.truncate(code.size() - kept);
  return uses;
}

}  // namespace wavecc::backend
