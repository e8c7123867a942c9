#include "opt/loops/repetition.h"

#include <algorithm>

#include "opt/loops/counters.h"
#include "support/bits.h"

namespace wavecc::opt {
namespace {

using namespace ir;

constexpr uint32_t kMostCopies = 4;
constexpr uint32_t kMostInstructions = 128;  // Of all copies.
constexpr uint32_t kFewestForMore = 48;      // Iterations.

// The iteration in which a counter that starts at a constant first equals another.
std::optional<uint64_t> iterationWhen(const Function& function, const Scope& loop, const Instruction& test) {
  if (test.op != Op::Eq) return std::nullopt;
  const std::optional<uint64_t> limit = function.constantOf(test.operands[1]);
  for (const Value phi : function.phisAfter(loop.begin)) {
    const std::optional<uint64_t> start = function.constantOf(function[phi].operands[0]);
    const std::optional<uint64_t> lead = distanceFrom(function, phi, test.operands[0]);
    const std::optional<uint64_t> step = stepOf(function, phi);
    if (!limit || !start || !lead || !step) continue;
    const uint64_t all = lowBits(bitsOf(function[phi].type));
    const bool falls = *step > all / 2;
    const uint64_t way = (falls ? *start + *lead - *limit : *limit - *start - *lead) & all;
    const uint64_t stride = (falls ? -*step : *step) & all;
    if (stride && way % stride == 0) return way / stride;
  }
  return std::nullopt;
}

}  // namespace

Repetition chooseRepetition(const Function& function, const Scope& loop) {
  const uint32_t size = loop.end.index() - loop.begin.index();
  if (loop.hint == Hint::Never || 2 * size > kMostInstructions) return {};
  bool stepsWideValue = false;
  for (const Value phi : function.phisAfter(loop.begin))
    stepsWideValue |= function[phi].type == Type::B64 && stepOf(function, phi);
  if (!stepsWideValue) return {};

  Repetition repetition = {std::min(kMostCopies, kMostInstructions / size)};
  uint32_t depth = 0;
  for (const Value position : IdRange(loop.begin + 1, loop.end)) {
    const Instruction& instruction = function[position];
    if (instruction.op == Op::Loop || instruction.op == Op::Barrier) return {};
    if (instruction.op == Op::Block || instruction.op == Op::If) ++depth;
    if (instruction.op == Op::End) --depth;
    if (instruction.op != Op::Exit || depth > 0) continue;
    if (const std::optional<uint64_t> last = iterationWhen(function, loop, function[instruction.operands[0]])) {
      // With no test in the other copies, more of them still pay.
      if (!repetition.exit && *last >= kFewestForMore) repetition.copies *= 2;
      repetition.exit = position;
      repetition.exitingCopy = uint32_t(*last % repetition.copies);
    }
  }
  return repetition;
}

}  // namespace wavecc::opt
