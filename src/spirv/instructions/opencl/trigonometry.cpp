// Sines, cosines and tangents of floats. The hardware's have a small absolute error, where OpenCL wants a small
// relative one for any angle, so these reduce the angle to an eighth of a turn and use polynomials.
#include <numbers>

#include "spirv/instructions/opencl/formulas.h"

namespace wavecc::spirv::opencl {
namespace {

using ir::Op;
using std::numbers::pi;

// In the square of the angle, after the leading terms. They are the coefficients of Stephen Moshier's Cephes.
constexpr double kSine[] = {-1.9515295891e-4, 8.3321608736e-3, -1.6666654611e-1};
constexpr double kCosine[] = {2.443315711809948e-5, -1.388731625493765e-3, 4.166664568298827e-2, -0.5, 1};
constexpr double kTangent[] = {9.38540185543e-3, 3.11992232697e-3, 2.44301354525e-2,
                               5.34112807005e-2, 1.33387994085e-1, 3.33331568548e-1};

constexpr double kQuarterTurn[] = {0x1.921fb6p0, -0x1.777a5cp-25, -0x1.ee59dap-50};  // Three floats that sum to it.
constexpr double kLargeAngle = 0x1p17;
// The binary point follows the first word.
constexpr uint32_t kTwoOverPi[] = {0,          0xa2f9836e, 0x4e441529, 0xfc2757d1,
                                   0xf534ddc0, 0xdb629599, 0x3c439041, 0xfe5163ab};

struct Angle {
  Real rest;      // At most about pi / 4 either way.
  Bits quadrant;  // Only its two low bits count.
};

// Cody and Waite's method.
Angle reduceSmall(Real size) {
  const Real quadrant = rint(size * (2 / pi));
  Real rest = size;
  for (const double part : kQuarterTurn) rest = fma(quadrant, -part, rest);
  return {rest, toInteger(quadrant)};
}

// Payne and Hanek's method: the exponent picks the 96 bits of 2 / pi whose product with the significand matters
// modulo 4.
Angle reduceLarge(Real size) {
  const Bits significand = (Bits(size) & 0x7fffff) | 0x800000;
  const Bits position = (Bits(size) >> 23) - 120;
  const auto wordAt = [&](unsigned index) {
    Bits word = kTwoOverPi[index];
    for (unsigned skipped = 1; skipped <= 4; ++skipped)
      word = select(below(position, 32 * skipped), word, kTwoOverPi[index + skipped]);
    return word;
  };
  const std::array words = {wordAt(0), wordAt(1), wordAt(2), wordAt(3)};
  const auto window = [&](unsigned i) { return upperHalf(join(words[i + 1], words[i]) << (position & 31)); };

  const Bits middle = window(1);
  const Bits top = significand * window(0) + apply(Op::UMulHigh, significand, middle);
  const Bits quarters =
      join(significand * middle, top) + zeroExtend(apply(Op::UMulHigh, significand, window(2)), ir::Type::B64);
  const Real rest = convert(toReal(quarters << 2, ir::Type::B64) * (pi * 0x1p-65), ir::Type::B32);
  return {rest, (upperHalf(quarters) + (1 << 29)) >> 30};
}

// Of the magnitude. An infinity takes the short way, which makes it NaN.
Angle reduce(Real x) {
  const auto [smallRest, smallQuadrant] = reduceSmall(fabs(x));
  Mutable rest(smallRest);
  Mutable quadrant(smallQuadrant);
  x.builder().beginIf(((fabs(x) >= kLargeAngle) & isFinite(x)).value, ir::Hint::Never);
  const Angle large = reduceLarge(fabs(x));
  rest.set(large.rest);
  quadrant.set(large.quadrant);
  x.builder().end();
  return {rest.get(), quadrant.get()};
}

Real negateBy(Real x, Bits topBit) { return Real(Bits(x) ^ (topBit & signBit(x))); }

Real oddSeries(Real x, std::span<const double> coefficients) {
  const Real square = x * x;
  return fma(x * square, polynomial(square, coefficients), x);
}

Real sineOf(const Angle& angle, Real x) {
  const auto& [rest, quadrant] = angle;
  const Real size = select(isOdd(quadrant), polynomial(rest * rest, kCosine), oddSeries(rest, kSine));
  return negateBy(size, (quadrant << 30) ^ Bits(x));
}

Real cosineOf(const Angle& angle) {
  const auto& [rest, quadrant] = angle;
  const Real size = select(isOdd(quadrant), -oddSeries(rest, kSine), polynomial(rest * rest, kCosine));
  return negateBy(size, quadrant << 30);
}

// Relaxed maths asks only for a small absolute error.
bool isRelaxed(Real x) { return x.site->context.relaxedMaths; }

}  // namespace

Real nativeSin(Real x) { return apply(Op::FSinTurns, x * (0.5 / pi)); }
Real nativeCos(Real x) { return apply(Op::FCosTurns, x * (0.5 / pi)); }
Real nativeTan(Real x) { return nativeSin(x) * apply(Op::FRcp, nativeCos(x)); }

Real sin(Real x) {
  if (x.isDouble()) return oddLibrary("sin", x);
  return isRelaxed(x) ? nativeSin(x) : sineOf(reduce(x), x);
}

Real cos(Real x) {
  if (x.isDouble()) return library("cos", x);
  return isRelaxed(x) ? nativeCos(x) : cosineOf(reduce(x));
}

Real tan(Real x) {
  if (x.isDouble()) return oddLibrary("tan", x);
  if (isRelaxed(x)) return nativeTan(x);
  const auto [rest, quadrant] = reduce(x);
  const Real tangent = oddSeries(rest, kTangent);
  return negateBy(select(isOdd(quadrant), apply(Op::FRcp, -tangent), tangent), Bits(x));
}

// libclc gives the zeros of these three the wrong signs.
Real sinPi(Real x) { return select(isFinite(x) & (trunc(x) == x), copySign(0.0, x), library("sinpi", x)); }
Real cosPi(Real x) { return library("cospi", x) + 0.0; }

Real tanPi(Real x) {
  const Real half = x * 0.5;
  const Real zero = copySign(0.0, select(trunc(half) == half, x, -x));
  return select(isFinite(x) & (trunc(x) == x), zero, library("tanpi", x));
}

Results sinCos(Real x) {
  if (x.isDouble() || isRelaxed(x)) return {sin(x), cos(x)};
  const Angle angle = reduce(x);
  return {sineOf(angle, x), cosineOf(angle)};
}

}  // namespace wavecc::spirv::opencl
