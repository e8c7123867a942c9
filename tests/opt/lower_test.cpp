// Each lowered operation against the evaluator, which uses the host's arithmetic.
#include "opt/lower.h"

#include <gtest/gtest.h>

#include <cmath>
#include <numeric>

#include "harness/ir/edge_values.h"
#include "harness/ir/probes.h"
#include "ir/evaluate.h"
#include "ir/rebuilder.h"
#include "ir/text.h"
#include "ir/verify.h"
#include "support/bits.h"

namespace wavecc::opt {
namespace {

using namespace ir;
using enum Op;

// The evaluator's reciprocals are exact. The hardware's may be a place out, and at 64 bits have single precision.
class Roughener : public Rebuilder {
 public:
  Roughener(const Function& function, int error) : Rebuilder(function, Effort::FoldConstants), error_(error) {}

 private:
  Value rewrite(Value old, const Instruction& instruction) override {
    const Value exact = Rebuilder::rewrite(old, instruction);
    if (instruction.op != FRcp && instruction.op != FRsq) return exact;
    if (instruction.type == Type::B64)
      return builder.emit(FMul, exact, builder.floating(Type::B64, 1 + error_ * 0x1p-23));
    return builder.emit(Add, exact, builder.constant(instruction.type, error_));
  }

  int error_;
};

struct Case {
  Instruction instruction;
  Type source;
  std::optional<uint64_t> constant;  // The second operand.
  uint32_t largest = UINT32_MAX;     // Of the first operand.
  int roughness = 0;
};

class Lower : public testing::Test {
 protected:
  Function lowered(const Function& function) {
    ++count_;
    const target::Chip& chip = *target::findChip(std::array{"gfx1030", "gfx1100", "gfx1010"}[count_ / 2 % 3]);
    const Function result = lower(function, chip, Effort(count_ & 1));
    verify(result);
    EXPECT_TRUE(isLowered(result, chip)) << print(result);
    return result;
  }

  Function build(const Case& test) {
    Builder builder(shader_, Effort::FoldConstants);
    Instruction instruction = test.instruction;
    for (unsigned i = 0; i < info(instruction.op).operandCount; ++i) {
      const Bounds bounds = {.largest = i ? UINT32_MAX : test.largest};
      instruction.operands[i] = i == 1 && test.constant ? builder.constant(test.source, *test.constant)
                                                        : builder.argument(operandType(test, i), i, bounds);
    }
    harness::probe(builder, 0, builder.emit(instruction));
    return Roughener(lowered(builder.finish()), test.roughness).run();
  }

  static Type operandType(const Case& test, unsigned index) {
    return onlyType(signatureOf(test.instruction.op).operands[index], test.source);
  }

  std::array<uint64_t, 3> sample(const Case& test) {
    const Op op = test.instruction.op;
    std::array<uint64_t, 3> operands = {};
    for (unsigned i = 0; i < info(op).operandCount; ++i)
      operands[i] = isFloatOperand(op, i) ? random_.real(test.source) : random_.integer(operandType(test, i));
    operands[1] = test.constant.value_or(operands[1]);
    if (test.largest != UINT32_MAX) operands[0] = random_.below(2) ? operands[0] % (test.largest + 1) : test.largest;
    // Division is hardest beside a multiple of the divisor.
    if (op >= UDiv && op <= SMod && operands[1] && operands[0] >= operands[1] && random_.below(2))
      operands[0] -= operands[0] % operands[1] + random_.below(2);
    if (op == FConvert && test.instruction.type == Type::B16 && random_.below(2))
      operands[0] = floatBits(test.source, 1 + random_.below(2048) * 0x1p-11) + random_.below(3) - 1;
    return operands;
  }

  static bool isDefined(const Case& test, const std::array<uint64_t, 3>& operands) {
    const Op op = test.instruction.op;
    if (op >= UDiv && op <= SMod) return operands[1] != 0;
    if ((op != FToU && op != FToS) || test.instruction.type != Type::B64) return true;
    const double number = floatValue(test.source, operands[0]);
    return op == FToU ? number > -1 && number < 0x1p64 : number >= -0x1p63 && number < 0x1p63;
  }

  void check(const Case& test, unsigned rounds) {
    arena_.reset();
    const Function function = build(test);
    const Op op = test.instruction.op;
    const Type type = test.instruction.type;
    for (unsigned round = 0; round < rounds; ++round) {
      const std::array<uint64_t, 3> operands = sample(test);
      if (!isDefined(test, operands)) continue;
      const uint64_t expected = *evaluate(test.instruction, test.source, operands, shader_.floatMode);
      const uint64_t actual = harness::runProbes(function, {operands.begin(), operands.end()}, 1)[0];
      const bool givesFloat = isFloatOp(op) && op != FToU && op != FToS;
      ASSERT_LE(givesFloat ? harness::floatDistance(type, expected, actual) : expected != actual,
                op == FDiv || op == FSqrt)
          << nameOf(op) << testing::PrintToString(operands) << " is " << expected << ", not " << actual << "\n"
          << print(function);
    }
  }

