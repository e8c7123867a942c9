// Checks an allocation without the allocator's bookkeeping: it tracks which register each place holds.
#include "backend/registers/allocate.h"

namespace wavecc::backend {
namespace {

class Validator {
 public:
  Validator(const Function& function, const Allocation& allocation)
      : function_(function), allocation_(allocation), holders_(function.arena) {
    for (const Register each : function.registers.ids())
      if (allocation.places[each] != UINT32_MAX && indexOf(each) >= holders_.size()) holders_.resize(indexOf(each) + 1);
  }

  void write(Register each) { holders_[indexOf(each)] = each; }

  void expect(Register each, const Instruction& reader) const {
    if (allocation_.places[each] == UINT32_MAX || holders_[indexOf(each)] != each)
      failInternal(reader.origin, "the register %{} is overwritten while it is live", each.index());
  }

  void checkGroup(Operand operand, const Instruction& instruction) const {
    const uint32_t first = allocation_.places[operand.first()];
    const Bank bank = function_.bankOf(operand);
    for (unsigned i = 0; i < operand.size; ++i)
      if (allocation_.places[operand.first() + i] != first + i || first % alignmentOf(bank, operand.size))
        failInternal(instruction.origin, "the group at %{} is split or misaligned", operand.value);
  }

 private:
  uint32_t indexOf(Register each) const {
    return allocation_.places[each] * kBankCount + unsigned(function_.registers[each].bank);
  }

  const Function& function_;
  const Allocation& allocation_;
  Vector<Register> holders_;
};

}  // namespace

void validate(const Function& function, const Liveness& liveness, const Allocation& allocation) {
  Validator validator(function, allocation);
  for (const Instruction& instruction : function.instructions) {
    // Two registers that share a place at a label fail at their uses, or at the next edge.
    if (instruction.kind == Kind::Label)
      for (const Register each : liveness.liveAt(instruction.label())) validator.write(each);
    if (instruction.isEdge())
      for (const Register each : liveness.liveAt(instruction.label()))
        if (carries(instruction.kind, function.registers[each].bank)) validator.expect(each, instruction);

    for (const Operand source : function.sources(instruction)) {
      for (const Register each : source.registers()) validator.expect(each, instruction);
      if (source.isVirtual()) validator.checkGroup(source, instruction);
    }
    for (const Operand result : function.results(instruction)) {
      for (const Register each : result.registers()) validator.write(each);
      if (result.isVirtual()) validator.checkGroup(result, instruction);
    }
  }
}

}  // namespace wavecc::backend
