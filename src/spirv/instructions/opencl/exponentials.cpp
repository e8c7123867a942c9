// Roots, exponentials, logarithms and powers. For floats the hardware is good to one place, but flushes denormals, and
// has only base 2. So these scale what is tiny, and change base in more than single precision. Doubles go to libclc.
#include <numbers>

#include "spirv/instructions/opencl/formulas.h"

namespace wavecc::spirv::opencl {
namespace {

using ir::Op;
using std::numbers::ln10;
using std::numbers::ln2;
using std::numbers::log2e;

constexpr ir::Type kSingle = ir::Type::B32;
constexpr double kSmallestNormal = 0x1p-126;
constexpr int kDenormalShift = 24;    // It has both roots.
constexpr double kBeyondRange = 192;  // A power of two that overflows, and whose reciprocal vanishes.

// The sum of two floats, of which the second is much the smaller.
struct Pair {
  Real high, low;
};

// The high part is cut short, so both have one sign and an infinity times each adds up.
Pair split(double constant) {
  const auto high = std::bit_cast<double>(std::bit_cast<uint64_t>(constant) >> 29 << 29);
  return {high, constant - high};
}

// Gives `amount` for a float too small for the hardware, and otherwise 0.
Bits ifDenormal(Real x, int amount) {
  const ir::Builder& builder = x.builder();
  const ir::Instruction& source = builder[x.value];
  const bool wasHalf = source.op == Op::FConvert && builder.typeOf(source.operands[0]) == ir::Type::B16;
  if (wasHalf || !builder.shader().floatMode.keepDenormals32) return Bits(x).like(0);
  return select(fabs(x) < kSmallestNormal, amount, 0);
}

Real scale(Real x, Bits power) { return x.builder().constantOf(power.value) == 0 ? x : ldexp(x, power); }
Real normalised(Real x) { return scale(x, ifDenormal(x, kDenormalShift)); }

// 2^(whole + fraction). `power` is near that sum, and holds where the parts have overflowed.
Real powerOfTwo(Real power, Real whole, Real fraction) {
  const Real result = ldexp(apply(Op::FExp2, fraction), toInteger(whole));
  return select(power > kBeyondRange, kInfinity, select(power < -kBeyondRange, 0.0, result));
}

Real exponential(Real x, double log2OfBase) {
  const auto [high, low] = split(log2OfBase);
  const Real power = x * high;
  const Real whole = rint(power);
  return powerOfTwo(power, whole, fma(x, low, fma(x, high, -whole)));
}

Real logarithm(Real x, double logOfTwo) {
  const auto [high, low] = split(logOfTwo);
  const Real binary = log2(x);
  return fma(binary, high, binary * low);
}

// To about 29 bits. With s = (m - 1) / (m + 1), ln(m) is 2 (s + s^3 / 3 + s^5 / 5 + ...).
Pair preciseLog2(Real x) {
  constexpr double kSeries[] = {1.0 / 11, 1.0 / 9, 1.0 / 7, 1.0 / 5, 1.0 / 3};
  const Bits doubled = select(mantissa(x) < 1 / std::numbers::sqrt2, 1, 0);
  const Real m = ldexp(mantissa(x), doubled);
  const Real whole = toReal(exponent(x) - doubled, kSingle);

  const Real above = m - 1.0;
  const Real below = m + 1.0;
  const Real reciprocal = apply(Op::FRcp, below);
  const Real s = above * reciprocal;
  const Real lost = fma(-s, m - (below - 1.0), fma(-s, below, above)) * reciprocal;
  const Real square = s * s;
  const Real tail = fma(square, fma(s, polynomial(square, kSeries), lost), lost);

  const auto [high, low] = split(2 * log2e);
  const Real lead = s * high;
  const Real sum = whole + lead;
  const Real errors = (whole - sum) + lead + fma(s, low, fma(s, high, -lead));
  return {sum, fma(tail, 2 * log2e, errors)};
}

// |x|^y, where `y.low` may be missing. It is NaN for 0^0, infinity^0 and 1^infinity.
Real powerOfMagnitude(Real x, const Pair& y) {
  const Real size = fabs(x);
  const auto [high, low] = preciseLog2(size);
  const Real rough = select(size == 0.0, -kInfinity, select(size == kInfinity, kInfinity, high + low));
  const Real power = y.high * rough;
  const Real whole = rint(power);
  const Real fraction = fma(y.high, low, fma(y.high, high, -whole));
  return powerOfTwo(power, whole, y.low.site ? fma(y.low, rough, fraction) : fraction);
}

}  // namespace

Real sqrt(Real x) {
  if (x.isDouble()) return apply(Op::FSqrt, x);
  return scale(apply(Op::FSqrt, normalised(x)), ifDenormal(x, -kDenormalShift / 2));
}

Real rsqrt(Real x) {
  if (x.isDouble()) return 1.0 / sqrt(x);
  return scale(apply(Op::FRsq, normalised(x)), ifDenormal(x, kDenormalShift / 2));
}

// An estimate, and one of Newton's steps.
Real cbrt(Real x) {
  if (x.isDouble()) return library("cbrt", x);
  const Real size = fabs(normalised(x));
  const Real estimate = apply(Op::FExp2, apply(Op::FLog2, size) * (1.0 / 3));
  const Real root = fma(fma(size, apply(Op::FRcp, estimate * estimate), -estimate), 1.0 / 3, estimate);
  return copySign(select(isNan(root), size, scale(root, ifDenormal(x, -kDenormalShift / 3))), x);
}

Real exp(Real x) { return x.isDouble() ? library("exp", x) : exponential(x, log2e); }
Real exp10(Real x) { return x.isDouble() ? library("exp10", x) : exponential(x, ln10 * log2e); }

Real exp2(Real x) {
  if (x.isDouble()) return library("exp2", x);
  if (!x.builder().shader().floatMode.keepDenormals32) return apply(Op::FExp2, x);
  const Truth isTiny = x < -126.0;
  return ldexp(apply(Op::FExp2, select(isTiny, x + 64.0, x)), select(isTiny, -64, 0));
}

Real log(Real x) { return x.isDouble() ? library("log", x) : logarithm(x, ln2); }
Real log10(Real x) { return x.isDouble() ? library("log10", x) : logarithm(x, ln2 / ln10); }

Real log2(Real x) {
  if (x.isDouble()) return library("log2", x);
  const Bits shift = ifDenormal(x, kDenormalShift);
  const Real shifted = apply(Op::FLog2, scale(x, shift));
  return x.builder().constantOf(shift.value) == 0 ? shifted : shifted - toReal(shift, kSingle);
}

Real pow(Real x, Real y) {
  if (x.builder().constantOf(y.value) == x.builder().constantOf(y.like(2).value)) return x * x;
  if (x.isDouble()) return library("pow", x, y);
  const Real size = select((y == 0.0) | (fabs(x) == 1.0), 1.0, powerOfMagnitude(x, {y}));
  const Truth isWhole = trunc(y) == y;
  const Real half = y * 0.5;
  const Real result = select(isWhole & differs(trunc(half), half), copySign(size, x), size);
  return select((x < 0.0) & isFinite(x) & !isWhole, kNan, result);
}

Real powr(Real x, Real y) {
  return x.isDouble() ? library("powr", x, y) : select(x < 0.0, kNan, powerOfMagnitude(x, {y}));
}

Real pown(Real x, Bits n) {
  if (x.builder().constantOf(n.value) == 2) return x * x;
  if (x.isDouble()) return library("pown", x, n);
  const Real y = toReal(n, kSingle);
  const Real size = select(n == 0, 1.0, powerOfMagnitude(x, {y, toReal(n - toInteger(y), kSingle)}));
  return select(isOdd(n), copySign(size, x), size);
}

Real rootn(Real x, Bits n) {
  if (x.isDouble()) return library("rootn", x, n);
  const Real degree = toReal(n, kSingle);
  const Real y = apply(Op::FRcp, degree);
  const Real size = powerOfMagnitude(x, {y, fma(-degree, y, 1.0) * y});
  return select(isOdd(n), copySign(size, x), select((n == 0) | (x < 0.0), kNan, size));
}

}  // namespace wavecc::spirv::opencl
