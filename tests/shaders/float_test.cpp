// Float arithmetic and GLSL.std.450, to Vulkan's precision on ordinary operands and exactly on extreme ones.
#include <gtest/gtest.h>

#include <cmath>
#include <numbers>

#include "shaders/support/interval.h"
#include "shaders/support/table.h"

namespace wavecc::shaders {
namespace {

struct Bounded {
  const char* glsl;
  Interval (*host)(Interval, Interval, Interval);
};

#define BOUNDED(glsl, host)                                                                                       \
  Bounded {                                                                                                       \
    glsl, []([[maybe_unused]] Interval a, [[maybe_unused]] Interval b, [[maybe_unused]] Interval c) -> Interval { \
      return host;                                                                                                \
    }                                                                                                             \
  }
#define SAME(formula) BOUNDED(#formula, formula)

Interval abs(Interval a) { return max(max(a, -a), 0); }
Interval floor(Interval a) { return rising(std::floor, a); }
Interval trunc(Interval a) { return rising(std::trunc, a); }
Interval sign(Interval a) {
  return rising([](Real x) -> Real { return (x > 0) - (x < 0); }, a);
}
Interval nearest(Real constant, Interval like) { return rounded(constant, constant, like.width); }
Interval sinh(Interval a) { return (exp(a) - exp(-a)) * 0.5; }
Interval cosh(Interval a) { return (exp(a) + exp(-a)) * 0.5; }
Interval sum(Interval a, Interval b, Interval c) { return either(either(a + b + c, a + c + b), b + c + a); }
Interval onlyIf(bool condition, Interval a) { return condition ? a : Interval::undefined(); }
Interval ifNegative(Interval test, Interval negative, Interval other) {
  return onlyIf(test.isDefined(), test.high < 0 ? negative : test.low >= 0 ? other : either(negative, other));
}
Interval smooth(Interval t) { return either(t * t * (3 - 2 * t), t * (t * (3 - 2 * t))); }

// The y of refract((a, b), (0, 1), c).
Interval refracted(Interval b, Interval c) {
  const Interval k = 1 - either(c * c * (1 - b * b), c * (c * (1 - b * b)));
  return k.high < 0 ? 0 * b : c * b - (c * b + sqrt(k));
}

const Bounded kEveryWidth[] = {
    SAME(a + b),
    SAME(a - b),
    SAME(a* b),
    SAME(a / b),
    SAME(-a),
    SAME(a* b + c),
    SAME(c - abs(a) * -b),
    SAME(min(a, b)),
    SAME(max(a, b)),
    SAME(min(min(a, b), c)),
    SAME(max(-a, max(abs(b), c))),
    SAME(abs(a)),
    SAME(sign(a)),
    SAME(floor(a)),
    SAME(trunc(a)),
    SAME(sqrt(a)),
    SAME(inversesqrt(a)),
    BOUNDED("T(1) / a", 1 / a),
    BOUNDED("a / T(3)", a / 3),
    BOUNDED("(a + b) * T(2)", (a + b) * 2),
    BOUNDED("ceil(a)", rising(std::ceil, a)),
    BOUNDED("roundEven(a)", rising(std::rint, a)),
    BOUNDED("round(a)", either(rising(std::rint, a), rising(std::round, a))),
    BOUNDED("fract(a)", a - floor(a)),
    BOUNDED("mod(a, b)", a - b * floor(a / b)),
    BOUNDED("remainder(a, b)", a - b * trunc(a / b)),
    BOUNDED("fractionOf(a)", a - trunc(a)),
    BOUNDED("wholeOf(a)", trunc(a)),
    BOUNDED("split(a).fraction", a - trunc(a)),
    BOUNDED("split(a).whole", trunc(a)),
    BOUNDED("fma(a, b, c)", a* b + c),
    BOUNDED("clamp(a, T(0), T(1))", min(max(a, 0), 1)),
    BOUNDED("clamp(a * b, T(0), T(1))", min(max(a* b, 0), 1)),
    BOUNDED("clamp(a, b, c)", onlyIf(b.high <= c.low, min(max(a, b), c))),
    BOUNDED("mix(a, b, c)", either(a * (1 - c) + b * c, a + c * (b - a))),
    BOUNDED("mix(a, b, T(a < c))", ifNegative(a - c, b, a)),
    BOUNDED("mix(a, b, step(c, a))", ifNegative(a - c, a, b)),
    BOUNDED("clamp(a, T(-3), T(0.5))", min(max(a, -3), 0.5)),
    BOUNDED("min(max(a, T(2)), T(-1))", min(max(a, 2), -1)),
    SAME(max(min(a, -b), c)),
    BOUNDED("step(a, b)", ifNegative(b - a, nearest(0, a), nearest(1, a))),
    BOUNDED("smoothstep(a, b, c)", onlyIf(a.high < b.low, smooth(min(max((c - a) / (b - a), 0), 1)))),
    BOUNDED("ldexp(a, 3)", a * 8),
    BOUNDED("rejoined(a)", a),
    BOUNDED("dot(T2(a, b), T2(a, c))", a* a + b * c),
    BOUNDED("dot(T3(a, b, c), T3(b, c, a))", sum(a* b, b* c, c* a)),
    BOUNDED("(T3(a, b, c) * b * c).x", either(a * b * c, a*(b* c))),
    BOUNDED("(T3(a, b, c) * b * c).y", either(b * b * c, b*(b* c))),
    BOUNDED("length(a)", either(abs(a), sqrt(a* a))),
    BOUNDED("length(T3(a, b, c))", sqrt(sum(a* a, b* b, c* c))),
    BOUNDED("distance(T2(a, b), T2(c, a))", sqrt((a - c) * (a - c) + (b - a) * (b - a))),
    BOUNDED("normalize(T2(a, b)).y", either(b* inversesqrt(a* a + b * b), b / sqrt(a * a + b * b))),
    BOUNDED("cross(T3(a, b, c), T3(c, a, b)).x", b* b - a * c),
    BOUNDED("cross(T3(a, b, c), T3(c, a, b)).y", c* c - a * b),
    BOUNDED("cross(T3(a, b, c), T3(c, a, b)).z", a* a - b * c),
    BOUNDED("faceforward(T2(a, b), T2(b, c), T2(c, a)).x", ifNegative(b* c + c * a, a, -a)),
    BOUNDED("reflect(T2(a, b), T2(b, c)).y", b - 2 * (a * b + b * c) * c),
    BOUNDED("refract(T2(a, b), T2(0, 1), c).y", refracted(b, c)),
};

// SPIR-V has none of these for doubles.
const Bounded kTranscendental[] = {
    SAME(exp(a)),
    SAME(exp2(a)),
    SAME(log(a)),
    SAME(log2(a)),
    SAME(sin(a)),
    SAME(cos(a)),
    SAME(atan(a, b)),
    SAME(sinh(a)),
    SAME(cosh(a)),
    BOUNDED("pow(a, b)", exp2(b* log2(a))),
    BOUNDED("pow(a, T(2))", exp2(2 * log2(a))),
    BOUNDED("pow(a, T(3))", exp2(3 * log2(a))),
    BOUNDED("pow(a, T(8))", exp2(8 * log2(a))),
    BOUNDED("pow(T(2), a)", exp2(a* log2(nearest(2, a)))),
    BOUNDED("radians(a)", a* nearest(std::numbers::pi_v<Real> / 180, a)),
    BOUNDED("degrees(a)", a* nearest(180 / std::numbers::pi_v<Real>, a)),
    BOUNDED("tan(a)", sin(a) / cos(a)),
    BOUNDED("atan(a)", atan(a, 1)),
    BOUNDED("asin(a)", atan(a, sqrt(1 - a * a))),
    BOUNDED("acos(a)", atan(sqrt(1 - a * a), a)),
    BOUNDED("tanh(a)", sinh(a) / cosh(a)),
    BOUNDED("asinh(a)", log(a + sqrt(a * a + 1))),
    BOUNDED("acosh(a)", log(a + sqrt(a * a - 1))),
    BOUNDED("atanh(a)", log((1 + a) / (1 - a)) * 0.5),
};

constexpr const char* kDeclarations = R"(
  spirv_instruction(id = 140) T remainder(T a, T b);
  spirv_instruction(set = "GLSL.std.450", id = 79) T numberMin(T a, T b);
  spirv_instruction(set = "GLSL.std.450", id = 80) T numberMax(T a, T b);
  spirv_instruction(set = "GLSL.std.450", id = 81) T numberClamp(T a, T b, T c);
  spirv_instruction(id = 181) bool unorderedEqual(T a, T b);
  spirv_instruction(id = 182) bool orderedNotEqual(T a, T b);
  spirv_instruction(id = 185) bool unorderedLess(T a, T b);
  spirv_instruction(id = 187) bool unorderedGreater(T a, T b);
  spirv_instruction(id = 189) bool unorderedLessEqual(T a, T b);
  spirv_instruction(id = 191) bool unorderedGreaterEqual(T a, T b);
  T fractionOf(T a) { T whole; return modf(a, whole); }
  T wholeOf(T a) { T whole; modf(a, whole); return whole; }
  struct Parts { T fraction; T whole; };
  spirv_instruction(set = "GLSL.std.450", id = 36) Parts split(T a);
  spirv_instruction(set = "GLSL.std.450", id = 51) T frexpThroughPointer(T a, spirv_by_reference int exponent);
  T significandOf(T a) { int exponent; return frexp(a, exponent); }
  T rejoined(T a) { int exponent; T significand = frexpThroughPointer(a, exponent); return ldexp(significand * T(2), exponent - 1); }
  int exponentOf(T a) { int exponent; frexp(a, exponent); return exponent; }
  T unfused(T a, T b, T c) { precise T sum = a * b + c; return sum; }
)";

void expectBounds(Scalar type, std::span<const Bounded> rows) {
  std::vector<Formula> formulas;
  for (const Bounded& row : rows) {
    formulas.push_back({row.glsl, [=](const Operands& bits) {
                          const auto operand = [&](size_t i) {
                            return rounded(type.decode(bits[i]), type.decode(bits[i]), type.width);
                          };
                          return row.host(operand(0), operand(1), operand(2)).expected();
                        }});
  }
  expectFormulas(type, ordinarySamples(type), formulas, kDeclarations);
}

TEST(Floats, ArithmeticMeetsVulkansPrecision) {
  for (const Scalar type : kFloatTypes) expectBounds(type, kEveryWidth);
}

TEST(Floats, TranscendentalsMeetVulkansPrecision) {
  for (const Scalar type : {kHalf, kFloat}) expectBounds(type, kTranscendental);
}

struct Exact {
  const char* glsl;
  Expected (*host)(Scalar, Real, Real, Real);
};

#define EXACT(glsl, host)                                                                                          \
  Exact {                                                                                                          \
    glsl, []([[maybe_unused]] Scalar type, Real a, [[maybe_unused]] Real b, [[maybe_unused]] Real c) -> Expected { \
      return host;                                                                                                 \
    }                                                                                                              \
  }

Expected truth(bool value) { return Expected::exactly(value); }

Real roundTo(Scalar type, Real value) { return type.decode(type.encode(value)); }

// Rounded to nearest even. A denormal may be flushed.
Expected number(Scalar type, Real value) {
  const Real result = roundTo(type, value);
  const Interval allowed = rounded(result, result, type.width);
  return allowed.isDefined() ? allowed.expected() : Expected::between(type, result, result);
}

// Sums and products of narrower types are exact in a Real. Those of doubles must not be rounded twice.
Real add(Scalar type, Real a, Real b) { return type.width == 64 ? double(a) + double(b) : roundTo(type, a + b); }
Real multiply(Scalar type, Real a, Real b) { return type.width == 64 ? double(a) * double(b) : roundTo(type, a * b); }

Expected unfused(Scalar type, Real a, Real b, Real c) {
  const Real product = multiply(type, a, b);
  const Interval allowed = rounded(product, product, type.width);
  return allowed.low < allowed.high ? Expected::anything() : number(type, add(type, product, c));
}

int exponentOf(Real a) { return a == 0 ? 0 : std::ilogb(a) + 1; }

// Vulkan lets a compiler assume that infinities and NaNs do not occur. Programs rely on these results all the same.
const Exact kExtremes[] = {
    EXACT("isnan(a)", truth(std::isnan(a))),
    EXACT("isinf(a)", truth(std::isinf(a))),
    EXACT("a == b", truth(a == b)),
    EXACT("a != b", truth(a != b)),
    EXACT("a < b", truth(a < b)),
    EXACT("a <= b", truth(a <= b)),
    EXACT("a > b", truth(a > b)),
    EXACT("a >= b", truth(a >= b)),
    EXACT("unorderedEqual(a, b)", truth(!std::islessgreater(a, b))),
    EXACT("orderedNotEqual(a, b)", truth(std::islessgreater(a, b))),
    EXACT("unorderedLess(a, b)", truth(!(a >= b))),
    EXACT("unorderedGreater(a, b)", truth(!(a <= b))),
    EXACT("unorderedLessEqual(a, b)", truth(!(a > b))),
    EXACT("unorderedGreaterEqual(a, b)", truth(!(a < b))),
    EXACT("numberMin(a, b)", number(type, std::fmin(a, b))),
    EXACT("numberMax(a, b)", number(type, std::fmax(a, b))),
    EXACT("numberClamp(a, T(-1), T(2))", number(type, std::fmin(std::fmax(a, -1), 2))),
    EXACT("a + b", number(type, add(type, a, b))),
    EXACT("a * c", number(type, multiply(type, a, c))),
    EXACT("unfused(a, b, c)", unfused(type, a, b, c)),
    EXACT("abs(a)", number(type, std::abs(a))),
    EXACT("floor(a)", number(type, std::floor(a))),
    EXACT("ceil(a)", number(type, std::ceil(a))),
    EXACT("trunc(a)", number(type, std::trunc(a))),
    EXACT("roundEven(a)", number(type, std::rint(a))),
    EXACT("significandOf(a)", std::isfinite(a) ? number(type, std::ldexp(a, -exponentOf(a))) : Expected::anything()),
    EXACT("exponentOf(a)", std::isfinite(a) ? Expected::exactly(exponentOf(a)) : Expected::anything()),
    EXACT("ldexp(a, exponentOf(b) / 2)",
          std::isfinite(b) && std::isfinite(roundTo(type, std::ldexp(a, exponentOf(b) / 2)))
              ? number(type, std::ldexp(a, exponentOf(b) / 2))
              : Expected::anything()),
};

TEST(Floats, ExtremeOperandsGiveIeeeResults) {
  for (const Scalar type : kFloatTypes) {
    std::vector<Formula> formulas;
    for (const Exact& row : kExtremes) {
      formulas.push_back({row.glsl, [=](const Operands& bits) {
                            return row.host(type, type.decode(bits[0]), type.decode(bits[1]), type.decode(bits[2]));
                          }});
    }
    expectFormulas(type, extremeSamples(type), formulas, kDeclarations);
  }
}

TEST(Floats, LimitsThatNeuralNetworksRelyOnHold) {
  Shader(R"(void main() {
    float huge = float(inputs[id] | 1024u), infinity = uintBitsToFloat(0x7f800000u + inputs[id] / 0xffffffffu);
    put(tanh(huge)), put(tanh(-huge)), put(exp(-infinity)), put(exp(-huge)), put(1.0 / (1.0 + exp(huge)));
    put(max(-infinity, huge) == huge), put(sqrt(infinity));
    put(float(uint16BitsToFloat16(uint16_t(id))));
  })")
      .expect([](Lane& lane) {
        lane.put(Expected::between(kFloat, 0.999999, 1.000001));
        lane.put(Expected::between(kFloat, -1.000001, -0.999999));
        for (int zeros = 0; zeros < 3; ++zeros) lane.put(0.0F);
        lane.put(true);
        lane.put(HUGE_VALF);
        lane.put(kFloat, kHalf.decode(lane.id));
      });
}

}  // namespace
}  // namespace wavecc::shaders
