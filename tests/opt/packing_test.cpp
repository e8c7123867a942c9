// Random code on pairs of halves, on the interpreter, before and after packing.
#include <gtest/gtest.h>

#include <algorithm>

#include "harness/ir/edge_values.h"
#include "harness/ir/probes.h"
#include "ir/pairwise.h"
#include "ir/text.h"
#include "ir/verify.h"
#include "opt/lower.h"
#include "opt/passes.h"

namespace wavecc::opt {
namespace {

using namespace ir;
using enum Op;

constexpr unsigned kVectors = 4;
constexpr Op kOps[] = {FAdd, FMul, Fma, FMin, FMax, FNeg, Add, Sub, Mul, Shl, UShr, SShr, UMin, SMax, And, Xor, Select};

class RandomHalves {
 public:
  RandomHalves(Shader& shader, uint32_t seed) : builder_(shader, Effort::Simplify), random_(seed) {}

  Function make() {
    for (unsigned i = 0; i < halves_.size(); ++i) {
      halves_[i] = builder_.declare(Type::B16);
      builder_.write(halves_[i], builder_.extract(Type::B16, builder_.argument(Type::B32, i / 2), i % 2 * 2));
    }
    const Variable count = builder_.declare(Type::B32);
    builder_.write(count, builder_.word(0));
    addStatements();
    const ScopeId loop = builder_.beginLoop();
    addStatements();
    builder_.write(count, builder_.emit(Add, builder_.read(count), builder_.word(1)));
    builder_.exitIf(loop, builder_.emit(ULt, builder_.word(2), builder_.read(count)));
    builder_.beginIf(condition());
    addStatements();
    builder_.end();
    builder_.end();
    for (unsigned i = 0; i < kVectors; ++i)
      harness::probe(builder_, i, builder_.collect(builder_.read(halves_[2 * i]), builder_.read(halves_[2 * i + 1])));
    return builder_.finish();
  }

 private:
  Value anyHalf() { return builder_.read(halves_[random_.below(halves_.size())]); }
  Value condition() { return builder_.emit(ULt, anyHalf(), anyHalf()); }

  // Mostly the same half of one vector, and now and then any other, which may be the result just before.
  void addStatements() {
    for (unsigned left = random_.below(5); left-- > 0;) {
      const Op op = kOps[random_.below(std::size(kOps))];
      const Value chooser = condition();
      std::array<unsigned, 4> vectors;
      for (unsigned& vector : vectors) vector = random_.below(kVectors);
      for (const unsigned half : {0, 1}) {
        std::array<Value, 3> operands;
        for (unsigned i = 0; i < info(op).operandCount; ++i)
          operands[i] = random_.below(10) ? builder_.read(halves_[2 * vectors[i] + half]) : anyHalf();
        if (op == Select) operands[0] = chooser;
        if (op >= Shl && op <= SShr) operands[1] = builder_.convert(ZeroExtend, Type::B32, operands[1]);
        builder_.write(halves_[2 * vectors[3] + half],
                       builder_.emit(op, operands[0], operands[1], operands[2], isFloatOp(op) ? Flag::Exact : Flags()));
      }
    }
  }

  Builder builder_;
  harness::EdgeValues random_;
  std::array<Variable, 2 * kVectors> halves_;
};

bool hasPairs(const Function& function) {
  return std::ranges::any_of(function.instructions, isPairwise, &Instruction::op);
}

TEST(Packing, KeepsTheResultsOfRandomFunctionsAndSoDoesLoweringThePairs) {
  constexpr uint32_t kSeeds = 1500;
  harness::EdgeValues random(1);
  uint32_t paired = 0;
  Arena arena;
  for (uint32_t seed = 0; seed < kSeeds; ++seed) {
    arena.reset();
    Shader shader(arena);
    const Function before = RandomHalves(shader, seed).make();
    const Function packed = packValues(before, *target::findChip("gfx1030"));
    const Function split = lower(packed, *target::findChip("gfx803"), Effort::Simplify);
    verify(packed);
    paired += hasPairs(packed);
    ASSERT_FALSE(hasPairs(split));

    std::vector<uint64_t> arguments(kVectors);
    for (uint64_t& both : arguments) both = random.real(Type::B16) << 16 | random.real(Type::B16);
    const auto expected = harness::runProbes(before, arguments, kVectors);
    for (const Function* after : {&packed, &split})
      ASSERT_EQ(harness::runProbes(*after, arguments, kVectors), expected) << print(before) << "\n" << print(*after);
  }
  EXPECT_GT(paired, kSeeds / 3);
}

}  // namespace
}  // namespace wavecc::opt
