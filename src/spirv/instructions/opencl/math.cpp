// OpenCL's mathematical and common functions: which formula stands for each, and at what width it works.
#include <numbers>

#include "spirv/instructions/opencl/formulas.h"
#include "spirv/instructions/opencl/opencl.h"
#include "spirv/kernel/memory/access.h"

namespace wavecc::spirv::opencl {
namespace {

using enum OpenCLLIB::Entrypoints;
using ir::Op;
using std::numbers::ln10;
using std::numbers::ln2;
using std::numbers::log2e;
using std::numbers::pi;

enum class Shape : uint8_t {
  Unary,
  Binary,
  Ternary,
  WithInteger,  // The second argument is an int.
  FromInteger,  // The argument is an integer as wide as the result.
  ToInteger,
  StoresFloat,  // A pointer follows the argument.
  StoresInteger,
  BinaryStoresInteger,
};
using enum Shape;

enum class Width : uint8_t {
  Own,
  Widened,  // A half is worked on as a float.
  Single,   // So is a double.
  Double,   // Where libclc misses the limit for floats.
};
using enum Width;

struct Arguments {
  Real x, y, z;
  Bits n;
};

struct Row {
  Function function;
  Shape shape;
  Width width;
  Results (*formula)(const Arguments&);
};

Results resultsOf(Term only) { return {Real(only)}; }
Results resultsOf(Results both) { return both; }

Real nativeExp(Real x, double log2OfBase) { return apply(Op::FExp2, x * log2OfBase); }
Real nativeLog(Real x, double logOfTwo) { return apply(Op::FLog2, x) * logOfTwo; }

// clang-format off
#define ROW(function, shape, width, formula) \
  Row{function, shape, width, [](const Arguments& all) { const auto& [x, y, z, n] = all; return resultsOf(formula); }}
constexpr Row kRows[] = {
    ROW(Acos,          Unary,               Widened, library("acos", x)),
    ROW(Acosh,         Unary,               Widened, library("acosh", x)),
    ROW(Acospi,        Unary,               Widened, library("acospi", x)),
    ROW(Asin,          Unary,               Widened, library("asin", x)),
    ROW(Asinh,         Unary,               Widened, library("asinh", x)),
    ROW(Asinpi,        Unary,               Widened, library("asinpi", x)),
    ROW(Atan,          Unary,               Widened, oddLibrary("atan", x)),
    ROW(Atan2,         Binary,              Widened, library("atan2", x, y)),
    ROW(Atanh,         Unary,               Widened, library("atanh", x)),
    ROW(Atanpi,        Unary,               Widened, oddLibrary("atanpi", x)),
    ROW(Atan2pi,       Binary,              Widened, library("atan2pi", x, y)),
    ROW(Cbrt,          Unary,               Widened, cbrt(x)),
    ROW(Ceil,          Unary,               Own,     apply(Op::FCeil, x)),
    ROW(Copysign,      Binary,              Own,     copySign(x, y)),
    ROW(Cos,           Unary,               Widened, cos(x)),
    ROW(Cosh,          Unary,               Widened, library("cosh", x)),
    ROW(Cospi,         Unary,               Widened, cosPi(x)),
    ROW(Erfc,          Unary,               Double,  library("erfc", x)),
    ROW(Erf,           Unary,               Widened, oddLibrary("erf", x)),
    ROW(Exp,           Unary,               Widened, exp(x)),
    ROW(Exp2,          Unary,               Widened, exp2(x)),
    ROW(Exp10,         Unary,               Widened, exp10(x)),
    ROW(Expm1,         Unary,               Widened, oddLibrary("expm1", x)),
    ROW(Fabs,          Unary,               Own,     fabs(x)),
    ROW(Fdim,          Binary,              Own,     positiveDifference(x, y)),
    ROW(Floor,         Unary,               Own,     apply(Op::FFloor, x)),
    ROW(Fma,           Ternary,             Own,     fma(x, y, z)),
    ROW(Fmax,          Binary,              Own,     apply(Op::FMax, x, y)),
    ROW(Fmin,          Binary,              Own,     apply(Op::FMin, x, y)),
    ROW(Fmod,          Binary,              Widened, fmod(x, y)),
    ROW(Fract,         StoresFloat,         Own,     fract(x)),
    ROW(Frexp,         StoresInteger,       Own,     (Results{mantissa(x), exponent(x)})),
    ROW(Hypot,         Binary,              Widened, hypot(x, y)),
    ROW(Ilogb,         ToInteger,           Own,     ilogb(x)),
    ROW(Ldexp,         WithInteger,         Own,     ldexp(x, n)),
    ROW(Lgamma,        Unary,               Widened, logGamma(x).first),
    ROW(Lgamma_r,      StoresInteger,       Widened, logGamma(x)),
    ROW(Log,           Unary,               Widened, log(x)),
    ROW(Log2,          Unary,               Widened, log2(x)),
    ROW(Log10,         Unary,               Widened, log10(x)),
    ROW(Log1p,         Unary,               Widened, library("log1p", x)),
    ROW(Logb,          Unary,               Own,     logb(x)),
    ROW(Mad,           Ternary,             Own,     fma(x, y, z)),
    ROW(Maxmag,        Binary,              Own,     largerMagnitude(x, y)),
    ROW(Minmag,        Binary,              Own,     smallerMagnitude(x, y)),
    ROW(Modf,          StoresFloat,         Own,     modf(x)),
    ROW(Nan,           FromInteger,         Own,     quietNan(n)),
    ROW(Nextafter,     Binary,              Own,     nextAfter(x, y)),
    ROW(Pow,           Binary,              Widened, pow(x, y)),
    ROW(Pown,          WithInteger,         Widened, pown(x, n)),
    ROW(Powr,          Binary,              Widened, powr(x, y)),
    ROW(Remainder,     Binary,              Widened, remquo(x, y).first),
    ROW(Remquo,        BinaryStoresInteger, Widened, remquo(x, y)),
    ROW(Rint,          Unary,               Own,     rint(x)),
    ROW(Rootn,         WithInteger,         Widened, rootn(x, n)),
    ROW(Round,         Unary,               Own,     round(x)),
    ROW(Rsqrt,         Unary,               Widened, rsqrt(x)),
    ROW(Sin,           Unary,               Widened, sin(x)),
    ROW(Sincos,        StoresFloat,         Widened, sinCos(x)),
    ROW(Sinh,          Unary,               Widened, library("sinh", x)),
    ROW(Sinpi,         Unary,               Widened, sinPi(x)),
    ROW(Sqrt,          Unary,               Widened, sqrt(x)),
    ROW(Tan,           Unary,               Widened, tan(x)),
    ROW(Tanh,          Unary,               Widened, library("tanh", x)),
    ROW(Tanpi,         Unary,               Widened, tanPi(x)),
    ROW(Tgamma,        Unary,               Double,  gamma(x)),
    ROW(Trunc,         Unary,               Own,     trunc(x)),

    ROW(Half_cos,      Unary,               Single,  cos(x)),
    ROW(Half_divide,   Binary,              Single,  x / y),
    ROW(Half_exp,      Unary,               Single,  nativeExp(x, log2e)),
    ROW(Half_exp2,     Unary,               Single,  apply(Op::FExp2, x)),
    ROW(Half_exp10,    Unary,               Single,  nativeExp(x, ln10 * log2e)),
    ROW(Half_log,      Unary,               Single,  nativeLog(x, ln2)),
    ROW(Half_log2,     Unary,               Single,  apply(Op::FLog2, x)),
    ROW(Half_log10,    Unary,               Single,  nativeLog(x, ln2 / ln10)),
    ROW(Half_powr,     Binary,              Single,  apply(Op::FExp2, apply(Op::FLog2, x) * y)),
    ROW(Half_recip,    Unary,               Single,  apply(Op::FRcp, x)),
    ROW(Half_rsqrt,    Unary,               Single,  apply(Op::FRsq, x)),
    ROW(Half_sin,      Unary,               Single,  sin(x)),
    ROW(Half_sqrt,     Unary,               Single,  apply(Op::FSqrt, x)),
    ROW(Half_tan,      Unary,               Single,  tan(x)),

    ROW(Native_cos,    Unary,               Single,  nativeCos(x)),
    ROW(Native_divide, Binary,              Single,  x * apply(Op::FRcp, y)),
    ROW(Native_exp,    Unary,               Single,  nativeExp(x, log2e)),
    ROW(Native_exp2,   Unary,               Single,  apply(Op::FExp2, x)),
    ROW(Native_exp10,  Unary,               Single,  nativeExp(x, ln10 * log2e)),
    ROW(Native_log,    Unary,               Single,  nativeLog(x, ln2)),
    ROW(Native_log2,   Unary,               Single,  apply(Op::FLog2, x)),
    ROW(Native_log10,  Unary,               Single,  nativeLog(x, ln2 / ln10)),
    ROW(Native_powr,   Binary,              Single,  apply(Op::FExp2, apply(Op::FLog2, x) * y)),
    ROW(Native_recip,  Unary,               Single,  apply(Op::FRcp, x)),
    ROW(Native_rsqrt,  Unary,               Single,  apply(Op::FRsq, x)),
    ROW(Native_sin,    Unary,               Single,  nativeSin(x)),
    ROW(Native_sqrt,   Unary,               Single,  apply(Op::FSqrt, x)),
    ROW(Native_tan,    Unary,               Single,  nativeTan(x)),

    ROW(FClamp,        Ternary,             Own,     apply(Op::FMin, apply(Op::FMax, x, y), z)),
    ROW(Degrees,       Unary,               Widened, x * (180 / pi)),
    ROW(FMax_common,   Binary,              Own,     apply(Op::FMax, x, y)),
    ROW(FMin_common,   Binary,              Own,     apply(Op::FMin, x, y)),
    ROW(Mix,           Ternary,             Own,     fma(y - x, z, x)),
    ROW(Radians,       Unary,               Widened, x * (pi / 180)),
    ROW(Step,          Binary,              Own,     select(y < x, 0.0, x.like(1))),
    ROW(Smoothstep,    Ternary,             Widened, smoothStep(x, y, z)),
    ROW(Sign,          Unary,               Own,     sign(x)),
};
#undef ROW
// clang-format on

static_assert([] {
  for (unsigned i = 0; i <= Sign; ++i)
    if (unsigned(kRows[i].function) != i) return false;
  return true;
}());

ir::Type workingType(Width width, ir::Type given) {
  if (width == Own) return given;
  return width == Double || (width == Widened && given == ir::Type::B64) ? ir::Type::B64 : ir::Type::B32;
}

uint32_t floatArgumentsOf(Shape shape) {
  if (shape == Binary || shape == BinaryStoresInteger) return 2;
  return shape == Ternary ? 3 : shape == FromInteger ? 0 : 1;
}

}  // namespace

void readMath(const Site& site) {
  const auto& [context, in] = site;
  const Row& row = kRows[functionOf(in)];
  const Type& type = row.shape == ToInteger ? context.resultType(in, Category::Integer, 0, 32)
                                            : context.resultType(in, Category::Float);
  const Type& floats = row.shape == ToInteger ? *context.numbers(in, kFirstArgument, Category::Float).type : type;
  const ir::Type working = workingType(row.width, floats.scalar);

  const uint32_t count = floatArgumentsOf(row.shape);
  const bool takesInteger = row.shape == WithInteger || row.shape == FromInteger;
  std::array<Operand, 3> operands;
  for (uint32_t i = 0; i < count; ++i) operands[i] = {site, i, Category::Float, type.scalarCount, floats.width()};
  if (takesInteger) operands[count] = {site, count, Category::Integer, type.scalarCount, count ? 32 : type.width()};
  const Pointer* pointer = row.shape >= StoresFloat ? &context.pointer(in, kFirstArgument + count) : nullptr;

  context.define(in, type, [&](uint32_t component) {
    const auto real = [&](uint32_t i) { return i < count ? convert(Real(operands[i][component]), working) : Real(); };
    auto [first, second] =
        row.formula({real(0), real(1), real(2), takesInteger ? Bits(operands[count][component]) : Bits()});
    if (row.shape == StoresFloat) second = convert(Real(second), type.scalar);
    if (pointer) storeScalarAt(context, in, *pointer, component * second.width() / 8, second.value);
    return convert(first, type.scalar).value;
  });
}

}  // namespace wavecc::spirv::opencl
