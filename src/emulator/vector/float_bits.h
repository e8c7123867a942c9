// Floating-point numbers as bits, and conversions to and from 16 bits that the host's vector unit can do.
#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>
#include <limits>
#include <type_traits>

namespace wavecc::emulator {

template <typename Float>
struct FloatLayout {
  using Bits = std::conditional_t<sizeof(Float) == 4, uint32_t, uint64_t>;
  static constexpr int kFractionBits = std::numeric_limits<Float>::digits - 1;
  static constexpr int kBias = std::numeric_limits<Float>::max_exponent - 1;
  static constexpr Bits kSign = Bits{1} << (8 * sizeof(Float) - 1);
  static constexpr Bits kExponent = Bits{2 * kBias + 1} << kFractionBits;
  static constexpr Bits kQuiet = Bits{1} << (kFractionBits - 1);
};

inline uint32_t bitsOf(float value) { return std::bit_cast<uint32_t>(value); }
inline uint64_t bitsOf(double value) { return std::bit_cast<uint64_t>(value); }
inline float floatOf(uint32_t bits) { return std::bit_cast<float>(bits); }
inline double floatOf(uint64_t bits) { return std::bit_cast<double>(bits); }

template <typename Float>
bool isNan(Float value) {
  return __builtin_isnan(value);
}

template <typename Float>
Float quiet(Float value) {
  return isNan(value) ? floatOf(bitsOf(value) | FloatLayout<Float>::kQuiet) : value;
}

template <typename Float>
int biasedExponent(Float value) {
  return int((bitsOf(value) & FloatLayout<Float>::kExponent) >> FloatLayout<Float>::kFractionBits);
}

template <typename Float>
Float flushed(Float value) {
  const auto bits = bitsOf(value);
  return floatOf(bits & FloatLayout<Float>::kExponent ? bits : bits & FloatLayout<Float>::kSign);
}

inline uint32_t flushedHalf(uint32_t half) { return half & 0x7c00 ? half : half & 0x8000; }

// Float bits of the limits of a half's normal range.
constexpr uint32_t kSmallestNormalHalf = 113 << 23;
constexpr uint32_t kHalfOverflow = 143 << 23;
constexpr uint32_t kHalfRebias = 112 << 23;

// Exact, and keeps a signalling NaN.
inline float halfToFloat(uint32_t half) {
  const uint32_t normal = ((half & 0x7fff) << 13) + kHalfRebias;
  const uint32_t denormal = bitsOf(float(int32_t(half & 0x3ff)) * 0x1p-24F);
  const uint32_t finite = normal < kSmallestNormalHalf ? denormal : normal;
  return floatOf((normal >= kHalfOverflow ? normal + kHalfRebias : finite) | (half & 0x8000) << 16);
}

inline uint32_t floatToHalfTowardZero(float value) {
  const uint32_t magnitude = bitsOf(value) & ~FloatLayout<float>::kSign;
  const uint32_t denormal = int32_t(floatOf(std::min(magnitude, kSmallestNormalHalf)) * 0x1p24F);
  const uint32_t normal = (std::min(magnitude, kHalfOverflow - 1) - kHalfRebias) >> 13;
  const uint32_t finite = magnitude < kSmallestNormalHalf ? denormal : normal;
  return (magnitude >= FloatLayout<float>::kExponent ? magnitude >> 13 & 0x7fff : finite) |
         (bitsOf(value) >> 16 & 0x8000);
}

// Rounds in the host's current mode: adding a number 2^13 times as large pushes out the bits that a half lacks.
inline uint32_t floatToHalf(float value) {
  const uint32_t sign = bitsOf(value) & FloatLayout<float>::kSign;
  const uint32_t exponent =
      std::clamp(bitsOf(value) & FloatLayout<float>::kExponent, kSmallestNormalHalf, kHalfOverflow);
  const float pivot = floatOf(sign | (exponent + (13 << 23)));
  const float rounded = (value + pivot) - pivot;
  const float overflowed = rounded * 0x1p112F * 0x1p-112F;
  return floatToHalfTowardZero(floatOf(bitsOf(overflowed) & ~FloatLayout<float>::kSign)) | sign >> 16;
}

// Marks an inexact result in its last bit, so that rounding it again to 16 bits is the same as rounding once.
inline float roundToOdd(double exact) {
  const float nearby = float(exact);
  const uint32_t truncated = bitsOf(nearby) - (__builtin_fabs(nearby) > __builtin_fabs(exact));
  return floatOf(truncated | (nearby != exact));
}

inline uint32_t toBrainFloat(double value) {
  const uint32_t bits = bitsOf(roundToOdd(value));
  return (isNan(value) ? bits : bits + 0x7fff + (bits >> 16 & 1)) >> 16;
}

}  // namespace wavecc::emulator
