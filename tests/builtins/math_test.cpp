// OpenCL's functions of floats against the host's long double, within the limits of the OpenCL C specification.
#include <fmt/format.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <numbers>
#include <optional>
#include <span>

#include "expressions.h"
#include "frontend/translate.h"
#include "support/diagnostic.h"

namespace wavecc::test {
namespace {

using Real = long double;
constexpr Real kPi = std::numbers::pi_v<Real>;
constexpr Real kNan = NAN;
constexpr std::optional<Real> kAnything;

constexpr double kExact = 0;
constexpr double kRounded = 0.5;

struct Arguments {
  Real x, y, z;
  int n;
  const NumberType& type;
};

struct Row {
  const char* text;
  double limit;  // In units of the last place.
  std::optional<Real> (*reference)(const Arguments&);
};

Real sinPi(Real x) {
  const Real near = remainderl(x, 2);
  const Real sine = sinl(kPi * (fabsl(near) > 0.5L ? copysignl(1, near) - near : near));
  return sine == 0 ? copysignl(0, x) : sine;
}
Real cosPi(Real x) { return sinPi(0.5L - fabsl(remainderl(x, 2))); }

Real powerOfPositive(Real x, Real y) {
  const bool isUndefined = x < 0 || (y == 0 && (x == 0 || std::isinf(x))) || (x == 1 && std::isinf(y));
  return isUndefined || std::isnan(x) || std::isnan(y) ? kNan : powl(fabsl(x), y);
}

Real root(Real x, int n) {
  if (n == 0 || (x < 0 && n % 2 == 0)) return kNan;
  return copysignl(powl(fabsl(x), 1.0L / n), n % 2 ? x : 1);
}

// Either of two zeros may be the larger.
std::optional<Real> unlessZeros(const Arguments& a, Real result) { return a.x == 0 && a.y == 0 ? kAnything : result; }

Real fraction(const Arguments& a) {
  if (a.x == 0 || std::isinf(a.x)) return copysignl(0, a.x);
  return std::isnan(a.x) ? kNan : fminl(a.x - floorl(a.x), 1 - a.type.lastPlace(0.5));
}

Real next(const Arguments& a) {
  if (!(a.x < a.y || a.x > a.y)) return std::isnan(a.x) ? kNan : a.y;
  const Real towards = nextafterl(a.x, a.y);
  const Real limit = ldexpl(1, a.type.greatestExponent + 1);
  if (std::isinf(a.x)) return copysignl(limit - a.type.lastPlace(limit / 2), a.x);
  return copysignl(a.x + copysignl(a.type.lastPlace(towards), a.y - a.x), towards);
}

// The host's remquo gives too few bits.
Real quotientBits(const Arguments& a) {
  if (std::isnan(remainderl(a.x, a.y)) || std::isinf(a.y)) return 0;
  const Real rest = fmodl(fabsl(a.x), 128 * fabsl(a.y));
  const int bits = int(rintl((rest - remainderl(rest, a.y)) / fabsl(a.y))) % 128;
  return std::signbit(a.x) == std::signbit(a.y) ? bits : -bits;
}

Real exponentOf(Real x) { return std::isfinite(x) && x != 0 ? ilogbl(x) + 1 : 0; }
std::optional<Real> within(Real x, Real low, Real high, Real result) {
  return x > low && x < high ? result : kAnything;
}

// clang-format off
#define ROW(text, limit, ...) \
  Row{text, limit, [](const Arguments& a) -> std::optional<Real> { [[maybe_unused]] const auto& [x, y, z, n, type] = a; return __VA_ARGS__; }}
constexpr Row kRows[] = {
    ROW("x / y",                  2.5,      x / y),
    ROW("1 / x",                  2.5,      1 / x),
    ROW("x / 3",                  2.5,      x / 3),
    ROW("acos(x)",                4,        acosl(x)),
    ROW("acosh(x)",               4,        acoshl(x)),
    ROW("acospi(x)",              5,        acosl(x) / kPi),
    ROW("asin(x)",                4,        asinl(x)),
    ROW("asinh(x)",               4,        asinhl(x)),
    ROW("asinpi(x)",              5,        asinl(x) / kPi),
    ROW("atan(x)",                5,        atanl(x)),
    ROW("atan2(x, y)",            6,        atan2l(x, y)),
    ROW("atanh(x)",               5,        atanhl(x)),
    ROW("atanpi(x)",              5,        atanl(x) / kPi),
    ROW("atan2pi(x, y)",          6,        atan2l(x, y) / kPi),
    ROW("cbrt(x)",                2,        cbrtl(x)),
    ROW("ceil(x)",                kExact,   ceill(x)),
    ROW("copysign(x, y)",         kExact,   copysignl(x, y)),
    ROW("cos(x)",                 4,        cosl(x)),
    ROW("cosh(x)",                4,        coshl(x)),
    ROW("cospi(x)",               4,        cosPi(x)),
    ROW("erfc(x)",                16,       erfcl(x)),
    ROW("erf(x)",                 16,       erfl(x)),
    ROW("exp(x)",                 3,        expl(x)),
    ROW("exp2(x)",                3,        exp2l(x)),
    ROW("exp10(x)",               3,        exp10l(x)),
    ROW("expm1(x)",               3,        expm1l(x)),
    ROW("fabs(x)",                kExact,   fabsl(x)),
    ROW("fdim(x, y)",             kRounded, fdiml(x, y)),
    ROW("floor(x)",               kExact,   floorl(x)),
    ROW("fma(x, y, z)",           kRounded, fmal(x, y, z)),
    ROW("fmax(x, y)",             kExact,   unlessZeros(a, fmaxl(x, y))),
    ROW("fmin(x, y)",             kExact,   unlessZeros(a, fminl(x, y))),
    ROW("fmod(x, y)",             kExact,   fmodl(x, y)),
    ROW("fmod((T)-7.5f, (T)2)",   kExact,   -1.5),
    ROW("fract(x, &w)",           kRounded, fraction(a)),
    ROW("(fract(x, &w), w)",      kExact,   floorl(x)),
    ROW("frexp(x, &e)",           kExact,   ldexpl(x, -int(exponentOf(x)))),
    ROW("(frexp(x, &e), e)",      kExact,   exponentOf(x)),
    ROW("hypot(x, y)",            4,        hypotl(x, y)),
    ROW("ilogb(x)",               kExact,   x == 0 ? INT32_MIN : std::isfinite(x) ? ilogbl(x) : INT32_MAX),
    ROW("ldexp(x, n)",            kRounded, ldexpl(x, n)),
    ROW("lgamma(x)",              16,       x > 3 || fabsl(x) < 0.5 ? lgammal(x) : kAnything),  // OpenCL sets no limit.
    ROW("(lgamma_r(x, &e), e)",   kExact,   x < 0 && x != floorl(x) ? copysignl(1, sinPi(x)) : within(x, 0, 1e30, 1)),
    ROW("log(x)",                 3,        logl(x)),
    ROW("log2(x)",                3,        log2l(x)),
    ROW("log10(x)",               3,        log10l(x)),
    ROW("log1p(x)",               2,        log1pl(x)),
    ROW("logb(x)",                kExact,   logbl(x)),
    ROW("maxmag(x, y)",           kExact,   unlessZeros(a, fabsl(x) > fabsl(y) ? x : fabsl(y) > fabsl(x) ? y : fmaxl(x, y))),
    ROW("minmag(x, y)",           kExact,   unlessZeros(a, fabsl(x) < fabsl(y) ? x : fabsl(y) < fabsl(x) ? y : fminl(x, y))),
    ROW("modf(x, &w)",            kExact,   copysignl(std::isinf(x) ? 0 : x - truncl(x), x)),
    ROW("(modf(x, &w), w)",       kExact,   truncl(x)),
    ROW("nan((U)n)",              kExact,   kNan),
    ROW("nextafter(x, y)",        kExact,   next(a)),
    ROW("pow(x, y)",              16,       powl(x, y)),
    ROW("pow(x, (T)2)",           16,       x * x),
    ROW("pown(x, n)",             16,       powl(x, n)),
    ROW("powr(x, y)",             16,       powerOfPositive(x, y)),
    ROW("remainder(x, y)",        kExact,   remainderl(x, y)),
    ROW("(remquo(x, y, &e), e)",  kExact,   quotientBits(a)),
    ROW("rint(x)",                kExact,   rintl(x)),
    ROW("rootn(x, n)",            16,       root(x, n)),
    ROW("round(x)",               kExact,   roundl(x)),
    ROW("rsqrt(x)",               2,        1 / sqrtl(x)),
    ROW("sin(x)",                 4,        sinl(x)),
    ROW("sincos(x, &w)",          4,        sinl(x)),
    ROW("(sincos(x, &w), w)",     4,        cosl(x)),
    ROW("sinh(x)",                4,        sinhl(x)),
    ROW("sinpi(x)",               4,        sinPi(x)),
    ROW("sqrt(x)",                3,        sqrtl(x)),
    ROW("tan(x)",                 5,        tanl(x)),
    ROW("tanh(x)",                5,        tanhl(x)),
    ROW("tanpi(x)",               6,        sinPi(x) / cosPi(x)),
    ROW("tgamma(x)",              16,       tgammal(x)),
    ROW("trunc(x)",               kExact,   truncl(x)),

    ROW("clamp(x, (T)-1, (T)2)",  kExact,   fminl(fmaxl(x, -1), 2)),
    ROW("degrees(x)",             2,        x * 180 / kPi),
    ROW("radians(x)",             2,        x * kPi / 180),
    ROW("mix((T)1, (T)3, x)",     1,        within(x, 0, 1, 1 + 2 * x)),
    ROW("step(x, y)",             kExact,   y < x ? 0 : 1),
    ROW("smoothstep((T)0, (T)4, x)", 4,     x <= 0 && x != 0 ? 0 : x >= 4 ? 1 : within(x, 1e-9, 4, x * x * (6 - x) / 32)),
    ROW("sign(x)",                kExact,   x == 0 ? x : std::isnan(x) ? 0 : copysignl(1, x)),

    ROW("length((T3)(x, y, z))",  4.25,     sqrtl(x * x + y * y + z * z)),
    ROW("distance((T2)(x, y), (T2)(z, 0))", 6.5, sqrtl((x - z) * (x - z) + y * y)),
    ROW("normalize((T2)(x, y)).y", 4,       std::isnan(x + y) ? kAnything : x == 0 && y == 0 ? y : std::isinf(y) ? copysignl(std::isinf(x) ? sqrtl(0.5) : 1, y) : y / hypotl(x, y)),
    ROW("cross((T3)(x, 0, 2), (T3)(0, y, 0)).z", kRounded, std::isfinite(x + y) ? x * y : kAnything),

    ROW("isfinite(x)",            kExact,   std::isfinite(x)),
    ROW("isnormal(x)",            kExact,   std::isfinite(x) && fabsl(x) >= ldexpl(1, 1 - type.greatestExponent)),
    ROW("signbit(x)",             kExact,   std::signbit(x)),
    ROW("isordered(x, y)",        kExact,   !std::isunordered(x, y)),
    ROW("isunordered(x, y)",      kExact,   std::isunordered(x, y)),
    ROW("islessgreater(x, y)",    kExact,   std::islessgreater(x, y)),
};

// These may flush denormals. OpenCL leaves the precision of the native ones open.
constexpr Row kFloatRows[] = {
    ROW("half_cos(x)",            8192,     cosl(x)),
    ROW("half_divide(x, y)",      8192,     x / y),
    ROW("half_exp(x)",            8192,     within(x, -87, 88, expl(x))),
    ROW("half_exp2(x)",           8192,     within(x, -126, 127, exp2l(x))),
    ROW("half_exp10(x)",          8192,     within(x, -37, 38, exp10l(x))),
    ROW("half_log(x)",            8192,     within(x, 1e-37, INFINITY, logl(x))),
    ROW("half_log2(x)",           8192,     within(x, 1e-37, INFINITY, log2l(x))),
    ROW("half_log10(x)",          8192,     within(x, 1e-37, INFINITY, log10l(x))),
    ROW("half_powr(x, y)",        8192,     x > 1e-37 ? within(powl(x, y), 1e-37, 1e38, powerOfPositive(x, y)) : kAnything),
    ROW("half_recip(x)",          8192,     within(fabsl(x), 1e-37, 1e37, 1 / x)),
    ROW("half_rsqrt(x)",          8192,     within(x, 1e-37, INFINITY, 1 / sqrtl(x))),
    ROW("half_sin(x)",            8192,     sinl(x)),
    ROW("half_sqrt(x)",           8192,     within(x, 1e-37, INFINITY, sqrtl(x))),
    ROW("half_tan(x)",            8192,     tanl(x)),
    ROW("native_cos(x)",          64,       within(x, -1, 1, cosl(x))),
    ROW("native_divide(x, y)",    64,       within(fabsl(y), 1e-37, 1e37, x / y)),
    ROW("native_exp(x)",          64,       within(x, -9, 9, expl(x))),
    ROW("native_exp2(x)",         64,       within(x, -9, 9, exp2l(x))),
    ROW("native_exp10(x)",        64,       within(x, -9, 9, exp10l(x))),
    ROW("native_log(x)",          64,       within(x, 1e-37, INFINITY, logl(x))),
    ROW("native_log2(x)",         64,       within(x, 1e-37, INFINITY, log2l(x))),
    ROW("native_log10(x)",        64,       within(x, 1e-37, INFINITY, log10l(x))),
    ROW("native_powr(x, 1.5f)",   64,       within(x, 1e-3, 1e3, powl(x, 1.5))),
    ROW("native_recip(x)",        64,       within(fabsl(x), 1e-37, 1e37, 1 / x)),
    ROW("native_rsqrt(x)",        64,       within(x, 1e-37, INFINITY, 1 / sqrtl(x))),
    ROW("native_sin(x)",          64,       within(x, 0.1, 3, sinl(x))),
    ROW("native_sqrt(x)",         64,       within(x, 1e-37, INFINITY, sqrtl(x))),
    ROW("native_tan(x)",          64,       within(x, 0.1, 1, tanl(x))),
    ROW("fast_length((T2)(x, y))", 8192,    within(hypotl(x, y), 1e-18, 1e18, hypotl(x, y))),
    ROW("fast_distance(x, y)",    8192,     within(fabsl(x - y), 1e-18, 1e18, fabsl(x - y))),
    ROW("fast_normalize((T2)(x, y)).x", 8192, within(hypotl(x, y), 1e-18, 1e18, x / hypotl(x, y))),
};

// Away from zeros of the functions, an absolute error of 2^-11 is within the limit.
constexpr Row kOrdinaryRows[] = {
    ROW("x / y",                  2.5,      x > 1e-9 && x < 1e9 ? within(y, 1e-9, 1e9, x / y) : kAnything),
    ROW("sin(x)",                 8192,     within(x, 0.6, 2.5, sinl(x))),
    ROW("cos(x)",                 8192,     within(x, -1, 1, cosl(x))),
    ROW("tan(x)",                 8192,     within(x, 0.6, 1, tanl(x))),
    ROW("asin(x)",                4,        within(x, 1e-9, 1, asinl(x))),
    ROW("sinh(x)",                4,        within(x, 1e-9, 80, sinhl(x))),
    ROW("exp(x)",                 3,        within(x, -80, 80, expl(x))),
    ROW("exp2(x)",                3,        within(x, -80, 80, exp2l(x))),
    ROW("log(x)",                 3,        within(x, 1e-37, 1e38, logl(x))),
    ROW("sqrt(x)",                3,        within(x, 1e-37, 1e38, sqrtl(x))),
    ROW("pow(x, 2.4f)",           16,       within(x, 1e-9, 1e9, powl(x, 2.4F))),
};

constexpr Row kRoundedRows[] = {
    ROW("x / y",                  kRounded, x / y),
    ROW("x / 3",                  kRounded, x / 3),
    ROW("x / (T)(2 - 0x1p-52)",   kRounded, x / (type.precision > 52 ? 2 - 0x1p-52 : 2)),
    ROW("sqrt(x)",                kRounded, sqrtl(x)),
};
#undef ROW
// clang-format on

// An infinity counts as the power of two that follows the largest number.
double errorOf(const NumberType& type, Real actual, Real expected) {
  if (actual == expected) return std::signbit(actual) == std::signbit(expected) ? 0 : INFINITY;
  if (std::isnan(actual) || std::isnan(expected)) return std::isnan(actual) == std::isnan(expected) ? 0 : INFINITY;
  const Real limit = ldexpl(1, type.greatestExponent + 1);
  const Real bounded = std::clamp(expected, -limit, limit);
  return double(fabsl(std::clamp(actual, -limit, limit) - bounded) / type.lastPlace(bounded));
}

void check(const NumberType& type, std::span<const Row> rows, const Build& build) {
  std::vector<Expression> expressions;
  for (const Row& row : rows) expressions.push_back({row.text, type, kDouble});
  const std::vector<std::vector<uint64_t>> results = evaluate(expressions, build);
  const std::vector<Operands> samples = sampleOperands(type);
  for (size_t index = 0; index < rows.size(); ++index) {
    double worst = -1;
    std::string report;
    for (size_t i = 0; i < samples.size(); ++i) {
      const auto [x, y, z, n] = samples[i];
      const Arguments a = {type.valueOf(x), type.valueOf(y), type.valueOf(z), int(n), type};
      const std::optional<Real> expected = rows[index].reference(a);
      const Real actual = kDouble.valueOf(results[index][i]);
      if (!expected || errorOf(type, actual, *expected) <= worst) continue;
      worst = errorOf(type, actual, *expected);
      report = fmt::format("{} {} of {}, {}, {}, {} is {}, not {}", type.name, rows[index].text, double(a.x),
                           double(a.y), double(a.z), a.n, double(actual), *expected);
    }
    EXPECT_GE(worst, 0) << rows[index].text << " met no sample in its domain";
    EXPECT_LE(worst, rows[index].limit) << report;
    testing::Test::RecordProperty(fmt::format("{} {}", type.name, rows[index].text), std::to_string(worst));
  }
}

TEST(Maths, HalvesAreWithinOpenClsLimits) {
  std::vector<Row> rows(std::begin(kRows), std::end(kRows));
  for (Row& row : rows) row.limit = std::min(row.limit, 1.0);  // No function of halves has a tighter one.
  check(kHalf, rows, {harness::modeInTurn(3, 32)});
}

TEST(Maths, FloatsAreWithinOpenClsLimits) { check(kFloat, kRows, {harness::modeInTurn(4, 64)}); }
TEST(Maths, DoublesAreWithinOpenClsLimits) { check(kDouble, kRows, {harness::modeInTurn(5, 32)}); }
TEST(Maths, TheQuickFunctionsOfFloatsAreNearEnough) { check(kFloat, kFloatRows, {harness::modeInTurn(6, 64)}); }

TEST(Maths, TheOtherToolchainAndNarrowPointersGiveTheSamePrecision) {
  check(kFloat, kRows, {.mode = harness::modeInTurn(7, 32), .toolchain = harness::Toolchain{15, 0, 32}});
}

TEST(Maths, RelaxedAndFlushingProgramsKeepOrdinaryResults) {
  check(kFloat, kOrdinaryRows, {.options = "-cl-fast-relaxed-math"});
  check(kFloat, kOrdinaryRows, {.options = "-cl-denorms-are-zero"});
}

TEST(Maths, CorrectlyRoundedFloatsAreRefused) {
  EXPECT_THROW(Program("", {.options = "-cl-fp32-correctly-rounded-divide-sqrt"}), Error);
}

// OpenCL C has no way to ask for these two.
TEST(Maths, CoreRemaindersAreExact) {
  const std::vector<uint32_t> module = frontend::assembleSpirv(R"(
    OpCapability Kernel
    OpCapability Addresses
    OpMemoryModel Physical64 OpenCL
    OpEntryPoint Kernel %k "k"
    %void = OpTypeVoid
    %float = OpTypeFloat 32
    %pointer = OpTypePointer CrossWorkgroup %float
    %signature = OpTypeFunction %void %pointer %pointer
    %k = OpFunction %void None %signature
    %a = OpFunctionParameter %pointer
    %b = OpFunctionParameter %pointer
    %entry = OpLabel
    %x = OpLoad %float %a
    %y = OpLoad %float %b
    %remainder = OpFRem %float %x %y
    %modulus = OpFMod %float %x %y
    OpStore %a %remainder
    OpStore %b %modulus
    OpReturn
    OpFunctionEnd)");
  harness::LoadedKernels kernels({.modules = {module}});
  const uint64_t both = kernels.upload(std::vector{-1e30F, 7.25F});
  kernels.run("k", {.arguments = {kernels.pointer(both), kernels.pointer(both + 4)}});
  const float remainder = std::fmod(-1e30F, 7.25F);
  EXPECT_EQ(kernels.download<float>(both, 2), (std::vector{remainder, remainder + 7.25F}));
}

TEST(Maths, HalvesAndDoublesDivideAndTakeRootsWithOneRounding) {
  check(kHalf, kRoundedRows, {harness::modeInTurn(8, 32)});
  check(kDouble, kRoundedRows, {harness::modeInTurn(9, 64)});
}

}  // namespace
}  // namespace wavecc::test
