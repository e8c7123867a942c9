#include "opt/loops/trip_count.h"

#include <algorithm>

#include "ir/evaluate.h"
#include "support/bits.h"

namespace wavecc::opt {
namespace {

using namespace ir;

constexpr uint32_t kMostExits = 4;
constexpr uint32_t kMostSteps = 32;
// Most loops run to an unknown bound. This ends the search early for them.
constexpr uint32_t kMostDoubtfulIterations = 16;

constexpr Range kFalse = {0, 0};
constexpr Range kTrue = {1, 1};
constexpr Range kEither = {0, 1};

Range negated(Range truth) { return {1 - truth.most, 1 - truth.least}; }
Range isLess(Range a, Range b) { return {a.most < b.least, a.least < b.most}; }
Range isEqual(Range a, Range b) { return a.most < b.least || b.most < a.least ? kFalse : kEither; }

// For operands of up to 32 bits that are not both constant. The result may pass the width.
std::optional<Range> combine(Op op, unsigned width, Range a, Range b) {
  const bool natural = (a.most | b.most) >> (width - 1) == 0;
  const unsigned count = b.least & (width - 1);
  switch (op) {
    case Op::Add: return Range{a.least + b.least, a.most + b.most};
    case Op::Mul: return Range{a.least * b.least, a.most * b.most};
    case Op::Shl: return b.isConstant() ? Range{a.least << count, a.most << count} : std::optional<Range>();
    case Op::UShr: return b.isConstant() ? Range{a.least >> count, a.most >> count} : Range{0, a.most};
    case Op::UMin: return Range{std::min(a.least, b.least), std::min(a.most, b.most)};
    case Op::And: return Range{0, std::min(a.most, b.most)};
    case Op::Or: return Range{std::max(a.least, b.least), lowBits(std::bit_width(a.most | b.most))};
    case Op::Eq: return isEqual(a, b);
    case Op::Ne: return negated(isEqual(a, b));
    case Op::ULt: return isLess(a, b);
    case Op::ULe: return negated(isLess(b, a));
    case Op::SLt: return natural ? isLess(a, b) : kEither;
    case Op::SLe: return natural ? negated(isLess(b, a)) : kEither;
    default: return std::nullopt;
  }
}

}  // namespace

Range Range::of(Type type, Bounds bounds) {
  const uint64_t all = lowBits(bitsOf(type));
  return {0, type > Type::B32 ? all : std::min<uint64_t>(bounds.largest, all)};
}

TripCounter::TripCounter(const Function& function)
    : function_(function), exits_(function.arena()), steps_(function.arena()) {}

std::optional<TripCount> TripCounter::find(const Scope& loop, uint32_t limit, const Surroundings& surroundings) {
  findExits(loop);
  std::optional<TripCount> best;
  for (const Value exit : exits_) {
    if (!slice(loop, function_[exit].operands[0], surroundings)) continue;
    if (const std::optional<TripCount> count = run(exit, best ? best->last : limit)) best = count;
  }
  return best;
}

// Finds the exits from the loop that no iteration can get round.
void TripCounter::findExits(const Scope& loop) {
  exits_.clear();
  const Scope* block = nullptr;  // The outermost one that the walk is in.
  for (Value position = loop.begin + 1; position < loop.end && exits_.size() < kMostExits; position = position + 1) {
    const Instruction& instruction = function_[position];
    if (!has(instruction.op, Trait::Structure) || instruction.op == Op::Phi || instruction.op == Op::LoopPhi) continue;
    const Scope& scope = function_.scopes[instruction.scope()];
    if (instruction.op == Op::Block) {
      if (!block) block = &scope;
    } else if (instruction.op == Op::Exit && scope.begin <= loop.begin) {
      exits_.push(position);
    } else {
      position = block ? block->end : scope.end;
      block = nullptr;
    }
  }
}

uint8_t TripCounter::indexOf(Value value) const {
  return uint8_t(std::ranges::find(steps_, value, &Step::value) - steps_.begin());
}

bool TripCounter::slice(const Scope& loop, Value condition, const Surroundings& surroundings) {
  const uint32_t phiCount = function_.phisAfter(loop.begin).size();
  steps_.clear();
  steps_.push({condition});
  for (uint32_t i = 0; i < steps_.size(); ++i) {
    if (steps_.size() > kMostSteps) return false;
    Step& step = steps_[i];
    const Instruction& instruction = function_[step.value];
    std::span<const Value> inputs;
    if (step.value < loop.begin) {
      step.range = surroundings.rangeOf(step.value);
    } else if (step.value <= loop.begin + phiCount && instruction.type <= Type::B64) {
      step.kind = Step::Kind::Carried;
      step.next = surroundings.rangeOf(instruction.operands[0]);
      inputs = function_.operands(instruction).subspan(1);
    } else if (has(instruction.op, Trait::Pure) && instruction.op != Op::Collect && instruction.operands[0]) {
      step.kind = Step::Kind::Computed;
      inputs = function_.operands(instruction);
    } else {
      step.range = Range::of(instruction.type, function_.bounds[step.value]);
    }
    for (const Value input : inputs)
      if (indexOf(input) == steps_.size()) steps_.push({input});
  }

  std::ranges::sort(steps_, {}, &Step::value);
  for (Step& step : steps_) {
    if (step.kind == Step::Kind::Given) continue;
    const std::span<const Value> operands = function_.operands(function_[step.value]);
    for (size_t i = 0; i < operands.size(); ++i) step.inputs[i] = indexOf(operands[i]);
  }
  return true;
}

Range TripCounter::compute(const Step& step) const {
  const Instruction& instruction = function_[step.value];
  const Type sourceType = function_[instruction.operands[0]].type;
  std::array<Range, 3> inputs = {};
  for (unsigned i = 0; i < info(instruction.op).operandCount; ++i) inputs[i] = steps_[step.inputs[i]].range;
  const auto& [a, b, c] = inputs;

  if (a.isConstant() && b.isConstant() && c.isConstant()) {
    if (const auto bits = evaluate(instruction, sourceType, {a.least, b.least, c.least}, function_.shader->floatMode))
      return {*bits, *bits};
  } else if (sourceType <= Type::B32) {
    const std::optional<Range> range = combine(instruction.op, bitsOf(sourceType), a, b);
    if (range && range->most <= lowBits(bitsOf(instruction.type))) return *range;
  }
  return Range::of(instruction.type, function_.bounds[step.value]);
}

std::optional<TripCount> TripCounter::run(Value exit, uint32_t limit) {
  const Range& taken = steps_[indexOf(function_[exit].operands[0])].range;
  TripCount count = {exit};
  for (; count.last <= limit && count.last - count.first <= kMostDoubtfulIterations; ++count.last) {
    for (Step& step : steps_)
      if (step.kind != Step::Kind::Given) step.range = step.kind == Step::Kind::Carried ? step.next : compute(step);
    if (taken.least == kTrue.least) return count;
    if (taken.most == kFalse.most && count.first == count.last) ++count.first;
    for (Step& step : steps_)
      if (step.kind == Step::Kind::Carried) step.next = steps_[step.inputs[1]].range;
  }
  return std::nullopt;
}

}  // namespace wavecc::opt
