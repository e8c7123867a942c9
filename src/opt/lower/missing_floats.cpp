// Float operations that the oldest chips lack: all arithmetic on halves, and the rounding of doubles.
#include "opt/lower/legalizer.h"
#include "support/bits.h"

namespace wavecc::opt {
namespace {

using namespace ir;
using enum Op;

constexpr unsigned kFractionBits = 52;
constexpr int kExponentBias = 1023;
constexpr uint64_t kSignBit = uint64_t{1} << 63;

// Clears the bits below the point.
Value truncate(Legalizer& make, Value number) {
  const Value exponent = make(Sub, make(UBitField, make.high(number), kFractionBits - 32, 11), kExponentBias);
  const Value fraction = make(UShr, make.builder.constant(Type::B64, lowBits(kFractionBits)), make(UMin, exponent, 63));
  return make(And, number, make(Select, make(SLt, exponent, 0), kSignBit, make(Not, fraction)));
}

// No step rounds, so the float mode does not matter.
Value roundToEven(Legalizer& make, Value number, Value whole) {
  const Value rest = make(FAbs, make(FAdd, number, make(FNeg, whole)));
  const Value half = make(FMul, whole, 0.5);
  const Value isOddTie = make(And, make(FEq, rest, 0.5), make(FNe, half, truncate(make, half)));
  const Value step = make(Or, make(And, number, kSignBit), std::bit_cast<uint64_t>(1.0));
  return make(Select, make(Or, make(FLt, 0.5, rest), isOddTie), make(FAdd, whole, step), whole);
}

}  // namespace

// Singles have over twice the digits of halves, so rounding twice is harmless except in a fused operation, or in a sum
// that is rounded up and then towards zero. Doubles round as halves do.
Value lowerHalf(Legalizer& make, const Instruction& instruction) {
  const Shader& shader = make.builder.shader();
  const bool mustFuse = instruction.op == Fma && shader.stage == Stage::Kernel;
  const bool mayRoundUp = (instruction.op == FAdd || instruction.op == Fma) && shader.floatMode.roundToZero16And64 &&
                          !shader.floatMode.roundToZero32;
  const Type wide = mustFuse || mayRoundUp ? Type::B64 : Type::B32;
  Instruction widened = instruction;
  for (unsigned i = 0; i < info(instruction.op).operandCount; ++i)
    if (make.typeOf(instruction.operands[i]) == Type::B16)
      widened.operands[i] = make.convert(FConvert, wide, instruction.operands[i]);
  if (instruction.type != Type::B16) return make.emit(widened);
  widened.type = wide;
  Value result = make.emit(widened);
  // A fraction must not round up to one.
  constexpr double kHalfBelowOne = 1 - 0x1p-11;
  if (instruction.op == FFract) result = make(Select, make(FLt, kHalfBelowOne, result), kHalfBelowOne, result);
  return make.convert(FConvert, Type::B16, result);
}

Value lowerDoubleRounding(Legalizer& make, const Instruction& instruction) {
  const Value number = instruction.operands[0];
  if (instruction.op == FFract) {
    const Value rest = make(FAdd, number, make(FNeg, make(FFloor, number)));
    return make(Select, make(FEq, rest, 1.0), 1 - 0x1p-53, rest);
  }
  const Value whole = truncate(make, number);
  switch (instruction.op) {
    case FFloor: return make(Select, make(FLt, number, whole), make(FAdd, whole, -1.0), whole);
    case FCeil: return make(Select, make(FLt, whole, number), make(FAdd, whole, 1.0), whole);
    case FRoundEven: return roundToEven(make, number, whole);
    default: return whole;
  }
}

}  // namespace wavecc::opt
