// Trigonometric, hyperbolic and exponential functions, from the hardware's four. Vulkan defines the precision of most
// by the very formulas used here.
#include <numbers>

#include "spirv/instructions/glsl/glsl.h"

namespace wavecc::spirv {
namespace {

using ir::Op;
using std::numbers::ln2;
using std::numbers::log2e;
using std::numbers::pi;

// Both are from Hastings, "Approximations for Digital Computers", highest power first, for x in [0, 1].
// atan(x) = x p(x^2), to 2e-6.
constexpr double kArcTangent[] = {-0.01172120, 0.05265332, -0.11643287, 0.19354346, -0.33262347, 0.99997726};
// acos(x) = sqrt(1 - x) p(x), to 2e-8.
constexpr double kArcCosine[] = {-0.0012624911, 0.0066700901, -0.0170881256, 0.0308918810,
                                 -0.0501743046, 0.0889789874, -0.2145988016, 1.5707963050};

Value polynomial(const FloatMath& math, std::span<const double> coefficients, Value x) {
  Value sum = math.number(x, coefficients[0]);
  for (const double coefficient : coefficients.subspan(1)) sum = math.multiplyAdd(sum, x, math.number(x, coefficient));
  return sum;
}

// Gives `mirror - angle` where `condition` holds.
Value reflectIf(const FloatMath& math, Value condition, double mirror, Value angle) {
  return math.select(condition, math.subtract(mirror, angle), angle);
}

Value turns(const FloatMath& math, Value radians) { return math.multiply(radians, 0.5 / pi); }
Value exponential(const FloatMath& math, Value x, double scale = 1) {
  return math.emit(Op::FExp2, math.multiply(x, scale * log2e));
}
Value logarithm(const FloatMath& math, Value x, double scale = 1) {
  return math.multiply(math.emit(Op::FLog2, x), scale * ln2);
}

Value arcTangentToOne(const FloatMath& math, Value x) {
  return math.multiply(polynomial(math, kArcTangent, math.multiply(x, x)), x);
}

Value arcTangent(const FloatMath& math, Value x) {
  const Value size = math.absolute(x);
  const Value angle = arcTangentToOne(math, math.emit(Op::FMin, size, math.emit(Op::FRcp, size)));
  return math.copySign(reflectIf(math, math.less(math.number(x, 1), size), pi / 2, angle), x);
}

Value arcTangent(const FloatMath& math, Value y, Value x) {
  const Value width = math.absolute(x);
  const Value height = math.absolute(y);
  const Value smaller = math.emit(Op::FMin, width, height);
  const Value larger = math.emit(Op::FMax, width, height);
  // Scaling keeps the reciprocal a normal number. The floor makes the origin give 0, and the cap two infinities 1.
  const Value isHuge = math.less(math.number(x, 0x1p100), larger);
  const Value one = math.number(x, 1);
  const Value scale = math.select(isHuge, math.number(x, 0.25), one);
  const FloatMath exact = math.exact();
  const Value divisor = exact.multiply(math.emit(Op::FMax, larger, math.number(x, 0x1p-126)), scale);
  const Value dividend = exact.multiply(smaller, scale);
  const Value ratio = exact.emit(Op::FMin, exact.multiply(dividend, math.emit(Op::FRcp, divisor)), one);

  const Value inOctant = arcTangentToOne(math, ratio);
  const Value inQuadrant = reflectIf(math, math.less(width, height), pi / 2, inOctant);
  return math.copySign(reflectIf(math, math.less(x, 0), pi, inQuadrant), y);
}

Value arcCosineOfMagnitude(const FloatMath& math, Value x) {
  const Value size = math.absolute(x);
  const Value root = math.emit(Op::FSqrt, math.subtract(1, size));
  return math.multiply(polynomial(math, kArcCosine, size), root);
}

// Near zero the subtraction would cancel, and the series takes over.
Value arcSine(const FloatMath& math, Value x) {
  const Value large = math.copySign(math.subtract(pi / 2, arcCosineOfMagnitude(math, x)), x);
  const Value square = math.multiply(x, x);
  const Value small = math.multiplyAdd(math.multiply(x, 1.0 / 6), square, x);
  return math.select(math.less(math.absolute(x), 0.0625), small, large);
}

Value arcCosine(const FloatMath& math, Value x) {
  const Value angle = arcCosineOfMagnitude(math, x);
  return reflectIf(math, math.less(x, 0), pi, angle);
}

// (e^x + sign e^-x) / 2. Halving the exponentials first keeps the largest results finite.
Value hyperbolic(const FloatMath& math, Value x, double sign) {
  const Value power = math.multiply(x, log2e);
  const Value rising = math.emit(Op::FExp2, math.add(power, -1));
  const Value falling = math.emit(Op::FExp2, math.subtract(-1, power));
  return sign > 0 ? math.add(rising, falling) : math.subtract(rising, falling);
}

// In this form an exponential that overflows or vanishes still gives 1 or -1.
Value hyperbolicTangent(const FloatMath& math, Value x) {
  const Value reciprocal = math.emit(Op::FRcp, math.add(exponential(math, x, 2), 1));
  const Value one = math.number(x, 1);
  return math.multiplyAdd(reciprocal, math.number(x, -2), one);
}

// log(x + sqrt(x^2 + addend))
Value areaFunction(const FloatMath& math, Value x, double addend) {
  return logarithm(math, math.add(x, math.emit(Op::FSqrt, math.multiplyAdd(x, x, math.number(x, addend)))));
}

Value areaTangent(const FloatMath& math, Value x) {
  const Value divisor = math.subtract(1, x);
  return logarithm(math, math.divide(math.add(x, 1), divisor), 0.5);
}

// From Asin to Atan2, which need the precision and range of 32 bits on the way.
Value inverseOrHyperbolic(const FloatMath& math, GLSLstd450 function, Value x, Value y) {
  switch (function) {
    case GLSLstd450Asin: return arcSine(math, x);
    case GLSLstd450Acos: return arcCosine(math, x);
    case GLSLstd450Atan: return arcTangent(math, x);
    case GLSLstd450Sinh: return hyperbolic(math, x, -1);
    case GLSLstd450Cosh: return hyperbolic(math, x, 1);
    case GLSLstd450Tanh: return hyperbolicTangent(math, x);
    case GLSLstd450Asinh: return math.copySign(areaFunction(math, math.absolute(x), 1), x);
    case GLSLstd450Acosh: return areaFunction(math, x, -1);
    case GLSLstd450Atanh: return areaTangent(math, x);
    default: return arcTangent(math, x, y);
  }
}

}  // namespace

Value elementaryFunction(const FloatMath& math, GLSLstd450 function, Value x, Value y) {
  switch (function) {
    case GLSLstd450Radians: return math.multiply(x, pi / 180);
    case GLSLstd450Degrees: return math.multiply(x, 180 / pi);
    case GLSLstd450Sin: return math.emit(Op::FSinTurns, turns(math, x));
    case GLSLstd450Cos: return math.emit(Op::FCosTurns, turns(math, x));
    case GLSLstd450Tan: {
      const Value angle = turns(math, x);
      const Value cosine = math.emit(Op::FCosTurns, angle);
      return math.divide(math.emit(Op::FSinTurns, angle), cosine);
    }
    case GLSLstd450Pow: return math.emit(Op::FExp2, math.multiply(math.emit(Op::FLog2, x), y));
    case GLSLstd450Exp: return exponential(math, x);
    case GLSLstd450Log: return logarithm(math, x);
    case GLSLstd450Exp2: return math.emit(Op::FExp2, x);
    case GLSLstd450Log2: return math.emit(Op::FLog2, x);
    default: {
      const Value wideX = math.convert(x, ir::Type::B32);
      const Value wideY = y ? math.convert(y, ir::Type::B32) : y;
      return math.convert(inverseOrHyperbolic(math, function, wideX, wideY), math.builder().typeOf(x));
    }
  }
}

}  // namespace wavecc::spirv