  Arena arena_;
  Shader shader_{arena_};
  harness::EdgeValues random_{1};
  unsigned count_ = 0;
};

TEST_F(Lower, IntegersAndConversionsOfEveryWidthAreExact) {
  for (unsigned index = unsigned(ZeroExtend); index <= unsigned(FToS); ++index) {
    const auto op = Op(index);
    if (op == AnyExtend || op == Select || (isFloatOp(op) && op < FConvert && op != FLdexp)) continue;
    const Signature& signature = signatureOf(op);
    for (const Type source : {Type::B8, Type::B16, Type::B32, Type::B64}) {
      for (const Type type : {Type::Bool, Type::B8, Type::B16, Type::B32, Type::B64}) {
        if (op < Select ? source >= type : !signature.common.has(source) || (op == FConvert && source == type))
          continue;
        if (signature.result.empty() ? type != source : !signature.result.has(type)) continue;
        for (unsigned variant = 0; variant < 8; ++variant)
          check({{.op = op, .type = type, .flags = variant & 4 ? Flag::Saturate : Flags()}, source}, 150);
      }
    }
  }
}

TEST_F(Lower, DivisionIsExactWithTheHardwaresRoughReciprocal) {
  for (const Op op : {UDiv, URem, SDiv, SRem, SMod})
    for (const Type type : {Type::B16, Type::B32, Type::B64})
      for (const int roughness : {-1, 1}) check({{.op = op, .type = type}, type, {}, UINT32_MAX, roughness}, 2000);
  for (const int roughness : {-1, 0, 1})
    check({{.op = UDiv, .type = Type::B32}, Type::B32, {}, 1 << 20, roughness}, 5000);
}

TEST_F(Lower, DivisionByConstantsIsExact) {
  for (unsigned round = 0; round < 5000; ++round) {
    const Type type = round % 3 ? Type::B32 : Type::B64;
    const uint64_t divisor = round < 1500 ? round / 10 : random_.integer(type);
    const auto largest = type == Type::B32 && random_.below(3) == 0 ? uint32_t(random_.integer(type)) : UINT32_MAX;
    check({{.op = Op(unsigned(UDiv) + round % 5), .type = type}, type, divisor, largest}, 30);
  }
}

TEST_F(Lower, DoublesDivideAndTakeRootsToTheLastPlace) {
  for (const Op op : {FDiv, FSqrt})
    for (const int roughness : {-1, 0, 1})
      check({{.op = op, .type = Type::B64}, Type::B64, {}, UINT32_MAX, roughness}, 10000);
}

TEST_F(Lower, QuotientAndRemainderShareTheirWork) {
  const Function function = lower(parse(R"(
    %a = Argument 0
    %b = Argument 1
    %divisor = Argument 2
    %quotient = UDiv %a, %divisor
    %remainder = URem %a, %divisor
    %other = UDiv %b, %divisor
    %all = Collect %quotient, %remainder, %other
    Store Shared[0], %all)",
                                        shader_, Effort::Simplify),
                                  *target::findChip("gfx1030"), Effort::Simplify);
  std::array<unsigned, kOpCount> counts = {};
  for (const Instruction& instruction : function.instructions) ++counts[unsigned(instruction.op)];
  EXPECT_EQ(counts[unsigned(FRcp)], 1U);
  EXPECT_EQ(counts[unsigned(UMulHigh)], 3U);
}

TEST_F(Lower, AccessesOfEveryWidthAndAlignmentMoveTheSameBytes) {
  for (unsigned type = unsigned(Type::B8); type < kTypeCount; ++type) {
    for (const uint32_t alignment : {1, 2, 4, 16}) {
      for (const Space space : {Space::Shared, Space::Global}) {
        Builder builder(shader_, Effort::FoldConstants);
        const Value base = space == Space::Global ? builder.constant(Type::B64, 0) : Value();
        const Value offset = builder.argument(Type::B32, 0);
        builder.store({space, base, offset, 96, alignment},
                      builder.load(Type(type), {space, base, offset, 0, alignment}));
        harness::IrMachine machine = {.arguments = {alignment}, .device = std::vector<uint8_t>(192)};
        std::iota(machine.device.begin(), machine.device.end(), 0);
        machine.shared = machine.device;
        harness::IrMachine expected = machine;
        std::iota(&(space == Space::Global ? expected.device : expected.shared)[96 + alignment],
                  &(space == Space::Global ? expected.device : expected.shared)[96 + alignment + bytesOf(Type(type))],
                  alignment);
        const Function function = lowered(builder.finish());
        harness::interpret(function, machine);
        EXPECT_TRUE(machine == expected) << print(function);
      }
    }
  }
}

}  // namespace
}  // namespace wavecc::opt
