// Lengths, directions and cross products. A vector is scaled by a power of two before it is squared, so that nothing
// overflows or vanishes unless the result does.
#include "spirv/instructions/opencl/formulas.h"
#include "spirv/instructions/opencl/opencl.h"

namespace wavecc::spirv::opencl {
namespace {

using enum OpenCLLIB::Entrypoints;
using ir::Op;

constexpr uint32_t kMostComponents = 4;
using Components = std::span<Real>;

Real sumOfSquares(Components vector) {
  Real sum = vector[0] * vector[0];
  for (const Real& x : vector.subspan(1)) sum = fma(x, x, sum);
  return sum;
}

Real largestMagnitude(Components vector) {
  Real largest = fabs(vector[0]);
  for (const Real& x : vector.subspan(1)) largest = apply(Op::FMax, largest, fabs(x));
  return largest;
}

// Brings the largest component near 1, and gives the power of two that undoes it.
Bits scaleNearOne(Components vector) {
  const Bits power = exponent(largestMagnitude(vector));
  for (Real& x : vector) x = ldexp(x, 0 - power);
  return power;
}

Real length(Components vector) {
  if (vector.size() == 1) return fabs(vector[0]);
  const Bits power = scaleNearOne(vector);
  return ldexp(apply(Op::FSqrt, sumOfSquares(vector)), power);
}

// A vector of zeros stays as it is.
void divideByLength(Components vector) {
  const Real sum = sumOfSquares(vector);
  const Real factor = sum.isDouble() ? rsqrt(sum) : apply(Op::FRsq, sum);
  const Real chosen = select(sum < 0x1p-126, 1.0, factor);
  for (Real& x : vector) x = x * chosen;
}

// Beside an infinity, every number counts as zero.
void normalise(Components vector) {
  const Truth hasInfinity = largestMagnitude(vector) == kInfinity;
  for (Real& x : vector) x = select(hasInfinity, select(isInfinite(x), copySign(1.0, x), x * 0.0), x);
  scaleNearOne(vector);
  divideByLength(vector);
}

void cross(Components a, Components b) {
  const auto minor = [&](unsigned i, unsigned j) { return fma(a[i], b[j], -(a[j] * b[i])); };
  const std::array product = {minor(1, 2), minor(2, 0), minor(0, 1), a[0].like(0)};
  for (unsigned i = 0; i < a.size(); ++i) a[i] = product[i];
}

// Leaves the result in the first vector.
void compute(Function function, Components a, Components b) {
  if (function == Distance || function == Fast_distance)
    for (unsigned i = 0; i < a.size(); ++i) a[i] = a[i] - b[i];
  switch (function) {
    case Cross: return cross(a, b);
    case Normalize: return normalise(a);
    case Fast_normalize: return divideByLength(a);
    case Length:
    case Distance: a[0] = length(a); return;
    default: a[0] = apply(Op::FSqrt, sumOfSquares(a));
  }
}

}  // namespace

Real hypot(Real x, Real y) {
  std::array vector = {x, y};
  const Truth hasInfinity = largestMagnitude(vector) == kInfinity;
  return select(hasInfinity, kInfinity, length(vector));
}

void readGeometry(const Site& site) {
  const auto& [context, in] = site;
  const Function function = functionOf(in);
  const Object first = context.numbers(in, kFirstArgument, Category::Float);
  const uint32_t count = first.size();
  if (count > kMostComponents || (function == Cross && count < 3))
    in.invalid("it does not take vectors of {} components", count);
  const bool takesTwo = function == Cross || function == Distance || function == Fast_distance;
  const bool givesVector = function == Cross || function == Normalize || function == Fast_normalize;
  const Object second = takesTwo ? context.object(in, kFirstArgument + 1, *first.type) : first;
  const Type& type = context.resultType(in, Category::Float, givesVector ? count : 1, first.type->width());

  const ir::Type working = std::max(type.scalar, ir::Type::B32);
  std::array<Real, kMostComponents> a, b;
  for (uint32_t i = 0; i < count; ++i) {
    a[i] = convert(Real({&site, first[i]}), working);
    b[i] = convert(Real({&site, second[i]}), working);
  }
  compute(function, {a.data(), count}, {b.data(), count});
  context.define(in, type, [&](uint32_t i) { return convert(a[i], type.scalar).value; });
}

}  // namespace wavecc::spirv::opencl
