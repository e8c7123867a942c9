// The functions that take floats apart or compare them, and remainders. They work at every width.
#include <cmath>

#include "ir/evaluate.h"
#include "spirv/instructions/opencl/formulas.h"

namespace wavecc::spirv::opencl {
namespace {

using ir::Op;

// Of the quotient, in one step of a long division. The hardware's reciprocal is good to a few more.
constexpr int kBitsPerStep = 18;
constexpr int kRemquoMask = 0x7f;

struct Division {
  Real remainder;  // Not negative.
  Bits quotient;   // Its low bits.
};

// Of magnitudes. Each step's remainder is exact, and may be negative until the end.
Division divideExactly(Real dividend, Real divisor) {
  ir::Builder& builder = dividend.builder();
  const Real unit = mantissa(divisor);
  const Real reciprocal = apply(Op::FRcp, unit);
  const Bits gap = apply(Op::SMax, exponent(dividend) - exponent(divisor), 0);
  Mutable bitsLeft(gap);
  Mutable rest(mantissa(dividend));
  Mutable quotient(gap.like(0));

  const ir::ScopeId loop = builder.beginLoop(ir::Hint::Never);
  const Bits step = apply(Op::UMin, bitsLeft.get(), kBitsPerStep);
  const Real shifted = ldexp(rest.get(), step);
  const Real digits = rint(shifted * reciprocal);
  rest.set(fma(-digits, unit, shifted));
  quotient.set((quotient.get() << step) + toInteger(digits));
  bitsLeft.set(bitsLeft.get() - step);
  builder.exitIf(loop, (bitsLeft.get() == 0).value);
  builder.end();

  const Truth overshot = rest.get() < 0.0;
  const Real remainder = ldexp(select(overshot, rest.get() + unit, rest.get()), exponent(divisor));
  const Truth isSmall = dividend < divisor;
  return {select(isSmall, dividend, remainder), select(isSmall, 0, quotient.get() - select(overshot, 1, 0))};
}

}  // namespace

Real round(Real x) {
  const Real whole = trunc(x);
  return whole + copySign(select(fabs(x - whole) >= 0.5, x.like(1), 0.0), x);
}

Real positiveDifference(Real x, Real y) { return select(x <= y, 0.0, x - y); }

Real largerMagnitude(Real x, Real y) {
  return select(fabs(x) > fabs(y), x, select(fabs(y) > fabs(x), y, apply(Op::FMax, x, y)));
}

Real smallerMagnitude(Real x, Real y) {
  return select(fabs(x) < fabs(y), x, select(fabs(y) < fabs(x), y, apply(Op::FMin, x, y)));
}

Real nextAfter(Real x, Real y) {
  const Bits bits(x);
  const Real stepped(bits + select((x < y) ^ (x > 0.0), bits.like(UINT64_MAX), 1));
  const Real moved = select(x == 0.0, copySign(Real(bits.like(1)), y), stepped);
  return select(differs(x, y), moved, select(isNan(x), x, y));
}

Real quietNan(Bits payload) { return Real(payload | Bits(Real(payload).like(kNan))); }

Real logb(Real x) {
  const Real power = toReal(exponent(x) - 1, x.type());
  return select(x == 0.0, -kInfinity, select(isFinite(x), power, fabs(x)));
}

// clang's header makes FP_ILOGB0 the least integer, and FP_ILOGBNAN the greatest.
Bits ilogb(Real x) { return select(x == 0.0, INT32_MIN, select(isFinite(x), exponent(x) - 1, INT32_MAX)); }

Real sign(Real x) { return select(differs(x, 0.0), copySign(1.0, x), select(isNan(x), 0.0, x)); }

Real smoothStep(Real low, Real high, Real x) {
  const Real t = apply(Op::FSaturate, (x - low) / (high - low));
  return t * t * fma(t, -2.0, 3.0);
}

Results fract(Real x) {
  return {select((x == 0.0) | isInfinite(x), copySign(0.0, x), apply(Op::FFract, x)), apply(Op::FFloor, x)};
}

Results modf(Real x) {
  const Real whole = trunc(x);
  return {copySign(select(isInfinite(x), 0.0, x - whole), x), whole};
}

// OpSpecConstantOp may name it, so constants must give a constant rather than a loop.
Real fmod(Real x, Real y) {
  const std::optional<uint64_t> a = x.builder().constantOf(x.value);
  const std::optional<uint64_t> b = x.builder().constantOf(y.value);
  if (a && b) return x.like(std::fmod(ir::floatValue(x.type(), *a), ir::floatValue(x.type(), *b)));
  return copySign(divideExactly(fabs(x), fabs(y)).remainder, x);
}

Results remquo(Real x, Real y) {
  const auto [rest, quotient] = divideExactly(fabs(x), fabs(y));
  const Real shortfall = fabs(y) - rest;
  const Truth roundsUp = (rest > shortfall) | ((rest == shortfall) & isOdd(quotient));
  const Bits count = select(isNan(rest), 0, (quotient + select(roundsUp, 1, 0)) & kRemquoMask);
  const Bits remainder(select(roundsUp, -shortfall, rest));
  return {Real(remainder ^ (Bits(x) & signBit(x))), select((Bits(x) ^ Bits(y)) < 0, 0 - count, count)};
}

}  // namespace wavecc::spirv::opencl
