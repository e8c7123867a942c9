// Float division, square roots and conversions.
#include <cmath>
#include <limits>

#include "opt/lower/legalizer.h"

namespace wavecc::opt {
namespace {

using namespace ir;
using enum Op;

// Dividing the mantissas keeps every step clear of overflow and denormals.
Value divideDoubles(Legalizer& make, Value a, Value b) {
  const Value divisor = make(FMantissa, b);
  const Value reciprocal = refinedReciprocal(make, divisor);
  const Value dividend = make(FMantissa, a);
  const Value estimate = make(FMul, dividend, reciprocal);
  const Value residue = make(Fma, make(FNeg, divisor), estimate, dividend);
  const Value quotient = make(Fma, residue, reciprocal, estimate);

  // With a zero or an infinity, refining gives NaN or loses a sign, but the plain product is right.
  const Value special = make(FMul, dividend, make(FRcp, divisor));
  const Value mantissa = make(Select, make(FNe, quotient, 0.0), quotient, special);
  const Value exponent = make(FExponent, a);
  return make(FLdexp, mantissa, make(Sub, exponent, make(FExponent, b)));
}

// The hardware's reciprocal flushes denormals, but that of a mantissa is never near one.
Value divideSingles(Legalizer& make, Value a, Value b) {
  const Value reciprocal = make(FRcp, make(FMantissa, b));
  const Value exponent = make(FExponent, b);
  if (make.builder.constantOf(a) == std::bit_cast<uint32_t>(1.0F))
    return make(FLdexp, reciprocal, make(Sub, 0, exponent));
  const Value mantissa = make(FMul, make(FMantissa, a), reciprocal);
  return make(FLdexp, mantissa, make(Sub, make(FExponent, a), exponent));
}

// In single precision, and refined, so that the last rounding is right.
Value divideHalves(Legalizer& make, Value a, Value b) {
  const Value dividend = make.convert(FConvert, Type::B32, a);
  const Value divisor = make.convert(FConvert, Type::B32, b);
  const Value reciprocal = make(FRcp, divisor);
  const Value estimate = make(FMul, dividend, reciprocal);
  const Value quotient = make(Fma, make(Fma, make(FNeg, divisor), estimate, dividend), reciprocal, estimate);
  return make.convert(FConvert, Type::B16, make(Select, make(FNe, quotient, 0.0), quotient, estimate));
}

// Vulkan's precision holds only where the reciprocal is a normal number. OpenCL's holds everywhere.
bool needsFullRange(const Builder& builder, Value divisor) {
  if (builder.shader().stage != Stage::Kernel || !builder.shader().floatMode.keepSpecialValues) return false;
  const std::optional<uint64_t> bits = builder.constantOf(divisor);
  if (!bits || builder.typeOf(divisor) == Type::B16) return true;
  const auto number = std::bit_cast<float>(uint32_t(*bits));
  return !std::isnormal(number) || !std::isnormal(1 / number);
}

// One of Goldschmidt's steps and two of Newton's. Tiny inputs are scaled, so that the residues are not denormal.
Value squareRootOfDouble(Legalizer& make, Value input) {
  const Value tiny = make(FLt, input, 0x1p-767);
  const Value scaled = make(FLdexp, input, make(Select, tiny, 256, 0));
  const Value inverse = make(FRsq, scaled);
  Value root = make(FMul, scaled, inverse);
  Value halfInverse = make(FMul, inverse, 0.5);
  const Value error = make(Fma, make(FNeg, halfInverse), root, 0.5);
  root = make(Fma, root, error, root);
  halfInverse = make(Fma, halfInverse, error, halfInverse);
  for (int step = 0; step < 2; ++step) root = make(Fma, make(Fma, make(FNeg, root), root, scaled), halfInverse, root);
  root = make(FLdexp, root, make(Select, tiny, -128, 0));

  const Value isZero = make(FEq, scaled, 0.0);
  const Value isOwnRoot = make(Or, isZero, make(FEq, scaled, std::numeric_limits<double>::infinity()));
  return make(Select, isOwnRoot, scaled, root);
}

// Truncates and sets the last bit if inexact, so that a second rounding gives what one alone would.
Value roundToOddSingle(Legalizer& make, Value input) {
  const Value nearest = make.convert(FConvert, Type::B32, input);
  const Value widened = make.convert(FConvert, Type::B64, nearest);
  const Value magnitude = make(FAbs, input);
  const Value truncated = make(Sub, nearest, make(Select, make(FLt, magnitude, make(FAbs, widened)), 1, 0));
  return make(Or, truncated, make(Select, make(FNe, input, widened), 1, 0));
}

Value pairToDouble(Legalizer& make, Op op, Value pair) {
  const Value high = make.convert(op, Type::B64, make.high(pair));
  return make(Fma, high, 0x1p32, make.convert(UToF, Type::B64, make.low(pair)));
}

// Converts the leading 32 bits, with the last one set if any are lost.
Value pairToSingle(Legalizer& make, Op op, Value pair) {
  const Value magnitude = op == SToF ? make(SAbs, pair) : pair;
  const Value shift = make(UMin, make(LeadingZeros, make.high(magnitude)), 32);
  const Value shifted = make(Shl, magnitude, shift);
  const Value leading = make.convert(UToF, Type::B32, make(Or, make.high(shifted), make(UMin, make.low(shifted), 1)));
  const Value result = make(FLdexp, leading, make(Sub, 32, shift));
  return op == SToF ? make(Or, result, make(And, make.high(pair), INT32_MIN)) : result;
}

Value floatToPair(Legalizer& make, Op op, Value input) {
  const Value whole = make(FTrunc, op == FToS ? make(FAbs, input) : input);
  const Value high = make(FFloor, make(FMul, whole, 0x1p-32));
  const Value low = make.convert(FToU, Type::B32, make(Fma, high, -0x1p32, whole));
  const Value magnitude = make.join(low, make.convert(FToU, Type::B32, high));
  if (op == FToU) return magnitude;
  const Value negated = make(Sub, 0, magnitude);
  return make(Select, make(FLt, input, 0.0), negated, magnitude);
}

// Going through single precision is exact for every integer that a half can hold.
Value integerToFloat(Legalizer& make, Op op, Type type, Value input) {
  if (type == Type::B16) return make.builder.convert(FConvert, type, make.convert(op, Type::B32, input));
  if (make.typeOf(input) == Type::B64) return (type == Type::B64 ? pairToDouble : pairToSingle)(make, op, input);
  return make.convert(op, type, make.convert(op == SToF ? SignExtend : ZeroExtend, Type::B32, input));
}

Value floatToInteger(Legalizer& make, Op op, Type type, Value input) {
  if (make.typeOf(input) == Type::B16) input = make.builder.convert(FConvert, Type::B32, input);
  if (type == Type::B64) return floatToPair(make, op, input);
  return make.builder.extract(type, make.convert(op, Type::B32, input));
}

}  // namespace

Value refinedReciprocal(Legalizer& make, Value divisor) {
  Value reciprocal = make(FRcp, divisor);
  for (int step = 0; step < 2; ++step)
    reciprocal = make(Fma, make(Fma, make(FNeg, divisor), reciprocal, 1.0), reciprocal, reciprocal);
  return reciprocal;
}

Value lowerFloat(Legalizer& make, const Instruction& instruction) {
  const auto [a, b, unused] = instruction.operands;
  if (instruction.op == FSqrt) return squareRootOfDouble(make, a);
  if (instruction.op == FLdexp) return make.builder.emit(FLdexp, a, make(SMin, make(SMax, b, INT16_MIN), INT16_MAX));
  if (instruction.type == Type::B64) return divideDoubles(make, a, b);
  if (needsFullRange(make.builder, b))
    return (instruction.type == Type::B32 ? divideSingles : divideHalves)(make, a, b);
  return make.builder.emit(FMul, a, make.builder.emit(FRcp, b, {}, {}, instruction.flags), {}, instruction.flags);
}

Value lowerConversion(Legalizer& make, const Instruction& instruction) {
  const Op op = instruction.op;
  const Type type = instruction.type;
  const Value input = instruction.operands[0];
  if (op == UToF || op == SToF) return integerToFloat(make, op, type, input);
  if (op == FToU || op == FToS) return floatToInteger(make, op, type, input);
  return make.convert(op, type, type == Type::B16 ? roundToOddSingle(make, input) : make.convert(op, Type::B32, input));
}

}  // namespace wavecc::opt
