// Transcendental functions, exponents, the steps of a division, and cube-map coordinates.
#include <cmath>
#include <numbers>

#include "emulator/vector/lane_function.h"

namespace wavecc::emulator {
namespace {

using enum isa::Opcode;
using target::Erratum;

// The first 1,201 bits after the point.
constexpr u64 kTwoOverPi[] = {0xa2f9836e4e441529, 0xfc2757d1f534ddc0, 0xdb6295993c439041, 0xfe5163abdebbc561,
                              0xb7246e3a424dd2e0, 0x06492eea09d1921c, 0xfe1deb1cb129a73e, 0xe88235f52ebb4484,
                              0xe99c7026b45f7e41, 0x3991d639835339f4, 0x9c845f8bbdf9283b, 0x1ff897ffde05980f,
                              0xef2f118b5a0a6d1f, 0x6d367ecf27cb09b7, 0x4f463f669e5fea2d, 0x7527bac7ebe5f17b,
                              0x3d0739f78a5292ea, 0x6bfb5fb11f8d5d08, 0x56033046fc7b0000};

template <typename Float>
constexpr Float kInfinity = std::numeric_limits<Float>::infinity();

template <typename Float>
constexpr Float kInvalid = -std::numeric_limits<Float>::quiet_NaN();

// The hardware's 64-bit estimates are good to about single precision. Exact ones would hide a missing refinement.
double estimate(double exact) { return std::isnormal(exact) ? floatOf(bitsOf(exact) & ~lowBits(27)) : exact; }

// Folding into the first quarter turn makes the zeros exact.
float sineOfTurns(double turns) {
  double near = std::remainder(turns, 1.0);
  if (std::abs(near) > 0.25) near = std::copysign(0.5, near) - near;
  return float(std::sin(2 * std::numbers::pi * near));
}

float cosineOfTurns(double turns) { return sineOfTurns(0.25 - std::abs(std::remainder(turns, 1.0))); }

// Past 256 turns, the older chips give the result for zero.
float withinDomain(float turns, Context context) {
  return context.chip->has(Erratum::LimitedSineDomain) && std::abs(turns) > 256 && std::isfinite(turns) ? 0 : turns;
}

// 53 bits of 2/pi, from where they begin to matter to the fraction of angle * 2/pi.
double twoOverPiSegment(double angle, u32 segment) {
  const int exponent = biasedExponent(angle);
  const int first = int(segment % 32) * 53 + std::max(exponent - 1077, 0);
  u64 bits = 0;
  for (int i = first; i < first + 53; ++i)
    bits = bits << 1 | (i / 64 < int(std::size(kTwoOverPi)) ? kTwoOverPi[i / 64] >> (63 - i % 64) & 1 : 0);
  return std::ldexp(double(bits), -53 - first + (exponent >= 1968 ? 128 : 0));
}

template <typename Float>
Float mantissaOf(Float value, Context context) {
  if (std::isinf(value) && context.chip->has(Erratum::NonFiniteMantissa)) return kInvalid<Float>;
  int exponent = 0;
  return std::frexp(value, &exponent);
}

template <typename Float>
i32 exponentOf(Float value, Context context) {
  if (!std::isfinite(value)) return context.chip->has(Erratum::NonFiniteMantissa) ? -1 : 0;
  return value != 0 ? std::ilogb(value) + 1 : 0;
}

// v_div_scale moves a division's operands to where Newton's steps can neither overflow nor lose bits. Its flag says
// that the quotient has moved too, and v_div_fmas then moves it back.
template <typename Float>
struct Division {
  using Layout = FloatLayout<Float>;
#if defined(__SIZEOF_FLOAT128__)
  using Wider = std::conditional_t<sizeof(Float) == 4, double, __float128>;
#else
  using Wider = std::conditional_t<sizeof(Float) == 4, double, long double>;
#endif
  static constexpr Float kUp = sizeof(Float) == 4 ? 0x1p64 : 0x1p128;
  static constexpr Float kDown = 1 / kUp;
  static constexpr Float kSmallest = std::numeric_limits<Float>::min();
  static constexpr int kLargeQuotient = sizeof(Float) == 4 ? 96 : 768;

  static Flagged<Float> scale(Float value, Float denominator, Float numerator) {
    if (numerator == 0 || denominator == 0) return {kInvalid<Float>, false};
    if (biasedExponent(numerator) - biasedExponent(denominator) >= kLargeQuotient)
      return {value == denominator ? value * kUp : value, true};
    if (std::abs(denominator) < kSmallest) return {value * kUp, false};
    const bool tinyQuotient = std::abs(numerator / denominator) < kSmallest;
    if (std::abs(denominator) > 1 / kSmallest)
      return {!tinyQuotient || value == denominator ? value * kDown : value, tinyQuotient};
    if (tinyQuotient) return {value == numerator ? value * kUp : value, true};
    return {biasedExponent(numerator) <= Layout::kFractionBits + 1 ? value * kUp : value, false};
  }

  static Float lastStep(Float a, Float b, Float quotient, bool moved) {
    if (!moved) return std::fma(a, b, quotient);
    return Float((Wider{a} * b + quotient) * (biasedExponent(quotient) > Layout::kBias ? kUp : kDown));
  }

