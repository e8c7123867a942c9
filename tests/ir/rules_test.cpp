// Makes random instances of each rule's pattern, and compares their values with those of the replacement.
#include "ir/rules/rules.h"

#include <gtest/gtest.h>

#include <cmath>

#include "harness/ir/edge_values.h"
#include "harness/ir/probes.h"
#include "ir/evaluate.h"
#include "ir/text.h"
#include "ir/verify.h"
#include "opt/lower.h"
#include "support/bits.h"

namespace wavecc::ir::rules {
namespace {

constexpr const char* kRuleTexts[] = {
#define RULE(pattern, replacement, ...) #pattern " -> " #replacement,
#include "ir/rules/all.def"
};

constexpr uint64_t kUndefined = 0xa5a5a5a5a5a5a5a5;  // In the interpreter.
constexpr Types kScalars = {Type::Bool, Type::B8, Type::B16, Type::B32, Type::B64};

class Instance {
 public:
  Instance(Arena& arena, uint64_t seed) : random_(seed), shader_(arena), builder_(shader_, Effort::FoldConstants) {
    shader_.floatMode = {random_.below(2) == 0, random_.below(2) == 0, random_.below(2) == 0};
    shader_.waveSize = 32 << random_.below(2);
    if (random_.below(2)) flags_ |= Flag::Exact;
    if (random_.below(2)) flags_ |= Flag::Saturate;
  }

  // False if the random types or constants do not suit the rule.
  bool apply(unsigned rule) {
    const Node& root = *all()[rule].pattern.root();
    const Value original = make(root, random_.oneOf(kScalars), false);
    if (!original || builder_[original].op != root.op) return false;
    const Instruction instruction = root_ = builder_[original];
    const Value replacement = applyOne(builder_, instruction, rule);
    if (!replacement) return false;
    EXPECT_EQ(builder_.typeOf(replacement), root_.type);
    harness::probe(builder_, 0, original);
    harness::probe(builder_, 1, replacement);
    return true;
  }

  void check() {
    const Function function = builder_.finish();
    verify(function);
    ASSERT_TRUE(!selectable_ || opt::isLowered(function, chip())) << print(function);
    for (unsigned round = 0; round < 40; ++round) {
      std::vector<uint64_t> arguments;
      arguments.reserve(inputs_.size());
      for (const Input& input : inputs_) arguments.push_back(sample(input));
      const std::vector<uint64_t> results = harness::runProbes(function, arguments, 2);
      ASSERT_TRUE(agree(results[0], results[1]))
          << print(function) << testing::PrintToString(arguments) << " give " << testing::PrintToString(results);
    }
  }

 private:
  struct Input {
    Type type;
    bool isFloat;
    Bounds bounds;
  };

  static const target::Chip& chip() { return *target::findChip("gfx1100"); }
  bool isApproximate() const { return !flags_.has(Flag::Exact) && !shader_.floatMode.keepSpecialValues; }

  uint64_t sampleFloat(Type type) {
    return isApproximate() ? floatBits(type, random_.below(33) / 4.0 - 4) : random_.real(type);
  }

  uint64_t sample(const Input& input) {
    if (input.isFloat) return sampleFloat(input.type);
    const uint64_t bits = random_.integer(input.type);
    if (input.type == Type::B64) return bits;
    return std::min<uint64_t>(bits & input.bounds.possibleOnes, input.bounds.largest) & input.bounds.possibleOnes;
  }

  bool agree(uint64_t original, uint64_t replacement) const {
    const Type type = root_.type;
    if (root_.op == Op::AnyExtend)
      return ((original ^ replacement) & lowBits(bitsOf(builder_.typeOf(root_.operands[0])))) == 0;
    if (original == replacement || (usesUndefined_ && original == (kUndefined & lowBits(8 * bytesOf(type)))))
      return true;
    if (!isFloatOp(root_.op) || type < Type::B16 || root_.op == Op::FToU || root_.op == Op::FToS) return false;
    const double expected = floatValue(type, original);
    const double actual = floatValue(type, replacement);
    if (isApproximate())
      return !std::isfinite(expected) ||
             std::fabs(expected - actual) <= std::fabs(expected) * (type == Type::B16 ? 1e-2 : 1e-6);
    if (!flags_.has(Flag::Exact)) {
      // The replacement may keep a denormal that the original flushed.
      const uint64_t unflushed = replacement & floatBits(type, -INFINITY);
      if (floatValue(type, unflushed) == 0 && unflushed == original) return true;
    }
    return harness::floatDistance(type, original, replacement) == 0;
  }

