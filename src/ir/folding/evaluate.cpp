#include "ir/evaluate.h"

#include <algorithm>
#include <cfenv>
#include <cmath>
#include <limits>
#include <numbers>

#include "ir/pairwise.h"
#include "support/bits.h"

namespace wavecc::ir {
namespace {

using Operands = std::array<uint64_t, 3>;
using Result = std::optional<uint64_t>;
__extension__ using Unsigned128 = unsigned __int128;
__extension__ using Signed128 = __int128;

constexpr double kInfinity = std::numeric_limits<double>::infinity();
constexpr double kNan = std::numeric_limits<double>::quiet_NaN();

constexpr unsigned fractionBitsOf(Type type) { return type == Type::B16 ? 10 : type == Type::B32 ? 23 : 52; }
constexpr uint64_t signBitOf(Type type) { return uint64_t{1} << (bitsOf(type) - 1); }

uint64_t flushed(Type type, uint64_t bits, FloatMode mode) {
  const bool tiny = (bits & ~signBitOf(type)) >> fractionBitsOf(type) == 0;
  return tiny && !mode.keepsDenormals(bitsOf(type)) ? bits & signBitOf(type) : bits;
}

uint64_t halfBits(double number) {
  const uint64_t sign = std::signbit(number) ? 0x8000 : 0;
  const double magnitude = std::fabs(number);
  if (magnitude >= 65520) return sign | 0x7c00;
  const int exponent = magnitude < 0x1p-14 ? -14 : std::ilogb(magnitude);
  // The leading one of the rounded significand carries into the exponent field.
  return sign | ((uint64_t(exponent + 14) << 10) + uint64_t(std::nearbyint(std::ldexp(magnitude, 10 - exponent))));
}

double halfValue(uint64_t bits) {
  const int exponent = int(bits >> 10) & 31;
  const int fraction = int(bits & 1023);
  double magnitude = std::ldexp(exponent ? fraction + 1024 : fraction, std::max(exponent, 1) - 25);
  if (exponent == 31) magnitude = fraction ? kNan : kInfinity;
  return bits & 0x8000 ? -magnitude : magnitude;
}

uint64_t bitField(const Operands& operands, bool isSigned) {
  const unsigned offset = operands[1] & 31;
  const unsigned width = operands[2] & 31;
  if (width == 0) return 0;
  if (!isSigned) return operands[0] >> offset & lowBits(width);
  return signExtend(signExtend(operands[0], 32) >> offset, width);
}

uint64_t reversed(uint64_t value, unsigned width) {
  uint64_t result = 0;
  for (unsigned bit = 0; bit < width; ++bit) result = result << 1 | (value >> bit & 1);
  return result;
}

uint64_t saturateSigned(Signed128 value, unsigned width) {
  const auto largest = Signed128(lowBits(width - 1));
  return uint64_t(std::clamp(value, -largest - 1, largest));
}

uint64_t dotProduct(const Instruction& instruction, const Operands& operands, unsigned width, bool firstSigned,
                    bool secondSigned) {
  const auto read = [](uint64_t bits, unsigned size, bool isSigned) {
    return isSigned ? signExtend(bits, size) : int64_t(bits & lowBits(size));
  };
  int64_t sum = read(operands[2], 32, firstSigned);
  for (unsigned shift = 0; shift < 32; shift += width)
    sum += read(operands[0] >> shift, width, firstSigned) * read(operands[1] >> shift, width, secondSigned);
  if (!instruction.flags.has(Flag::Saturate)) return sum;
  return firstSigned ? saturateSigned(sum, 32) : std::min<uint64_t>(sum, UINT32_MAX);
}

int64_t signedRemainder(int64_t a, int64_t b) { return b == 0 ? a : b == -1 ? 0 : a % b; }

uint64_t signedModulo(int64_t a, int64_t b) {
  const int64_t remainder = signedRemainder(a, b);
  return remainder != 0 && (remainder < 0) != (b < 0) ? remainder + b : remainder;
}

Result evaluateInteger(const Instruction& instruction, unsigned width, const Operands& operands) {
  const auto [a, b, c] = operands;
  const int64_t signedA = signExtend(a, width);
  const int64_t signedB = signExtend(b, width);
  const unsigned count = b & (width - 1);
  switch (instruction.op) {
    case Op::Extract: return instruction.immediate < 8 ? a >> 8 * instruction.immediate : 0;
    case Op::ZeroExtend:
    case Op::AnyExtend: return a;
    case Op::SignExtend: return signedA;
    case Op::Select: return a ? b : c;
    case Op::And: return a & b;
    case Op::Or: return a | b;
    case Op::Xor: return a ^ b;
    case Op::Not: return ~a;
    case Op::Shl: return a << count;
    case Op::UShr: return a >> count;
    case Op::SShr: return signedA >> count;
    case Op::UBitField: return bitField(operands, false);
    case Op::SBitField: return bitField(operands, true);
    case Op::BitSelect: return (a & b) | (~a & c);
    case Op::BitReverse: return reversed(a, width);
    case Op::PopCount: return std::popcount(a);
    case Op::TrailingZeros: return a ? std::countr_zero(a) : -1;
    case Op::LeadingZeros: return a ? width - std::bit_width(a) : UINT32_MAX;
    case Op::Add: return a + b;
    case Op::Sub: return a - b;
    case Op::Mul: return a * b;
    case Op::UMulHigh: return uint64_t(Unsigned128{a} * b >> width);
    case Op::SMulHigh: return uint64_t(Signed128{signedA} * signedB >> width);
    case Op::UDiv: return b ? a / b : 0;
    case Op::URem: return b ? a % b : a;
    case Op::SDiv: return b == 0 ? 0 : signedB == -1 ? -a : uint64_t(signedA / signedB);
    case Op::SRem: return signedRemainder(signedA, signedB);
    case Op::SMod: return signedModulo(signedA, signedB);
    case Op::UMin: return std::min(a, b);
    case Op::UMax: return std::max(a, b);
    case Op::SMin: return std::min(signedA, signedB);
    case Op::SMax: return std::max(signedA, signedB);
    case Op::SAbs: return signedA < 0 ? -a : a;
    case Op::UAddSat: return uint64_t(std::min<Unsigned128>(Unsigned128{a} + b, lowBits(width)));
    case Op::SAddSat: return saturateSigned(Signed128{signedA} + signedB, width);
    case Op::Eq: return a == b;
    case Op::Ne: return a != b;
    case Op::ULt: return a < b;
    case Op::ULe: return a <= b;
    case Op::SLt: return signedA < signedB;
    case Op::SLe: return signedA <= signedB;
    case Op::UDot4: return dotProduct(instruction, operands, 8, false, false);
    case Op::SDot4: return dotProduct(instruction, operands, 8, true, true);
    case Op::SUDot4: return dotProduct(instruction, operands, 8, true, false);
    case Op::UDot2: return dotProduct(instruction, operands, 16, false, false);
    case Op::SDot2: return dotProduct(instruction, operands, 16, true, true);
    default: return std::nullopt;
  }
}

// Orders -0 below +0, and prefers a number to a NaN.
double extreme(double a, double b, bool least) {
  if (std::isnan(a) || std::isnan(b)) return std::isnan(a) ? b : a;
  return (a == b ? std::signbit(a) : a < b) == least ? a : b;
}

// Exact at every quarter turn.
double sineOfTurns(double turns) {
  double reduced = std::remainder(turns, 1);
  if (std::fabs(reduced) > 0.25) reduced = std::copysign(0.5, reduced) - reduced;
  return std::sin(2 * std::numbers::pi * reduced);
}

// A double has enough bits that rounding it again to a narrower `type` is harmless, except in a 32-bit Fma.
double floatArithmetic(Op op, Type type, double a, double b, double c) {
  int exponent = 0;
  switch (op) {
    case Op::FAdd: return a + b;
    case Op::FMul: return a * b;
    case Op::Fma: return type == Type::B32 ? std::fma(float(a), float(b), float(c)) : std::fma(a, b, c);
    case Op::FDiv: return a / b;
    case Op::FMin: return extreme(a, b, true);
    case Op::FMax: return extreme(a, b, false);
    case Op::FSaturate: return a > 0 ? std::min(a, 1.0) : 0;
    case Op::FFloor: return std::floor(a);
    case Op::FCeil: return std::ceil(a);
    case Op::FTrunc: return std::trunc(a);
    case Op::FRoundEven: return std::nearbyint(a);
    case Op::FFract: return std::min(a - std::floor(a), floatValue(type, floatBits(type, 1) - 1));
    case Op::FRcp: return 1 / a;
    case Op::FRsq: return 1 / std::sqrt(a);
    case Op::FSqrt: return std::sqrt(a);
    case Op::FExp2: return std::exp2(a);
    case Op::FLog2: return std::log2(a);
    case Op::FSinTurns: return sineOfTurns(a);
    case Op::FCosTurns: return sineOfTurns(0.25 - std::fabs(std::remainder(a, 1)));
    case Op::FMantissa: return std::frexp(a, &exponent);
    default: return a;
  }
}

// Ties go to z, and then to y.
double projectOnCube(Op op, double x, double y, double z) {
  const bool isZ = std::fabs(z) >= std::fabs(x) && std::fabs(z) >= std::fabs(y);
  const bool isY = !isZ && std::fabs(y) >= std::fabs(x);
  const double major = isZ ? z : isY ? y : x;
  const auto outwards = [&](double value) { return major < 0 ? -value : value; };
  switch (op) {
    case Op::CubeFace: return 4 * isZ + 2 * isY + (major < 0);
    case Op::CubeS: return isZ ? outwards(x) : isY ? x : -outwards(z);
    case Op::CubeT: return isY ? outwards(z) : -y;
    default: return 2 * major;
  }
}

// Bits that a double cannot hold stick in the last place, so that rounding it to a narrower type rounds only once.
double integerToFloat(uint64_t magnitude, Type type) {
  if (type != Type::B64 && magnitude >> 53 && (magnitude & 0x7ff)) magnitude = (magnitude & ~uint64_t{0x7ff}) | 0x800;
  return double(magnitude);
}

// A result of under 32 bits is the low part of the 32-bit one.
uint64_t floatToInteger(double number, Type type, bool isSigned) {
  const unsigned magnitudeBits = std::max(bitsOf(type), 32U) - isSigned;
  const double limit = std::ldexp(1, int(magnitudeBits));
  if (number >= limit) return lowBits(magnitudeBits);
  if (number >= 0) return uint64_t(number);
  return isSigned && !std::isnan(number) ? int64_t(std::max(number, -limit)) : 0;
}

// The operations whose rounding the mode decides. Truncating twice is the same as truncating once.
std::optional<double> truncatedArithmetic(Op op, Type source, const Operands& bits, std::array<double, 3> numbers) {
  // Volatile keeps the host's compiler from moving the arithmetic out of the rounding mode.
  const volatile double a = numbers[0];
  const volatile uint64_t integer = bits[0];
  volatile double result = 0;
  bool isRounded = true;
  std::fesetround(FE_TOWARDZERO);
  switch (op) {
    case Op::FAdd: result = a + numbers[1]; break;
    case Op::FMul: result = a * numbers[1]; break;
    case Op::Fma: result = std::fma(a, numbers[1], numbers[2]); break;
    case Op::FLdexp: result = std::ldexp(a, int32_t(bits[1])); break;
    case Op::FConvert: result = a; break;
    case Op::UToF: result = double(integer); break;
    case Op::SToF: result = double(signExtend(integer, bitsOf(source))); break;
    default: isRounded = false;
  }
  std::fesetround(FE_TONEAREST);
  return isRounded ? std::optional(double{result}) : std::nullopt;
}

uint64_t truncatedBits(Type type, double number) {
  const uint64_t nearest = floatBits(type, number);
  return nearest - (std::fabs(floatValue(type, nearest)) > std::fabs(number));
}

uint64_t evaluateFloat(const Instruction& instruction, Type source, const Operands& operands, FloatMode mode) {
  const Type type = instruction.type;
  const auto read = [&](Type from, uint64_t bits) {
    return floatValue(from, flushed(from, bits & lowBits(bitsOf(from)), mode));
  };
  const auto operand = [&](unsigned index) { return read(source, operands[index]); };
  const auto rounded = [&](double number) { return flushed(type, floatBits(type, number), mode); };
  const auto halfProduct = [&](unsigned shift) {
    return read(Type::B16, operands[0] >> shift) * read(Type::B16, operands[1] >> shift);
  };
  if (mode.roundsToZero(bitsOf(type))) {
    const bool takesFloats = instruction.op != Op::UToF && instruction.op != Op::SToF;
    const auto numbers = takesFloats ? std::array{operand(0), operand(1), operand(2)} : std::array<double, 3>();
    if (const std::optional<double> number = truncatedArithmetic(instruction.op, source, operands, numbers))
      return flushed(type, truncatedBits(type, *number), mode);
  }
  switch (instruction.op) {
    case Op::FNeg: return operands[0] ^ signBitOf(type);
    case Op::FAbs: return operands[0] & ~signBitOf(type);
    case Op::FDot2: return rounded(halfProduct(0) + halfProduct(16) + operand(2));
    case Op::FLdexp: return rounded(std::ldexp(operand(0), int32_t(operands[1])));
    case Op::FExponent: return std::isfinite(operand(0)) && operand(0) != 0 ? std::ilogb(operand(0)) + 1 : 0;
    case Op::CubeFace:
    case Op::CubeS:
    case Op::CubeT:
    case Op::CubeMajor: return rounded(projectOnCube(instruction.op, operand(0), operand(1), operand(2)));
    case Op::FEq: return operand(0) == operand(1);
    case Op::FNe: return std::islessgreater(operand(0), operand(1));
    case Op::FLt: return operand(0) < operand(1);
    case Op::FLe: return operand(0) <= operand(1);
    case Op::UToF: return rounded(integerToFloat(operands[0], type));
    case Op::SToF: {
      const auto value = uint64_t(signExtend(operands[0], bitsOf(source)));
      return rounded(int64_t(value) < 0 ? -integerToFloat(-value, type) : integerToFloat(value, type));
    }
    case Op::FToU: return floatToInteger(operand(0), type, false);
    case Op::FToS: return floatToInteger(operand(0), type, true);
    default: return rounded(floatArithmetic(instruction.op, type, operand(0), operand(1), operand(2)));
  }
}

uint64_t evaluatePairwise(const Instruction& instruction, const Operands& operands, FloatMode mode) {
  const auto half = [&](unsigned shift) {
    const Operands halves = {uint16_t(operands[0] >> shift), uint16_t(operands[1] >> shift),
                             uint16_t(operands[2] >> shift)};
    return evaluate({.op = halfOperationOf(instruction), .type = Type::B16}, Type::B16, halves, mode).value_or(0);
  };
  return half(0) | half(16) << 16;
}

}  // namespace

uint64_t floatBits(Type type, double number) {
  // Hosts disagree on the sign of a new NaN.
  if (std::isnan(number)) return (signBitOf(type) - 1) & ~lowBits(fractionBitsOf(type) - 1);
  if (type == Type::B16) return halfBits(number);
  return type == Type::B32 ? std::bit_cast<uint32_t>(float(number)) : std::bit_cast<uint64_t>(number);
}

double floatValue(Type type, uint64_t bits) {
  if (type == Type::B16) return halfValue(bits);
  return type == Type::B32 ? std::bit_cast<float>(uint32_t(bits)) : std::bit_cast<double>(bits);
}

std::optional<uint64_t> evaluate(const Instruction& instruction, Type sourceType, std::array<uint64_t, 3> operands,
                                 FloatMode mode) {
  if (sourceType == Type::Void || sourceType > Type::B64 || instruction.type > Type::B64) return std::nullopt;
  if (isPairwise(instruction.op)) return evaluatePairwise(instruction, operands, mode);
  const Result bits = isFloatOp(instruction.op) ? evaluateFloat(instruction, sourceType, operands, mode)
                                                : evaluateInteger(instruction, bitsOf(sourceType), operands);
  if (!bits) return std::nullopt;
  return *bits & lowBits(bitsOf(instruction.type));
}

std::optional<uint64_t> fold(const Function& function, const Instruction& instruction) {
  const unsigned count = info(instruction.op).operandCount;
  if (count == 0 || count == kList) return std::nullopt;
  Operands operands = {};
  for (unsigned i = 0; i < count; ++i) operands[i] = function[instruction.operands[i]].constant();
  return evaluate(instruction, function[instruction.operands[0]].type, operands, function.shader->floatMode);
}

uint64_t identityOf(Op op, Type type) {
  switch (op) {
    case Op::Mul: return 1;
    case Op::And:
    case Op::UMin: return UINT32_MAX;
    case Op::SMin: return INT32_MAX;
    case Op::SMax: return uint32_t(INT32_MIN);
    case Op::FMul: return floatBits(type, 1.0);
    case Op::FMin: return floatBits(type, __builtin_inf());
    case Op::FMax: return floatBits(type, -__builtin_inf());
    default: return 0;
  }
}

}  // namespace wavecc::ir
