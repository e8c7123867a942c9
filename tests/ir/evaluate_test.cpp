// The evaluator is the judge of the rules and the lowering, so its own answers come from IEEE 754 and ops.def.
#include "ir/evaluate.h"

#include <gtest/gtest.h>

#include <cmath>

namespace wavecc::ir {
namespace {

using enum Op;
using enum Type;

TEST(Evaluate, GivesKnownAnswers) {
  const struct {
    Op op;
    Type type, source;
    std::array<uint64_t, 3> operands;
    uint64_t expected;
  } rows[] = {
      {SShr, B8, B8, {0x80, 9}, 0xc0},
      {SBitField, B32, B32, {0x00000a00, 8, 4}, 0xfffffffa},
      {UBitField, B32, B32, {0xffffffff, 0, 32}, 0},
      {BitReverse, B16, B16, {0x0013}, 0xc800},
      {LeadingZeros, B32, B16, {0x0100}, 7},
      {TrailingZeros, B32, B64, {0}, 0xffffffff},
      {UMulHigh, B64, B64, {UINT64_MAX, UINT64_MAX}, UINT64_MAX - 1},
      {SMulHigh, B32, B32, {0x80000000, 2}, 0xffffffff},
      {SDiv, B64, B64, {uint64_t(INT64_MIN), UINT64_MAX}, uint64_t(INT64_MIN)},
      {SRem, B8, B8, {0xf9, 3}, 0xff},
      {SMod, B8, B8, {0xf9, 3}, 2},
      {SAddSat, B16, B16, {0x8001, 0xfffe}, 0x8000},
      {SUDot4, B32, B32, {0x000002ff, 0x000003ff, 300}, 51},
      {FAdd, B32, B32, {0x00000001, 0x00000001}, 0},
      {FMul, B32, B32, {0x80800000, 0x3f000000}, 0x80000000},
      {FAdd, B16, B16, {0x0001, 0x0001}, 0x0002},
      {FNeg, B32, B32, {0x00000001}, 0x80000001},
      {Fma, B32, B32, {0x3f800001, 0x3f7ffffe, 0xbf800000}, 0xa8800000},
      {FMin, B32, B32, {0, 0x80000000}, 0x80000000},
      {FMax, B16, B16, {0x7e00, 0xbc00}, 0xbc00},
      {FSaturate, B32, B32, {0x7fc00000}, 0},
      {FFract, B32, B32, {0x8d800000}, 0x3f7fffff},
      {FRoundEven, B32, B32, {0x40200000}, 0x40000000},
      {FSinTurns, B32, B32, {0x3f400000}, 0xbf800000},
      {FCosTurns, B32, B32, {0x3e800000}, 0},
      {FExponent, B32, B64, {1}, uint32_t(-1073)},
      {FNe, Bool, B32, {0x7fc00000, 0}, 0},
      {FDot2, B32, B32, {0x40003c00, 0x44004200, 0x3f800000}, 0x41400000},
      {FConvert, B16, B64, {0x3ff0020000000001}, 0x3c01},
      {UToF, B32, B64, {0x8000008000000001}, 0x5f000001},
      {SToF, B16, B8, {0x80}, 0xd800},
      {FToU, B32, B32, {0xbf800000}, 0},
      {FToS, B32, B32, {0x4f000000}, 0x7fffffff},
      {FToS, B32, B32, {0x7fc00000}, 0},
  };
  for (const auto& [op, type, source, operands, expected] : rows)
    EXPECT_EQ(evaluate({.op = op, .type = type}, source, operands, FloatMode()), expected) << nameOf(op);
}

TEST(Evaluate, HeedsTheDenormalModes) {
  const FloatMode mode = {.keepDenormals32 = true, .keepDenormals16And64 = false};
  EXPECT_EQ(evaluate({.op = FAdd, .type = B32}, B32, {1, 1}, mode), 2U);
  EXPECT_EQ(evaluate({.op = FAdd, .type = B16}, B16, {1, 1}, mode), 0U);
  EXPECT_EQ(evaluate({.op = FLt, .type = Bool}, B64, {0, 1}, mode), 0U);
}

TEST(Evaluate, RoundsEveryHalfToNearestEven) {
  EXPECT_EQ(floatValue(B16, 1), 0x1p-24);
  EXPECT_EQ(floatValue(B16, 0x7bff), 65504);
  for (uint64_t bits = 0; bits < 0x7c00; ++bits) {
    const double number = floatValue(B16, bits);
    const double tie = (number + (bits == 0x7bff ? 65536 : floatValue(B16, bits + 1))) / 2;
    ASSERT_EQ(floatBits(B16, -number), bits | 0x8000);
    ASSERT_EQ(floatBits(B16, std::nextafter(tie, 0)), bits);
    ASSERT_EQ(floatBits(B16, tie), bits + bits % 2);
    ASSERT_EQ(floatBits(B16, std::nextafter(tie, 1e9)), bits + 1);
  }
}

}  // namespace
}  // namespace wavecc::ir
