// Random integer expressions, in which rules meet each other, the bounds and the lowering.
#include <gtest/gtest.h>

#include "harness/ir/edge_values.h"
#include "harness/ir/probes.h"
#include "ir/rebuilder.h"
#include "ir/text.h"
#include "ir/verify.h"
#include "opt/lower.h"

namespace wavecc::ir {
namespace {

using enum Op;
constexpr Types kIntegers = {Type::B8, Type::B16, Type::B32, Type::B64};
constexpr uint32_t kArguments = 3;
constexpr uint32_t kProbes = 4;

class Generator {
 public:
  Generator(Shader& shader, harness::EdgeValues& random) : builder_(shader, Effort::FoldConstants), random_(random) {}

  Function run() {
    for (uint32_t i = 0; i < kArguments; ++i) values_.push_back(builder_.argument(i ? Type::B32 : Type::B64, i));
    for (uint32_t i = 0; i < kProbes; ++i) {
      for (unsigned step = 0; step < 5; ++step) values_.push_back(makeOperation());
      harness::probe(builder_, i, values_.back());
    }
    return builder_.finish();
  }

 private:
  Value resized(Value value, Type type) {
    const Type source = builder_.typeOf(value);
    if (source < type) return builder_.convert(random_.below(3) ? ZeroExtend : SignExtend, type, value);
    return builder_.extract(type, value, bytesOf(type) * random_.below(bytesOf(source) / bytesOf(type)));
  }

  Value recent(Type type) {
    const auto age = random_.below(random_.below(3) ? 2 : uint32_t(values_.size()));
    return resized(values_[values_.size() - 1 - age], type);
  }

  Value operand(Type type) { return random_.below(3) ? builder_.constant(type, random_.integer(type)) : recent(type); }

  Value makeOperation() {
    static constexpr Op kUsual[] = {Add, Add, Mul, And, Or, Shl, UShr, SShr, UBitField, SBitField, Collect};
    const Op op = random_.below(3) ? kUsual[random_.below(std::size(kUsual))]
                                   : Op(unsigned(And) + random_.below(unsigned(SLe) - unsigned(And) + 1));
    const Type type = random_.below(3) || op == UBitField || op == SBitField ? Type::B32 : random_.oneOf(kIntegers);
    if (op == Collect) {
      const Type half = type == Type::B8 ? type : typeOfBits(bitsOf(type) / 2);
      const Value low = recent(half);
      return builder_.collect(low, operand(half));
    }
    std::array<Value, 3> operands = {recent(type)};
    for (unsigned i = 1; i < info(op).operandCount; ++i)
      operands[i] = operand(onlyType(signatureOf(op).operands[i], type));
    if (op >= UDiv && op <= SMod) operands[1] = builder_.emit(UMax, operands[1], builder_.constant(type, 1));
    const Value result = builder_.emit(op, operands[0], operands[1], operands[2]);
    if (builder_.typeOf(result) != Type::Bool) return result;
    const Value ifTrue = operand(type);
    return builder_.emit(Select, result, ifTrue, operand(type));
  }

  Builder builder_;
  harness::EdgeValues& random_;
  std::vector<Value> values_;
};

void expectWithinBounds(const Function& function, const std::vector<uint64_t>& results) {
  uint32_t index = 0;
  for (const Instruction& store : function.instructions) {
    if (store.op != Store) continue;
    const auto result = uint32_t(results[index++]);
    EXPECT_LE(result, function.bounds[store.data()].largest) << print(function);
    EXPECT_EQ(result & ~function.bounds[store.data()].possibleOnes, 0U) << print(function);
  }
}

TEST(Expressions, KeepTheirValuesWhenSimplifiedAndLowered) {
  const target::Chip& chip = *target::findChip("gfx1030");
  Arena arena;
  for (uint32_t seed = 0; seed < 8000 && !HasFailure(); ++seed) {
    arena.reset();
    harness::EdgeValues random(seed);
    Shader shader(arena);
    const Function plain = Generator(shader, random).run();
    const Function simple = Rebuilder(plain, Effort::Simplify).run();
    const Function lowered =
        seed % 4 ? opt::lower(simple, chip, Effort::Simplify) : opt::lower(plain, chip, Effort::FoldConstants);
    verify(simple);
    verify(lowered);
    ASSERT_TRUE(opt::isLowered(lowered, chip)) << print(lowered);
    for (unsigned round = 0; round < 6; ++round) {
      const std::vector<uint64_t> arguments = {random.integer(Type::B64), random.integer(Type::B32),
                                               random.integer(Type::B32)};
      const std::vector<uint64_t> expected = harness::runProbes(plain, arguments, kProbes);
      ASSERT_EQ(harness::runProbes(simple, arguments, kProbes), expected) << print(plain) << print(simple);
      ASSERT_EQ(harness::runProbes(lowered, arguments, kProbes), expected) << print(plain) << print(lowered);
      expectWithinBounds(plain, expected);
      expectWithinBounds(lowered, expected);
    }
  }
}

}  // namespace
}  // namespace wavecc::ir
