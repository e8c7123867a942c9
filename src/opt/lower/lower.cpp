#include "opt/lower.h"

#include <algorithm>

#include "opt/lower/lowering_rebuilder.h"
#include "support/bits.h"

namespace wavecc::opt {

using namespace ir;

LoweringRebuilder::LoweringRebuilder(const Function& function, const target::Chip& chip, Effort effort)
    : Rebuilder(function, effort), legalizer(builder, chip), reciprocals_(function.arena()) {
  if (effort == Effort::Simplify) reciprocals_ = findEarlyReciprocals(function);
}

// An unused division, of a dividend that takes the same steps, leaves the reciprocal for value numbering to find.
Value LoweringRebuilder::step(Value position) {
  for (; nextReciprocal_ < reciprocals_.size() && reciprocals_[nextReciprocal_].place <= position; ++nextReciprocal_) {
    const auto [place, old] = reciprocals_[nextReciprocal_];
    if (place < position) continue;  // It cannot be reached.
    Instruction division = source[old];
    const uint64_t largest = division.type == Type::B32 ? source.bounds[division.operands[0]].largest : UINT64_MAX;
    const uint64_t dividend = std::min(largest, lowBits(bitsOf(division.type) - 1));
    division.operands = {builder.constant(division.type, dividend), newValues[division.operands[1]]};
    lowerDivision(legalizer, division);
  }
  return Rebuilder::step(position);
}

Value LoweringRebuilder::rewrite(Value old, const Instruction& instruction) {
  if (instruction.op == Op::Collect) return legalizer.collect(collected());
  Lowering* lowering = loweringOf(builder.function(), instruction, legalizer.chip);
  if (!lowering) return builder.emit(instruction);

  // Bounds do not see through the longer sequences. A remainder by zero is the dividend itself, which need not obey
  // them.
  const Value result = lowering(legalizer, instruction);
  if (lowering == lowerDivision && builder.constantOf(instruction.operands[1]) != 0)
    builder.assume(result, source.bounds[old]);
  return result;
}

Function lower(const Function& function, const target::Chip& chip, Effort effort) {
  return isLowered(function, chip) ? function : LoweringRebuilder(function, chip, effort).run();
}

bool isLowered(const Function& function, const target::Chip& chip) {
  return std::ranges::all_of(function.instructions, [&](const Instruction& instruction) {
    if (instruction.op == Op::Collect) return canCollect(function, function.operands(instruction));
    return loweringOf(function, instruction, chip) == nullptr;
  });
}

}  // namespace wavecc::opt