  Value makeVariable(Type type, bool isFloat) {
    Input input = {type, isFloat, {}};
    if (type <= Type::B32 && type != Type::Bool && !isFloat) {
      if (random_.below(3)) input.bounds.possibleOnes = uint32_t(random_.integer(type));
      if (random_.below(2)) input.bounds.largest = uint32_t(random_.integer(type));
    }
    inputs_.push_back(input);
    const Value argument = builder_.argument(type, uint32_t(inputs_.size() - 1), input.bounds);
    // Some rules tell arguments from other values.
    return type >= Type::B32 && random_.below(3) == 0 ? builder_.emit(Op::AssumeUniform, argument) : argument;
  }

  Value make(const Node& node, Type type, bool isFloat) {
    if (node.kind == Node::Kind::Operation) return makeOperation(node, type);
    if (node.kind != Node::Kind::Variable && node.kind != Node::Kind::Constant)
      return builder_.constant(type, literalBits(node, type));
    Value& value = names_[node.kind == Node::Kind::Constant][node.number];
    if (!value && node.kind == Node::Kind::Variable) value = makeVariable(type, isFloat);
    if (!value)
      value = builder_.constant(type, isFloat || isFloatOp(parent_) ? sampleConstant(type) : random_.integer(type));
    return builder_.typeOf(value) == type ? value : Value();
  }

  uint64_t sampleConstant(Type type) { return type < Type::B16 ? random_.integer(type) : sampleFloat(type); }

  Value makeOperation(const Node& node, Type type) {
    const Signature& signature = signatureOf(node.op);
    if (!(signature.result.empty() ? signature.common : signature.result).has(type)) return {};
    if (node.type != Type::Void && node.type != type) return {};
    usesUndefined_ |= node.op == Op::Undef;
    if (node.op == Op::Undef) return builder_.undefined(type);

    const Type common = signature.result.empty() || signature.common.empty() ? type : random_.oneOf(signature.common);
    Instruction instruction = {.op = node.op, .type = type, .flags = flags_, .immediate = uint32_t(node.number)};
    for (unsigned i = 0; i < node.operandCount; ++i) {
      const Types allowed = signature.operand(i, node.op) & kScalars;
      Type operandType = allowed.empty() ? common : random_.oneOf(allowed);
      if (node.op == Op::Collect) operandType = typeOfBits(bitsOf(type) / 2);
      if (node.op == Op::Extract) operandType = Type::B64;
      if (operandType == Type::Void || (node.op >= Op::ZeroExtend && node.op <= Op::AnyExtend && operandType >= type))
        return {};
      parent_ = node.op == Op::Select ? parent_ : node.op;
      instruction.operands[i] = make(*node.operand(i), operandType, isFloatOperand(node.op, i) || node.op == Op::FDot2);
      if (!instruction.operands[i]) return {};
    }
    const Value value = node.op == Op::Collect ? builder_.collect(instruction.operands[0], instruction.operands[1])
                                               : builder_.emit(instruction);
    selectable_ = opt::isLowered(builder_.function(), chip());
    return value;
  }

  harness::EdgeValues random_;
  Shader shader_;
  Builder builder_;
  Flags flags_;
  Value names_[2][kVariableCount];
  std::vector<Input> inputs_;
  Instruction root_ = {};
  Op parent_ = Op::Nop;  // The nearest operation that gives a constant its meaning.
  bool selectable_ = false;
  bool usesUndefined_ = false;
};

TEST(Rules, EachKeepsTheValueAndStaysSelectable) {
  Arena arena;
  for (unsigned rule = 0; rule < all().size(); ++rule) {
    SCOPED_TRACE(kRuleTexts[rule]);
    const int failures = testing::UnitTest::GetInstance()->current_test_info()->result()->total_part_count();
    unsigned applied = 0;
    for (unsigned seed = 0; seed < 30000 && applied < 60; ++seed) {
      arena.reset();
      Instance instance(arena, uint64_t{rule} << 32 | seed);
      if (!instance.apply(rule)) continue;
      ++applied;
      instance.check();
      if (testing::UnitTest::GetInstance()->current_test_info()->result()->total_part_count() > failures) break;
    }
    EXPECT_GT(applied, 0U);
  }
}

}  // namespace
}  // namespace wavecc::ir::rules
