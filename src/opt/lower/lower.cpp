#include "opt/lower.h"

#include <algorithm>

#include "opt/lower/lowering_rebuilder.h"

namespace wavecc::opt {

using namespace ir;

Value LoweringRebuilder::rewrite(Value old, const Instruction& instruction) {
  if (instruction.op == Op::Collect) return legalizer.collect(collected());
  Lowering* lowering = loweringOf(builder.function(), instruction, legalizer.chip);
  if (!lowering) return builder.emit(instruction);

  // Bounds do not see through the longer sequences.
  const Value result = lowering(legalizer, instruction);
  if (lowering == lowerDivision) builder.assume(result, source.bounds[old]);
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