  static Float fixUp(Float quotient, Float denominator, Float numerator) {
    const Float sign = std::signbit(denominator) == std::signbit(numerator) ? 1 : -1;
    if (isNan(numerator)) return quiet(numerator);
    if (isNan(denominator)) return quiet(denominator);
    if ((denominator == 0 && numerator == 0) || (std::isinf(denominator) && std::isinf(numerator)))
      return kInvalid<Float>;
    if (denominator == 0 || std::isinf(numerator)) return sign * kInfinity<Float>;
    if (std::isinf(denominator) || numerator == 0) return sign * 0;
    if (biasedExponent(numerator) - biasedExponent(denominator) < -Layout::kBias - Layout::kFractionBits)
      return sign * 0;
    return std::copysign(std::isfinite(quotient) ? quotient : kInfinity<Float>, sign);
  }
};

Flagged<double> scaleDouble(double value, double denominator, double numerator, Context context) {
  Flagged<double> scaled = Division<double>::scale(value, denominator, numerator);
  scaled.flag ^= context.chip->has(Erratum::DivisionScaleCondition);
  return scaled;
}

struct CubeFace {
  float index, s, t, major;
};

CubeFace cubeFace(float x, float y, float z) {
  if (std::abs(z) >= std::abs(x) && std::abs(z) >= std::abs(y))
    return z < 0 ? CubeFace{5, -x, -y, z} : CubeFace{4, x, -y, z};
  if (std::abs(y) >= std::abs(x)) return y < 0 ? CubeFace{3, x, -z, y} : CubeFace{2, x, z, y};
  return x < 0 ? CubeFace{1, z, -y, x} : CubeFace{0, -z, -y, x};
}

// clang-format off
constexpr Rule<LaneFunction> kRules[] = {
    // These flush 32-bit denormals in every mode. A half, once widened, is never one.
    {{v_rcp_f32, v_rcp_iflag_f32, v_rcp_f16, v_s_rcp_f32, v_s_rcp_f16},
     lanes([](float a) { return flushed(1 / flushed(a)); })},
    {{v_rsq_f32, v_rsq_f16, v_s_rsq_f32, v_s_rsq_f16},
     lanes([](float a) { return float(1 / std::sqrt(double{flushed(a)})); })},
    {{v_sqrt_f32, v_sqrt_f16, v_s_sqrt_f32, v_s_sqrt_f16}, lanes([](float a) { return std::sqrt(flushed(a)); })},
    {{v_exp_f32, v_exp_f16, v_s_exp_f32, v_s_exp_f16}, lanes([](float a) { return flushed(std::exp2(a)); })},
    {{v_log_f32, v_log_f16, v_s_log_f32, v_s_log_f16}, lanes([](float a) { return std::log2(flushed(a)); })},

    {{v_sin_f32, v_sin_f16}, lanes([](float a, Context x) { return sineOfTurns(withinDomain(a, x)); })},
    {{v_cos_f32, v_cos_f16}, lanes([](float a, Context x) { return cosineOfTurns(withinDomain(a, x)); })},
    {{v_rcp_f64}, lanes([](double a) { return estimate(1 / a); })},
    {{v_rsq_f64}, lanes([](double a) { return estimate(1 / std::sqrt(a)); })},
    {{v_sqrt_f64}, lanes([](double a) { return estimate(std::sqrt(a)); })},
    {{v_trig_preop_f64}, lanes([](double a, u32 segment) { return twoOverPiSegment(a, segment); })},

    // Exponents
    {{v_ldexp_f32, v_ldexp_f16}, lanes([](float a, i32 exponent) { return std::ldexp(a, exponent); })},
    {{v_ldexp_f64}, lanes([](double a, i32 exponent) { return std::ldexp(a, exponent); })},
    {{v_frexp_mant_f32, v_frexp_mant_f16}, lanes([](float a, Context x) { return mantissaOf(a, x); })},
    {{v_frexp_mant_f64}, lanes([](double a, Context x) { return mantissaOf(a, x); })},
    {{v_frexp_exp_i32_f32, v_frexp_exp_i16_f16}, lanes([](float a, Context x) { return exponentOf(a, x); })},
    {{v_frexp_exp_i32_f64}, lanes([](double a, Context x) { return exponentOf(a, x); })},

    // Division
    {{v_div_scale_f32}, lanes([](float a, float d, float n) { return Division<float>::scale(a, d, n); })},
    {{v_div_scale_f64}, lanes([](double a, double d, double n, Context x) { return scaleDouble(a, d, n, x); })},
    {{v_div_fmas_f32},
     lanes([](float a, float b, float c, bool vcc) { return Division<float>::lastStep(a, b, c, vcc); },
           Denormals::KeptInSources)},
    {{v_div_fmas_f64},
     lanes([](double a, double b, double c, bool vcc) { return Division<double>::lastStep(a, b, c, vcc); },
           Denormals::KeptInSources)},
    {{v_div_fixup_f32, v_div_fixup_f16, v_div_fixup_legacy_f16},
     lanes([](float q, float d, float n) { return Division<float>::fixUp(q, d, n); })},
    {{v_div_fixup_f64}, lanes([](double q, double d, double n) { return Division<double>::fixUp(q, d, n); })},

    // Cube maps
    {{v_cubeid_f32}, lanes([](float x, float y, float z) { return cubeFace(x, y, z).index; })},
    {{v_cubesc_f32}, lanes([](float x, float y, float z) { return cubeFace(x, y, z).s; })},
    {{v_cubetc_f32}, lanes([](float x, float y, float z) { return cubeFace(x, y, z).t; })},
    {{v_cubema_f32}, lanes([](float x, float y, float z) { return 2 * cubeFace(x, y, z).major; })},
};
// clang-format on

}  // namespace

const LaneFunction* findSpecialFloatFunction(isa::Opcode opcode) { return findRule(kRules, opcode); }

}  // namespace wavecc::emulator
