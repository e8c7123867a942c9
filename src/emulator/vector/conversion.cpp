// Conversions between number formats. Those to integers saturate, and turn NaN into zero.
#include <cmath>

#include "emulator/vector/lane_function.h"

namespace wavecc::emulator {
namespace {

using enum isa::Opcode;

template <typename Integer>
u32 saturate(double value) {
  using Limits = std::numeric_limits<Integer>;
  return isNan(value) ? 0 : u32(Integer(std::clamp<double>(value, Limits::min(), Limits::max())));
}

template <typename Integer>
u32 normalise(double value) {
  return saturate<Integer>(__builtin_roundeven(std::max(value, -1.0) * std::numeric_limits<Integer>::max()));
}

constexpr u32 pack(u32 low, u32 high) { return (low & 0xffff) | high << 16; }

u32 truncatedHalf(float value, Context context) {
  const u32 half = floatToHalfTowardZero(quiet(value));
  return mode::kDenormals16And64.get(context.mode) & 2 ? half : flushedHalf(half);
}

constexpr u32 insertByte(u32 word, u32 index, u32 byte) {
  return (word & ~(0xffU << index % 4 * 8)) | byte << index % 4 * 8;
}

// clang-format off
constexpr Rule<LaneFunction> kRules[] = {
    // Between floats
    {{v_cvt_f16_f32, v_cvt_f32_f16, s_cvt_f16_f32, s_cvt_f32_f16, s_cvt_hi_f32_f16},
     lanes([](float a) { return quiet(a); })},
    {{v_cvt_f32_f64}, lanes([](double a) { return float(a); })},
    {{v_cvt_f64_f32}, lanes([](float a) { return double{a}; })},
    {{v_cvt_pk_rtz_f16_f32, s_cvt_pk_rtz_f16_f32},
     lanes([](float a, float b, Context x) { return pack(truncatedHalf(a, x), truncatedHalf(b, x)); })},
    {{v_pack_b32_f16},
     lanes([](float a, float b) { return pack(floatToHalfTowardZero(a), floatToHalfTowardZero(b)); })},

    // From integers
    {{v_cvt_f32_i32, v_cvt_f16_i16, s_cvt_f32_i32}, lanes([](i32 a) { return float(a); })},
    {{v_cvt_f32_u32, v_cvt_f16_u16, s_cvt_f32_u32}, lanes([](u32 a) { return float(a); })},
    {{v_cvt_f64_i32}, lanes([](i32 a) { return double(a); })},
    {{v_cvt_f64_u32}, lanes([](u32 a) { return double(a); })},
    {{v_cvt_f32_ubyte0}, lanes([](i32 a) { return float(a & 0xff); })},
    {{v_cvt_f32_ubyte1}, lanes([](i32 a) { return float(a >> 8 & 0xff); })},
    {{v_cvt_f32_ubyte2}, lanes([](i32 a) { return float(a >> 16 & 0xff); })},
    {{v_cvt_f32_ubyte3}, lanes([](i32 a) { return float(a >> 24 & 0xff); })},
    {{v_cvt_off_f32_i4}, lanes([](u32 a) { return float(signExtend(a, 4)) / 16; })},

    // To integers
    {{v_cvt_i32_f32, s_cvt_i32_f32}, lanes([](float a) { return saturate<i32>(a); })},
    {{v_cvt_u32_f32, s_cvt_u32_f32}, lanes([](float a) { return saturate<u32>(a); })},
    {{v_cvt_i32_f64}, lanes([](double a) { return saturate<i32>(a); })},
    {{v_cvt_u32_f64}, lanes([](double a) { return saturate<u32>(a); })},
    {{v_cvt_i16_f16}, lanes([](float a) { return saturate<int16_t>(a); })},
    {{v_cvt_u16_f16}, lanes([](float a) { return saturate<uint16_t>(a); })},
    {{v_cvt_floor_i32_f32}, lanes([](float a) { return saturate<i32>(std::floor(a)); })},
    {{v_cvt_nearest_i32_f32}, lanes([](float a) { return saturate<i32>(std::floor(a + 0.5)); })},
    {{v_cvt_norm_i16_f16}, lanes([](float a) { return normalise<int16_t>(a); })},
    {{v_cvt_norm_u16_f16}, lanes([](float a) { return normalise<uint16_t>(a); })},

    // To packed integers
    {{v_cvt_pk_i16_f32}, lanes([](float a, float b) { return pack(saturate<int16_t>(a), saturate<int16_t>(b)); })},
    {{v_cvt_pk_u16_f32}, lanes([](float a, float b) { return pack(saturate<uint16_t>(a), saturate<uint16_t>(b)); })},
    {{v_cvt_pk_i16_i32}, lanes([](i32 a, i32 b) { return pack(saturate<int16_t>(a), saturate<int16_t>(b)); })},
    {{v_cvt_pk_u16_u32}, lanes([](u32 a, u32 b) { return pack(saturate<uint16_t>(a), saturate<uint16_t>(b)); })},
    {{v_cvt_pk_norm_i16_f32, v_cvt_pk_norm_i16_f16},
     lanes([](float a, float b) { return pack(normalise<int16_t>(a), normalise<int16_t>(b)); })},
    {{v_cvt_pk_norm_u16_f32, v_cvt_pk_norm_u16_f16},
     lanes([](float a, float b) { return pack(normalise<uint16_t>(a), normalise<uint16_t>(b)); })},
    {{v_cvt_pk_u8_f32},
     lanes([](float a, u32 index, u32 word) { return insertByte(word, index, saturate<uint8_t>(std::nearbyint(a))); })},
};
// clang-format on

}  // namespace

const LaneFunction* findConversion(isa::Opcode opcode) { return findRule(kRules, opcode); }

}  // namespace wavecc::emulator
