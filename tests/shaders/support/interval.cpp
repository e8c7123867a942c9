#include "shaders/support/interval.h"

#include <algorithm>
#include <cmath>
#include <numbers>

namespace wavecc::shaders {
namespace {

// The appendix's table.
struct Precision {
  int fractionBits;
  int greatestExponent;
  Real exponentialUlps;  // And two more for each unit of the argument.
  Real logarithmNearOne;
  Real sine;
  Real arcTangentUlps;
};

Precision precisionOf(uint32_t width) {
  if (width == 16) return {10, 15, 1, 0x1p-7, 0x1p-7, 5};
  return width == 32 ? Precision{23, 127, 3, 0x1p-21, 0x1p-11, 4096} : Precision{52, 1023};
}

Real leastNormal(uint32_t width) { return std::ldexp(1.0L, 1 - precisionOf(width).greatestExponent); }

Real ulp(Real value, uint32_t width) {
  return std::ldexp(1.0L, std::ilogb(std::max(std::abs(value), leastNormal(width))) - precisionOf(width).fractionBits);
}

Real magnitude(Interval a) { return std::max(std::abs(a.low), std::abs(a.high)); }

Interval widened(Interval a, Real error) { return rounded(a.low - error, a.high + error, a.width); }

Interval withinUlps(Interval a, Real ulps) {
  if (!a.isDefined() || std::isinf(magnitude(a))) return Interval::undefined();
  return rounded(a.low - ulps * ulp(a.low, a.width), a.high + ulps * ulp(a.high, a.width), a.width);
}

// The exact range of a function whose extremes lie at the corners.
Interval corners(Real (*function)(Real, Real), Interval a, Interval b) {
  if (!a.isDefined() || !b.isDefined()) return Interval::undefined();
  const auto [low, high] =
      std::minmax({function(a.low, b.low), function(a.low, b.high), function(a.high, b.low), function(a.high, b.high)});
  return {low, high, std::max(a.width, b.width)};
}

Interval correctlyRounded(Real (*function)(Real, Real), Interval a, Interval b) {
  return widened(corners(function, a, b), 0);
}

Interval exponential(Real (*function)(Real), Interval a) {
  return withinUlps(rising(function, a), precisionOf(a.width).exponentialUlps + 2 * magnitude(a));
}

Interval logarithm(Real (*function)(Real), Interval a) {
  if (!(a.low > 0)) return Interval::undefined();
  const Interval exact = rising(function, a);
  const Interval far = withinUlps(exact, 3);
  return a.high < 0.5 || a.low > 2 ? far : either(far, widened(exact, precisionOf(a.width).logarithmNearOne));
}

// The slope is at most 1, which covers the interval's own width.
Interval wave(Real (*function)(Real), Interval a) {
  if (!(magnitude(a) <= std::numbers::pi_v<Real>)) return Interval::undefined();
  return widened({function(a.low), function(a.low), a.width}, precisionOf(a.width).sine + (a.high - a.low));
}

}  // namespace

Interval Interval::undefined() { return {NAN, NAN, 0}; }

Expected Interval::expected() const {
  return isDefined() ? Expected::between({Scalar::Kind::Float, width}, low, high) : Expected::anything();
}

Interval rounded(Real low, Real high, uint32_t width) {
  const Real overflow = std::ldexp(2.0L, precisionOf(width).greatestExponent);
  if (!(low > -overflow && high < overflow)) return Interval::undefined();
  low = std::floor(low / ulp(low, width)) * ulp(low, width);
  high = std::ceil(high / ulp(high, width)) * ulp(high, width);
  if (low == -overflow || high == overflow) return Interval::undefined();
  if (low > 0 && low < leastNormal(width)) low = 0;
  if (high < 0 && high > -leastNormal(width)) high = 0;
  return {low, high, width};
}

Interval either(Interval a, Interval b) {
  if (!a.isDefined() || !b.isDefined()) return Interval::undefined();
  return {std::min(a.low, b.low), std::max(a.high, b.high), std::max(a.width, b.width)};
}

Interval rising(Real (*function)(Real), Interval a) {
  return a.isDefined() ? Interval{function(a.low), function(a.high), a.width} : a;
}

Interval operator-(Interval a) { return {-a.high, -a.low, a.width}; }

Interval operator+(Interval a, Interval b) {
  return correctlyRounded([](Real x, Real y) { return x + y; }, a, b);
}

Interval operator-(Interval a, Interval b) { return a + -b; }

Interval operator*(Interval a, Interval b) {
  return correctlyRounded([](Real x, Real y) { return x * y; }, a, b);
}

Interval operator/(Interval a, Interval b) {
  const Real least = leastNormal(std::max(a.width, b.width));
  if (!(b.low >= least || b.high <= -least) || magnitude(b) > 1 / least) return Interval::undefined();
  return withinUlps(corners([](Real x, Real y) { return x / y; }, a, b), 2.5);
}

Interval min(Interval a, Interval b) { return corners(std::fmin, a, b); }

Interval max(Interval a, Interval b) { return corners(std::fmax, a, b); }

Interval inversesqrt(Interval a) {
  if (!(a.low > 0)) return Interval::undefined();
  return withinUlps({1 / std::sqrt(a.high), 1 / std::sqrt(a.low), a.width}, 2);
}

Interval sqrt(Interval a) { return a.low == 0 && a.high == 0 ? a : 1 / inversesqrt(a); }

Interval exp(Interval a) { return exponential(std::exp, a); }

Interval exp2(Interval a) { return exponential(std::exp2, a); }

Interval log(Interval a) { return logarithm(std::log, a); }

Interval log2(Interval a) { return logarithm(std::log2, a); }

Interval sin(Interval a) { return wave(std::sin, a); }

Interval cos(Interval a) { return wave(std::cos, a); }

Interval atan(Interval y, Interval x) {
  // The function jumps across the negative x axis.
  if (x.low <= 0 && y.low <= 0 && y.high >= 0) return Interval::undefined();
  const Interval exact = corners(std::atan2, y, x);
  return withinUlps(exact, precisionOf(exact.width).arcTangentUlps);
}

}  // namespace wavecc::shaders
