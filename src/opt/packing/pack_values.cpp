// Carries out a PackingPlan. Each member of a pair or a group becomes an Extract of the whole, so the builder folds
// away every Collect that only puts them back together.
//
// The rebuild lowers as it goes, so that opt::lower, which comes next, finds nothing left to do.
#include <algorithm>
#include <utility>

#include "ir/pairwise.h"
#include "opt/lower/lowering_rebuilder.h"
#include "opt/packing/packing_plan.h"
#include "opt/passes.h"

namespace wavecc::opt {
namespace {

using namespace ir;

class Packer : public LoweringRebuilder {
 public:
  Packer(const Function& function, const target::Chip& chip, const PackingPlan& plan)
      : LoweringRebuilder(function, chip, Effort::Simplify),
        plan_(plan),
        variables_(function.arena(), plan.groups.size()),
        parts_(function.arena()) {}

 private:
  Value rewrite(Value old, const Instruction& instruction) override {
    const PairId id = plan_.pairOf[old];
    if (!id || plan_.pairs[id].later() != old) return LoweringRebuilder::rewrite(old, instruction);
    const Pair pair = plan_.pairs[id];
    const Value both = emitPair(pair);
    newValues[pair.low] = builder.extract(Type::B16, both, 0);
    newValues[pair.high] = builder.extract(Type::B16, both, 2);
    return newValues[old];
  }

  Value emitPair(Pair pair) {
    const Instruction& low = source[pair.low];
    Instruction both = {.op = low.op == Op::Fma ? Op::PairwiseFma : low.op, .type = Type::B32, .flags = low.flags};
    if (hasPairwiseForm(low.op)) both.immediate = uint32_t(std::exchange(both.op, Op::Pairwise));
    for (unsigned i = 0; i < info(low.op).operandCount; ++i) {
      if (source[low.operands[i]].type == Type::Bool) {
        both.operands[i] = newValues[low.operands[i]];
      } else {
        const Value first = halfOf(low.operands[i]);
        both.operands[i] = builder.collect(first, halfOf(source[pair.high].operands[pair.highOperand(i)]));
      }
    }
    return builder.emit(both);
  }

  // A negation may have been copied before its operand joined a pair.
  Value halfOf(Value old) {
    if (source[old].op == Op::FNeg && source[old].type == Type::B16)
      return builder.emit(Op::FNeg, newValues[source[old].operands[0]]);
    return builder.extract(Type::B16, newValues[old]);
  }

  template <typename Visitor>
  void forEachGroup(Value marker, Visitor visit) {
    if (!builder.reachable()) return;
    for (const Value phi : source.phisAfter(marker))
      if (const PhiGroupId id = plan_.groupOf[phi]; id && plan_.groups[id].phis[0] == phi)
        visit(plan_.groups[id], variables_[id]);
  }

  void declarePhis(Value marker) override {
    LoweringRebuilder::declarePhis(marker);
    forEachGroup(marker, [&](const PhiGroup& group, Variable& variable) {
      variable = builder.declare(typeOfBits(group.phis.size() * bitsOf(group.slot)));
    });
  }

  void writePhis(Value marker, uint32_t operand) override {
    LoweringRebuilder::writePhis(marker, operand);
    forEachGroup(marker, [&](const PhiGroup& group, Variable variable) {
      parts_.clear();
      for (const Value phi : group.phis)
        parts_.push(builder.convert(Op::AnyExtend, group.slot, newValues[source.operands(source[phi])[operand]]));
      builder.write(variable, legalizer.collect(parts_));
    });
  }

  void readPhis(Value marker) override {
    LoweringRebuilder::readPhis(marker);
    forEachGroup(marker, [&](const PhiGroup& group, Variable variable) {
      const Value whole = builder.read(variable);
      for (uint32_t i = 0; i < group.phis.size(); ++i)
        newValues[group.phis[i]] = builder.extract(source[group.phis[i]].type, whole, i * bytesOf(group.slot));
    });
  }

  const PackingPlan& plan_;
  IdVector<PhiGroupId, Variable> variables_;
  Vector<Value> parts_;
};

}  // namespace

PackingPlan::PackingPlan(const Function& function)
    : regions(function.arena(), function.size()),
      pairOf(function.arena(), function.size()),
      pairs(function.arena()),
      groupOf(function.arena(), function.size()),
      groups(function.arena()) {
  uint32_t region = 0;
  for (const Value value : function.values())
    regions[value] = region += has(function[value].op, Trait::Structure) && !isPhi(function[value].op);
}

void PackingPlan::addGroup(Arena& arena, std::span<const Value> phis, Type slot) {
  auto* kept = arena.allocate<Value>(phis.size());
  std::ranges::copy(phis, kept);
  const PhiGroupId id = groups.add({{kept, phis.size()}, slot});
  for (const Value phi : phis) groupOf[phi] = id;
}

Function packValues(const Function& function, const target::Chip& chip) {
  bool hasProducts = false;
  uint32_t halves = 0;
  for (const Instruction& instruction : function.instructions) {
    hasProducts |= instruction.op == Op::MatrixProduct;
    halves += instruction.type == Type::B16 && canPair(instruction, chip);
  }
  if (!hasProducts && halves < 2) return function;

  PackingPlan plan(function);
  if (hasProducts) groupMatrixPhis(function, plan);
  const bool hasPairs = halves >= 2 && pairHalves(function, chip, plan);
  return hasPairs || !plan.groups.empty() ? Packer(function, chip, plan).run() : function;
}

}  // namespace wavecc::opt
