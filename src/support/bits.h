// Arithmetic on bit fields and alignments.
#pragma once

#include <cstdint>

namespace wavecc {

constexpr uint64_t lowBits(unsigned count) { return count >= 64 ? ~uint64_t{0} : (uint64_t{1} << count) - 1; }

constexpr int64_t signExtend(uint64_t value, unsigned width) { return int64_t(value << (64 - width)) >> (64 - width); }

constexpr uint32_t divideRoundingUp(uint32_t value, uint32_t divisor) { return (value + divisor - 1) / divisor; }

constexpr uint32_t roundUp(uint32_t value, uint32_t granule) { return divideRoundingUp(value, granule) * granule; }

constexpr uint32_t roundDown(uint32_t value, uint32_t granule) { return value / granule * granule; }

// A run of bits in a 32-bit word.
struct BitField {
  uint8_t shift;
  uint8_t width;

  constexpr uint32_t largest() const { return uint32_t(lowBits(width)); }
  constexpr uint32_t get(uint32_t word) const { return (word >> shift) & largest(); }
  constexpr uint32_t put(uint32_t value) const { return (value & largest()) << shift; }
};

}  // namespace wavecc
