#include "ir/rules/lane_offsets.h"

#include <algorithm>

namespace wavecc::ir::rules {
namespace {

// Instructions that one address may make this look at, which also bounds the recursion.
constexpr int kBudget = 40;
constexpr uint64_t kLargestScale = 1 << 20;  // Times a local id, it still fits 31 bits.

class Splitter {
 public:
  explicit Splitter(Builder& builder) : builder_(builder) {}

  // Whether `value` is a local id, scaled by constants, plus terms that are the same for a whole workgroup.
  bool findPath(Value value) {
    const Instruction& step = builder_[value];
    if (--budget_ < 0) return false;
    if (step.op == Op::ZeroExtend) {
      const Instruction& id = builder_[localId_ = step.operands[0]];
      return id.op == Op::SystemValue && id.systemValue() <= SystemValue::LocalIdZ;
    }
    if (step.op != Op::Add && step.op != Op::Shl && step.op != Op::Mul) return false;
    const unsigned side = step.op == Op::Add && isUniform(step.operands[0]);
    if (step.op == Op::Add) {
      if (!side && !isUniform(step.operands[1])) return false;
    } else {
      const uint64_t amount = builder_.constantOf(step.operands[1]).value_or(UINT64_MAX);
      const uint64_t factor = step.op == Op::Mul ? amount : amount < 32 ? uint64_t{1} << amount : UINT64_MAX;
      if (factor > kLargestScale || scale_ * factor > kLargestScale) return false;
      scale_ *= factor;
    }
    path_[length_++] = {step.op, step.operands[1 - side]};
    return findPath(step.operands[side]);
  }

  // Follows the path back with the id taken as zero.
  LaneAddress split() {
    Value base = builder_.constant(Type::B64, 0);
    while (length_-- > 0) base = builder_.emit(path_[length_].op, base, path_[length_].other);
    return {base, builder_.emit(Op::Mul, localId_, builder_.word(uint32_t(scale_)))};
  }

 private:
  struct Step {
    Op op;
    Value other;
  };

  bool isUniform(Value value) {
    const Instruction& instruction = builder_[value];
    if (--budget_ < 0) return false;
    if (instruction.op == Op::SystemValue) return !info(instruction.systemValue()).perLane;
    const bool isArithmetic = instruction.op >= Op::Collect && instruction.op <= Op::SAbs;
    if (!isArithmetic && instruction.space != Space::PushConstant) return instruction.op == Op::Const;
    return std::ranges::all_of(builder_.function().operands(instruction), [&](Value each) { return isUniform(each); });
  }

  Builder& builder_;
  int budget_ = kBudget;
  std::array<Step, kBudget> path_;
  unsigned length_ = 0;
  uint64_t scale_ = 1;
  Value localId_;
};

}  // namespace

LaneAddress splitLaneOffset(Builder& builder, Value address) {
  Splitter splitter(builder);
  return splitter.findPath(address) ? splitter.split() : LaneAddress();
}

}  // namespace wavecc::ir::rules
