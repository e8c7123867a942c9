// Operations on bits that the scalar and the vector unit both have.
#pragma once

#include <bit>
#include <cstdint>
#include <type_traits>

namespace wavecc::emulator {

constexpr uint32_t kNoSuchBit = UINT32_MAX;

template <typename T>
constexpr uint32_t leadingZeros(T value) {
  return value ? std::countl_zero(value) : kNoSuchBit;
}

template <typename T>
constexpr uint32_t trailingZeros(T value) {
  return value ? std::countr_zero(value) : kNoSuchBit;
}

template <typename T>
constexpr uint32_t leadingSigns(T value) {
  return leadingZeros(std::make_unsigned_t<T>(value < 0 ? ~value : value));
}

constexpr uint32_t reverseBits(uint32_t value) {
  value = (value & 0x55555555) << 1 | (value >> 1 & 0x55555555);
  value = (value & 0x33333333) << 2 | (value >> 2 & 0x33333333);
  return __builtin_bswap32((value & 0x0f0f0f0f) << 4 | (value >> 4 & 0x0f0f0f0f));
}

// A signed field is sign-extended.
template <typename T>
constexpr T extractField(T value, uint32_t offset, uint32_t width) {
  constexpr uint32_t kBits = 8 * sizeof(T);
  const uint32_t spare = width < kBits ? (kBits - width) % kBits : 0;
  return width ? T(std::make_unsigned_t<T>(value >> offset % kBits) << spare) >> spare : 0;
}

}  // namespace wavecc::emulator
