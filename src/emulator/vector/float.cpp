// Everyday floating-point arithmetic of the vector ALU.
//
// A float has over twice a half's precision, so a 16-bit sum or product that goes through it is still rounded
// correctly. A fused multiply-add is not, so its float marks an inexact result in its last bit.
#include <cmath>

#include "emulator/vector/float_order.h"
#include "emulator/vector/lane_function.h"

namespace wavecc::emulator {
namespace {

using enum isa::Opcode;

bool ieee(Context context) { return mode::kIeee.get(context.mode); }

// Without an IEEE mode, two NaNs still give a quiet one.
template <typename Float>
Float settled(Float value, Context context) {
  return context.chip->has(target::Feature::IeeeModeBit) ? value : quiet(value);
}

template <typename Float>
Float min(Float a, Float b, Context context) {
  return settled(minimum(a, b, ieee(context)), context);
}

template <typename Float>
Float max(Float a, Float b, Context context) {
  return settled(maximum(a, b, ieee(context)), context);
}

float median(float a, float b, float c, Context context) {
  const float lower = min(a, b, context);
  if (isNan(a) || isNan(b) || isNan(c)) return min(lower, c, context);
  return maximum(lower, minimum(maximum(a, b, false), c, false), false);
}

// A tiny negative number would otherwise round up to 1.
template <typename Float>
Float fraction(Float value, Float largest) {
  return std::min(value - std::floor(value), largest);
}

// The error of a sum is exact enough to say on which side of it the true value lies (Dekker, 1971).
float sumRoundedToOdd(float a, float b) {
  const float sum = a + b;
  const float error = std::abs(a) > std::abs(b) ? b - (sum - a) : a - (sum - b);
  const u32 truncated = bitsOf(sum) - ((bitsOf(error) ^ bitsOf(sum)) >> 31);
  return std::abs(error) > 0 ? floatOf(truncated | 1) : sum;
}

// In Direct3D 9, zero times anything is zero.
float productOrZero(float a, float b) { return a == 0 || b == 0 ? 0 : a * b; }

float lightingProduct(float a, float b, float c) {
  constexpr float kLowest = std::numeric_limits<float>::lowest();
  return b > kLowest && c > 0 ? productOrZero(a, b) : kLowest;
}

double dotHalves(u32 a, u32 b, float c) {
  return double{halfToFloat(a)} * halfToFloat(b) + double{halfToFloat(a >> 16)} * halfToFloat(b >> 16) + c;
}

double dotBrainFloats(u32 a, u32 b, float c) {
  return double{floatOf(a << 16)} * floatOf(b << 16) + double{floatOf(a & 0xffff0000)} * floatOf(b & 0xffff0000) + c;
}

// The product is rounded, and flushed, before the sum.
float unfused(float product, float c) { return flushed(product) + c; }
float unfusedHalves(float a, float b, float c) { return halfToFloat(flushedHalf(floatToHalf(a * b))) + c; }

template <typename Float>
Float unlessEitherIsNan(Float ordered, Float a, Float b) {
  return isNan(a) || isNan(b) ? quiet(isNan(a) ? a : b) : ordered;
}

template <typename Lambda>
constexpr LaneFunction order(Lambda lambda) {
  return lanes(lambda, Denormals::AsOrder);
}

template <typename Lambda>
constexpr LaneFunction flushing(Lambda lambda) {
  return lanes(lambda, Denormals::Flushed);
}

// clang-format off
constexpr Rule<LaneFunction> kRules[] = {
    // Sums and products
    {{v_add_f32, v_add_f16, v_pk_add_f16, s_add_f32, s_add_f16}, lanes([](float a, float b) { return a + b; })},
    {{v_sub_f32, v_sub_f16, s_sub_f32, s_sub_f16}, lanes([](float a, float b) { return a - b; })},
    {{v_subrev_f32, v_subrev_f16}, lanes([](float a, float b) { return b - a; })},
    {{v_mul_f32, v_mul_f16, v_pk_mul_f16, s_mul_f32, s_mul_f16}, lanes([](float a, float b) { return a * b; })},
    {{v_fma_f32, v_fmac_f32, v_fmamk_f32, v_fmaak_f32, s_fmac_f32, s_fmamk_f32, s_fmaak_f32},
     lanes([](float a, float b, float c) { return std::fma(a, b, c); })},
    {{v_fma_mix_f32, v_fma_mixlo_f16, v_fma_mixhi_f16},
     lanes([](float a, float b, float c) { return std::fma(a, b, c); })},
    {{v_fma_f16, v_fmac_f16, v_fmamk_f16, v_fmaak_f16, v_pk_fma_f16, v_pk_fmac_f16, v_fma_legacy_f16, s_fmac_f16},
     lanes([](float a, float b, float c) { return sumRoundedToOdd(a * b, c); })},
    {{v_add_f64}, lanes([](double a, double b) { return a + b; })},
    {{v_mul_f64}, lanes([](double a, double b) { return a * b; })},
    {{v_fma_f64}, lanes([](double a, double b, double c) { return std::fma(a, b, c); })},
    {{v_mul_dx9_zero_f32}, lanes([](float a, float b) { return productOrZero(a, b); })},
    {{v_fma_dx9_zero_f32, v_fmac_dx9_zero_f32},
     lanes([](float a, float b, float c) { return a == 0 || b == 0 ? c + 0 : std::fma(a, b, c); })},
    {{v_mullit_f32}, lanes([](float a, float b, float c) { return lightingProduct(a, b, c); })},

    // Multiply-adds that round twice
    {{v_mad_f32, v_mac_f32, v_madak_f32, v_madmk_f32, v_mad_mix_f32, v_mad_mixlo_f16, v_mad_mixhi_f16},
     flushing([](float a, float b, float c) { return unfused(a * b, c); })},
    {{v_mad_f16, v_mac_f16, v_madak_f16, v_madmk_f16, v_mad_legacy_f16},
     flushing([](float a, float b, float c) { return unfusedHalves(a, b, c); })},
    {{v_mad_legacy_f32, v_mac_legacy_f32},
     flushing([](float a, float b, float c) { return unfused(productOrZero(a, b), c); })},

    // Dot products
    {{v_dot2_f32_f16, v_dot2acc_f32_f16}, lanes([](u32 a, u32 b, float c) { return float(dotHalves(a, b, c)); })},
    {{v_dot2_f16_f16}, lanes([](u32 a, u32 b, float c) { return roundToOdd(dotHalves(a, b, c)); })},
    {{v_dot2_f32_bf16}, lanes([](u32 a, u32 b, float c) { return float(dotBrainFloats(a, b, c)); })},
    {{v_dot2_bf16_bf16},
     lanes([](u32 a, u32 b, u32 c) { return toBrainFloat(dotBrainFloats(a, b, floatOf(c << 16))); })},

    // Order
    {{v_min_f32, v_min_f16, v_pk_min_f16, s_min_f32, s_min_f16},
     order([](float a, float b, Context x) { return min(a, b, x); })},
    {{v_max_f32, v_max_f16, v_pk_max_f16, s_max_f32, s_max_f16},
     order([](float a, float b, Context x) { return max(a, b, x); })},
    {{v_min_f64}, order([](double a, double b, Context x) { return min(a, b, x); })},
    {{v_max_f64}, order([](double a, double b, Context x) { return max(a, b, x); })},
    {{v_min3_f32, v_min3_f16}, order([](float a, float b, float c, Context x) { return min(min(a, b, x), c, x); })},
    {{v_max3_f32, v_max3_f16}, order([](float a, float b, float c, Context x) { return max(max(a, b, x), c, x); })},
    {{v_minmax_f32, v_minmax_f16}, order([](float a, float b, float c, Context x) { return max(min(a, b, x), c, x); })},
    {{v_maxmin_f32, v_maxmin_f16}, order([](float a, float b, float c, Context x) { return min(max(a, b, x), c, x); })},
    {{v_med3_f32, v_med3_f16}, order([](float a, float b, float c, Context x) { return median(a, b, c, x); })},
    {{v_min_legacy_f32}, order([](float a, float b) { return a < b ? a : b; })},
    {{v_max_legacy_f32}, order([](float a, float b) { return a >= b ? a : b; })},
    {{v_minimum_f32, v_minimum_f16},
     order([](float a, float b) { return unlessEitherIsNan(minimum(a, b, false), a, b); })},
    {{v_maximum_f32, v_maximum_f16},
     order([](float a, float b) { return unlessEitherIsNan(maximum(a, b, false), a, b); })},
    {{v_minimum_f64}, order([](double a, double b) { return unlessEitherIsNan(minimum(a, b, false), a, b); })},
    {{v_maximum_f64}, order([](double a, double b) { return unlessEitherIsNan(maximum(a, b, false), a, b); })},

    // Rounding to whole numbers
    {{v_trunc_f32, v_trunc_f16, s_trunc_f32, s_trunc_f16}, lanes([](float a) { return std::trunc(a); })},
    {{v_floor_f32, v_floor_f16, s_floor_f32, s_floor_f16}, lanes([](float a) { return std::floor(a); })},
    {{v_ceil_f32, v_ceil_f16, s_ceil_f32, s_ceil_f16}, lanes([](float a) { return std::ceil(a); })},
    {{v_rndne_f32, v_rndne_f16, s_rndne_f32, s_rndne_f16}, lanes([](float a) { return __builtin_roundevenf(a); })},
    {{v_trunc_f64}, lanes([](double a) { return std::trunc(a); })},
    {{v_floor_f64}, lanes([](double a) { return std::floor(a); })},
    {{v_ceil_f64}, lanes([](double a) { return std::ceil(a); })},
    {{v_rndne_f64}, lanes([](double a) { return __builtin_roundeven(a); })},
    {{v_fract_f16}, lanes([](float a) { return fraction(a, 1 - 0x1p-11F); })},
    {{v_fract_f32}, lanes([](float a) { return fraction(a, 1 - 0x1p-24F); })},
    {{v_fract_f64},
     lanes([](double a, Context x) { return fraction(a, x.chip->has(target::Erratum::NonFiniteMantissa) ? 1 : 1 - 0x1p-53); })},
};
// clang-format on

}  // namespace

const LaneFunction* findFloatFunction(isa::Opcode opcode) { return findRule(kRules, opcode); }

}  // namespace wavecc::emulator
