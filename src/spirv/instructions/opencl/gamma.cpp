// The gamma function, in double precision. libclc takes the exponential of its logarithm, which loses up to ten bits.
#include <numbers>

#include "spirv/instructions/opencl/formulas.h"

namespace wavecc::spirv::opencl {
namespace {

using std::numbers::pi;

// The Taylor series of 1 / gamma(1 + x), for |x| <= 1/2.
constexpr double kReciprocal[] = {-3.696805618642206e-12, 7.782263439905071e-12, 1.0434267116911005e-10,
                                  -1.18127457048702e-09,  5.002007644469223e-09, 6.116095104481416e-09,
                                  -2.056338416977607e-07, 1.133027231981696e-06, -1.2504934821426706e-06,
                                  -2.013485478078824e-05, 0.0001280502823881162, -0.00021524167411495098,
                                  -0.0011651675918590652, 0.0072189432466631,    -0.009621971527876973,
                                  -0.04219773455554433,   0.16653861138229148,   -0.04200263503409524,
                                  -0.6558780715202539,    0.5772156649015329,    1};

// Stirling's series, in 1 / x.
constexpr double kStirling[] = {0.00640336283380807,    -0.00016251626278391583,
                                -0.0019144384985654776, 7.204895416020011e-05,
                                0.0008394987206720873,  -5.171790908260592e-05,
                                -0.0005921664373536939, 6.972813758365857e-05,
                                0.0007840392217200666,  -0.00022947209362139917,
                                -0.0026813271604938273, 0.003472222222222222,
                                0.08333333333333333,    1};
constexpr double kStirlingFrom = 12;
constexpr double kRootOfTurn = 2.5066282746310007;
constexpr double kBeyondRange = 200;

// Steps exactly towards zero by gamma(x + 1) = x gamma(x), and keeps the product of what it passes.
Real byRecurrence(Real x) {
  ir::Builder& builder = x.builder();
  const Real step = copySign(1.0, x);
  Mutable rest(x);
  Mutable product(x.like(1));
  const ir::ScopeId loop = builder.beginLoop(ir::Hint::Never);
  builder.exitIf(loop, (fabs(rest.get()) <= 0.5).value);
  const Real before = rest.get();
  rest.set(before - step);
  product.set(product.get() * select(rest.get() > 0.5, rest.get(), select(x < 0.0, before, 1.0)));
  builder.end();

  const Real reciprocal = polynomial(rest.get(), kReciprocal);
  return select(x > 0.5, product.get() / reciprocal, 1.0 / (product.get() * rest.get() * reciprocal));
}

// The power comes in two halves, since the whole of it overflows before the result does.
Real byStirling(Real x) {
  const Real size = select(fabs(x) > kBeyondRange, kBeyondRange, fabs(x));
  const Real halfPower = powr(size, fma(size, 0.5, -0.25));
  const Real others = polynomial(1.0 / size, kStirling) * kRootOfTurn * exp(-size) * halfPower;
  const Real reflected = pi / (others * size * library("sinpi", x)) / halfPower;
  return select(x < 0.0, reflected, others * halfPower);
}

}  // namespace

Real gamma(Real x) {
  ir::Builder& builder = x.builder();
  Mutable result(x);
  builder.beginIf((fabs(x) < kStirlingFrom).value);
  result.set(byRecurrence(x));
  builder.beginElse();
  result.set(byStirling(x));
  builder.end();
  return select((x < 0.0) & (trunc(x) == x), kNan, result.get());
}

}  // namespace wavecc::spirv::opencl
