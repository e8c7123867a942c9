#include "opt/loops/loop_survey.h"

#include <algorithm>

#include "opt/memory/local_variables.h"

namespace wavecc::opt {
namespace {

using namespace ir;

// How far a loop may unroll.
struct Allowance {
  uint32_t iterations;
  uint32_t doubtfulIterations;  // Each keeps its exit.
  uint32_t instructions;
};
constexpr Allowance kOrdinary = {32, 2, 832};
// Its samples then overlap, and each takes far longer than the instructions that it adds.
constexpr Allowance kSamples = {32, 2, 1536};
constexpr Allowance kIndexesLocal = {64, 8, 16'384};
// Beside a loop that stays, the counter and the branch that unrolling saves cost next to nothing.
constexpr Allowance kHoldsLoop = {1, 1, 0};
constexpr Allowance kRequested = {1024, 16, 65'536};

// Should an offset stay dynamic after all, the Selects that it takes grow with this.
constexpr uint32_t kMostFixedLocalBytes = 1024;

// What a value depends on, beside constants: a bit for the counters at each depth of loop, and one for anything else.
using Causes = IdVector<Value, uint32_t>;
constexpr unsigned kOther = 31;

// Of what a loop's phi steps by. That may be scaled by a constant within the loop.
uint32_t causesOfStep(const Function& function, const Causes& causes, Value phi) {
  const auto isBinary = [](const Instruction& each) {
    return has(each.op, Trait::Pure) && info(each.op).operandCount == 2;
  };
  const Instruction& next = function[function[phi].operands[1]];
  if (!isBinary(next) || (next.operands[0] != phi && next.operands[1] != phi)) return 1U << kOther;
  Value step = next.operands[next.operands[0] == phi];
  if (step > phi && isBinary(function[step]) && function.constantOf(function[step].operands[1]))
    step = function[step].operands[0];
  return step < phi ? causes[step] : 1U << kOther;
}

}  // namespace

LoopSurvey::LoopSurvey(const Function& function)
    : function_(function),
      counter_(function),
      facts_(function.arena(), function.scopes.size()),
      localUses_(function.arena(), function.shader->locals.size()),
      indices_(function.arena()) {
  followCounters();
  for (const Index& index : indices_) facts_[index.loop].indexesLocal = true;
  for (uint32_t index = function.scopes.size(); index-- > 0;) size(ScopeId(index));
}

uint64_t LoopSurvey::unrolledSize(ScopeId loop, const TripCount& count) const {
  const Scope& scope = function_.scopes[loop];
  const uint64_t body = scope.end.index() - scope.begin.index() + facts_[loop].growth;
  return count.last * body + (count.exit.index() - scope.begin.index());
}

std::optional<TripCount> LoopSurvey::choose(ScopeId loop, const Surroundings& surroundings) {
  const Scope& scope = function_.scopes[loop];
  const LoopFacts& facts = facts_[loop];
  const Allowance& allowed = facts.holdsLoop && !facts.indexesLocal ? kHoldsLoop
                             : scope.hint == Hint::Always           ? kRequested
                             : facts.indexesLocal                   ? kIndexesLocal
                             : facts.samples                        ? kSamples
                                                                    : kOrdinary;
  std::optional<TripCount> count =
      counter_.find(scope, scope.hint == Hint::Never ? 0 : allowed.iterations, surroundings);
  const auto isTooDoubtful = [&](const Allowance& limits) {
    return !count || count->last - count->first > limits.doubtfulIterations;
  };
  if (isTooDoubtful(allowed)) {
    // Loops that the counters round them decide get their exact count later.
    if (!facts.indexesLocal || facts.followsCounters || scope.hint == Hint::Never) return std::nullopt;
    count = boundByLocals(function_, scope, *this);
    if (isTooDoubtful(kIndexesLocal)) return std::nullopt;
  }
  if (count->last > 1 && unrolledSize(loop, *count) > allowed.instructions) return std::nullopt;
  return count;
}

Range LoopSurvey::rangeOf(Value value) const {
  if (const std::optional<uint64_t> bits = function_.constantOf(value)) return {*bits, *bits};
  return Range::of(function_[value].type, function_.bounds[value]);
}

void LoopSurvey::size(ScopeId id) {
  const Scope& scope = function_.scopes[id];
  LoopFacts& facts = facts_[id];
  uint64_t growth = facts.growth;
  if (scope.kind == Op::Loop) facts.count = choose(id, *this);
  if (facts.count) {
    findsWork_ = true;
    const uint64_t before = scope.end.index() - scope.begin.index();
    growth = std::max(unrolledSize(id, *facts.count), before) - before;
  } else if (scope.kind == Op::Loop) {
    facts.repetition = chooseRepetition(function_, scope);
    findsWork_ |= facts.repetition.copies > 1;
    growth += (facts.repetition.copies - 1) * (scope.end.index() - scope.begin.index());
  }
  if (scope.parent)
    facts_[scope.parent].holdsLoop |=
        facts.holdsLoop || (scope.kind == Op::Loop && !facts.count && !facts.followsCounters);
  uint32_t& total = scope.parent ? facts_[scope.parent].growth : growth_;
  total = uint32_t(std::min<uint64_t>(total + growth, kMostGrowth));
}

void LoopSurvey::followCounters() {
  Causes causes(function_.arena(), function_.size());
  Vector<ScopeId> loops(function_.arena());
  for (const Value value : function_.values()) {
    const Instruction& instruction = function_[value];
    if (has(instruction.op, Trait::Pure) && instruction.operands[0]) {
      for (const Value operand : function_.operands(instruction)) causes[value] |= causes[operand];
    } else if (instruction.op == Op::LoopPhi) {
      causes[value] = causes[instruction.operands[0]] | causesOfStep(function_, causes, value) |
                      1U << std::min(loops.size() - 1, kOther);
    } else if (instruction.op != Op::Const) {
      causes[value] = 1U << kOther;
    }

    if (instruction.op == Op::Loop) loops.push(instruction.scope());
    if (instruction.op == Op::End && !loops.empty() && instruction.scope() == loops.back()) loops.pop();
    if (instruction.op == Op::Exit && !loops.empty() && instruction.scope() <= loops.back())
      if (const uint32_t cause = causes[instruction.operands[0]]; cause && cause >> kOther == 0)
        facts_[loops.back()].followsCounters = true;
    if (instruction.op == Op::ImageSample && !loops.empty()) facts_[loops.back()].samples = true;
    if (instruction.space != Space::Local) continue;

    const uint32_t local = localOf(function_, instruction);
    const uint32_t depths = causes[instruction.offset()];
    const bool foreseen = uint32_t(std::bit_width(depths)) <= std::min(loops.size(), kOther);
    LocalUse& use = localUses_[local];
    use.widths |= Places(function_, instruction).bytes();
    use.leastAlignment = std::min(use.leastAlignment, instruction.alignment());
    use.unforeseen |= !foreseen || (instruction.op != Op::Load && instruction.op != Op::Store);
    for (uint32_t rest = foreseen ? depths : 0; rest; rest &= rest - 1)
      indices_.push({local, loops[std::countr_zero(rest)]});
  }
}

Vector<bool> LoopSurvey::findFixedLocals() const {
  Vector<bool> fixed(function_.arena(), localUses_.size());
  if (growth_ > kMostGrowth / 2) return fixed;
  for (uint32_t index = 0; index < fixed.size(); ++index) {
    const LocalUse& use = localUses_[index];
    const Local& local = function_.shader->locals[index];
    // Before unrolling, an access of another width would cut every slot that it might reach.
    const bool uniform = std::has_single_bit(use.widths) && use.widths <= std::min(use.leastAlignment, local.alignment);
    fixed[index] = uniform && !use.unforeseen && local.bytes <= kMostFixedLocalBytes;
  }
  for (const Index& index : indices_) fixed[index.local] &= facts_[index.loop].count.has_value();
  return fixed;
}

}  // namespace wavecc::opt
