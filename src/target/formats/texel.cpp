#include "target/formats/texel.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstring>

#include "support/bits.h"

namespace wavecc::target {
namespace {

// Every float format narrower than 32 bits has this exponent.
constexpr unsigned kExponentBits = 5;
constexpr int kBias = 15;
constexpr uint32_t kInfiniteExponent = 31;
constexpr int kSharedMantissaBits = 9;
constexpr BitField kSharedExponent{27, 5};

uint32_t bitsOf(double value) { return std::bit_cast<uint32_t>(float(value)); }

// NaN gives zero.
double clamped(uint32_t bits, double lowest, double highest) {
  const double value = std::bit_cast<float>(bits);
  return std::isnan(value) ? 0 : std::clamp(value, lowest, highest);
}

// Whatever the host's rounding mode is.
double roundToEven(double value) {
  const double above = std::floor(value + 0.5);
  return above - value == 0.5 && std::fmod(above, 2) != 0 ? above - 1 : above;
}

unsigned mantissaBits(unsigned width) { return width - kExponentBits - (width == 16); }

uint32_t widenFloat(uint32_t field, unsigned width) {
  const int precision = int(mantissaBits(width));
  const uint32_t mantissa = field & lowBits(precision);
  const uint32_t exponent = field >> precision & kInfiniteExponent;
  const uint32_t sign = field >> 15 << 31;
  if (exponent == kInfiniteExponent) return sign | 0x7f800000 | mantissa << (23 - precision);
  const uint32_t significand = mantissa | uint32_t{exponent != 0} << precision;
  return sign | bitsOf(std::ldexp(significand, int(std::max(exponent, 1U)) - kBias - precision));
}

uint32_t narrowFloat(uint32_t bits, unsigned width) {
  const int precision = int(mantissaBits(width));
  const uint32_t infinity = kInfiniteExponent << precision;
  const bool isSigned = width == 16;
  const uint32_t sign = isSigned ? bits >> 31 << 15 : 0;
  const double magnitude = std::fabs(std::bit_cast<float>(bits));
  if (std::isnan(magnitude)) return sign | infinity | 1 << (precision - 1);
  if (magnitude == 0 || (!isSigned && bits >> 31)) return sign;
  if (std::isinf(magnitude)) return sign | infinity;
  const int exponent = std::max(std::ilogb(magnitude), 1 - kBias);
  // The hidden bit adds the last one to the exponent, and so does a mantissa that rounds up.
  const uint32_t field =
      ((exponent + kBias - 1) << precision) + uint32_t(roundToEven(std::ldexp(magnitude, precision - exponent)));
  return sign | std::min(field, isSigned ? infinity : infinity - 1);
}

double linearFromSrgb(double value) {
  return value <= 0.04045 ? value / 12.92 : std::pow((value + 0.055) / 1.055, 2.4);
}

double srgbFromLinear(double value) {
  return value <= 0.0031308 ? value * 12.92 : 1.055 * std::pow(value, 1 / 2.4) - 0.055;
}

NumericType channelType(const FormatInfo& format, unsigned channel) {
  return format.type == NumericType::Srgb && channel == 3 ? NumericType::Unorm : format.type;
}

uint32_t unpackChannel(NumericType type, unsigned width, uint32_t field) {
  switch (type) {
    case NumericType::Unorm: return bitsOf(field / double(lowBits(width)));
    case NumericType::Snorm:
      return bitsOf(std::max(double(signExtend(field, width)) / double(lowBits(width - 1)), -1.0));
    case NumericType::Srgb: return bitsOf(linearFromSrgb(field / double(lowBits(width))));
    case NumericType::Sint: return uint32_t(signExtend(field, width));
    case NumericType::Uscaled: return bitsOf(field);
    case NumericType::Sscaled: return bitsOf(double(signExtend(field, width)));
    case NumericType::Float: return widenFloat(field, width);
    default: return field;
  }
}

uint32_t packChannel(NumericType type, unsigned width, uint32_t value) {
  const auto largest = uint32_t(lowBits(width));
  const auto largestSigned = int32_t(largest / 2);
  switch (type) {
    case NumericType::Unorm: return uint32_t(roundToEven(clamped(value, 0, 1) * largest));
    case NumericType::Snorm: return int32_t(roundToEven(clamped(value, -1, 1) * largestSigned)) & largest;
    case NumericType::Srgb: return uint32_t(roundToEven(srgbFromLinear(clamped(value, 0, 1)) * largest));
    case NumericType::Sint: return std::clamp(int32_t(value), -largestSigned - 1, largestSigned) & largest;
    case NumericType::Uscaled: return uint32_t(clamped(value, 0, largest));
    case NumericType::Sscaled: return int32_t(clamped(value, -largestSigned - 1, largestSigned)) & largest;
    case NumericType::Float: return narrowFloat(value, width);
    default: return std::min(value, largest);
  }
}

uint32_t packSharedExponent(const Texel& texel) {
  constexpr double kLargest = 65408;
  double values[3];
  for (unsigned i = 0; i < 3; ++i) values[i] = clamped(texel[i], 0, kLargest);
  const double largest = std::ranges::max(values);
  int exponent = largest > 0 ? std::max(std::ilogb(largest) + kBias + 1, 0) : 0;
  const auto mantissa = [&](double value) {
    return uint32_t(std::floor(std::ldexp(value, kBias + kSharedMantissaBits - exponent) + 0.5));
  };
  if (mantissa(largest) >> kSharedMantissaBits) ++exponent;
  uint32_t word = kSharedExponent.put(exponent);
  for (unsigned i = 0; i < 3; ++i) word |= mantissa(values[i]) << i * kSharedMantissaBits;
  return word;
}

}  // namespace

uint32_t oneIn(Format format) { return info(format).isInteger() ? 1 : bitsOf(1); }

Texel unpackTexel(Format format, const std::byte* bytes) {
  const FormatInfo& row = info(format);
  Texel texel = {0, 0, 0, oneIn(format)};
  if (row.bits[0] == 32) {
    std::memcpy(texel.data(), bytes, row.bytes());
    return texel;
  }
  uint64_t packed = 0;
  std::memcpy(&packed, bytes, row.bytes());
  for (unsigned i = 0; i < row.channels(); packed >>= row.bits[i++])
    texel[i] = unpackChannel(channelType(row, i), row.bits[i], packed & lowBits(row.bits[i]));
  if (row.type == NumericType::SharedExponent)
    for (unsigned i = 0; i < 3; ++i) texel[i] = bitsOf(std::ldexp(texel[i], int(packed) - kBias - kSharedMantissaBits));
  return texel;
}

void packTexel(Format format, const Texel& texel, std::byte* bytes) {
  const FormatInfo& row = info(format);
  if (row.bits[0] == 32) {
    std::memcpy(bytes, texel.data(), row.bytes());
    return;
  }
  uint64_t packed = 0;
  if (row.type == NumericType::SharedExponent) {
    packed = packSharedExponent(texel);
  } else {
    for (unsigned i = row.channels(); i-- > 0;)
      packed = packed << row.bits[i] | packChannel(channelType(row, i), row.bits[i], texel[i]);
  }
  std::memcpy(bytes, &packed, row.bytes());
}

Texel swizzled(Format format, const Swizzle& swizzle, const Texel& channels) {
  Texel components;
  for (unsigned i = 0; i < 4; ++i)
    components[i] = isChannel(swizzle[i])       ? channels[channelOf(swizzle[i])]
                    : swizzle[i] == Select::One ? oneIn(format)
                                                : 0;
  return components;
}

Texel unswizzled(const Swizzle& swizzle, const Texel& components) {
  Texel channels = {};
  for (unsigned i = 4; i-- > 0;)
    if (isChannel(swizzle[i])) channels[channelOf(swizzle[i])] = components[i];
  return channels;
}

}  // namespace wavecc::target
