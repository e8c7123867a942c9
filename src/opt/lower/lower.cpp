#include "opt/lower.h"

#include <algorithm>

#include "ir/rebuilder.h"
#include "opt/lower/legalizer.h"

namespace wavecc::opt {
namespace {

using namespace ir;

class LoweringPass final : public Rebuilder {
 public:
  LoweringPass(const Function& function, const target::Chip& chip, Effort effort)
      : Rebuilder(function, effort), legalizer_(builder, chip) {}

 private:
  Value rewrite(Value old, const Instruction& instruction) override {
    if (instruction.op == Op::Collect) return legalizer_.collect(collected());
    Lowering* lowering = loweringOf(builder.function(), instruction, legalizer_.chip);
    if (!lowering) return builder.emit(instruction);

    // Bounds do not see through the longer sequences.
    const Value result = lowering(legalizer_, instruction);
    if (lowering == lowerDivision) builder.assume(result, source.bounds[old]);
    return result;
  }

  Legalizer legalizer_;
};

}  // namespace

Function lower(const Function& function, const target::Chip& chip, Effort effort) {
  return isLowered(function, chip) ? function : LoweringPass(function, chip, effort).run();
}

bool isLowered(const Function& function, const target::Chip& chip) {
  return std::ranges::all_of(function.instructions, [&](const Instruction& instruction) {
    if (instruction.op == Op::Collect) return canCollect(function, function.operands(instruction));
    return loweringOf(function, instruction, chip) == nullptr;
  });
}

}  // namespace wavecc::opt
