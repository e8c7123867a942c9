// The results that the "Precision and Operation of SPIR-V Instructions" appendix of Vulkan allows, as intervals.
//
// Each operation widens its result by the error that it may have, so a formula gives its "inherited" precision. Where
// the appendix promises nothing, as after an overflow, the interval is undefined. Doubles are held to their own ULP,
// although Vulkan asks only for a float's.
#pragma once

#include "shaders/support/value.h"

namespace wavecc::shaders {

struct Interval {
  Interval(Real value) : low(value), high(value) {}  // An exact constant, which takes the type of what it meets.
  Interval(Real least, Real most, uint32_t bits) : low(least), high(most), width(bits) {}

  static Interval undefined();
  bool isDefined() const { return low <= high; }
  Expected expected() const;

  Real low;
  Real high;
  uint32_t width = 0;
};

// Outwards to values of the type. A denormal may also be zero.
Interval rounded(Real low, Real high, uint32_t width);
Interval either(Interval a, Interval b);
// A function that never falls, and has no error.
Interval rising(Real (*function)(Real), Interval a);

Interval operator-(Interval a);
Interval operator+(Interval a, Interval b);
Interval operator-(Interval a, Interval b);
Interval operator*(Interval a, Interval b);
Interval operator/(Interval a, Interval b);

Interval min(Interval a, Interval b);
Interval max(Interval a, Interval b);
Interval inversesqrt(Interval a);
Interval sqrt(Interval a);
Interval exp(Interval a);
Interval exp2(Interval a);
Interval log(Interval a);
Interval log2(Interval a);
Interval sin(Interval a);
Interval cos(Interval a);
Interval atan(Interval y, Interval x);

}  // namespace wavecc::shaders
