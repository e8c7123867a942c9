// The lane patterns of DPP16, as values of Modifiers::immediate. A row is 16 lanes.
#pragma once

#include <cstdint>

namespace wavecc::isa::dpp {

// Lane i of each four reads the lane that argument i names.
constexpr int32_t quadPermute(unsigned a, unsigned b, unsigned c, unsigned d) { return a | b << 2 | c << 4 | d << 6; }

// Add the distance, lane or mask to those that take one.
constexpr int32_t kRowShiftLeft = 0x100;
constexpr int32_t kRowShiftRight = 0x110;
constexpr int32_t kRowRotateRight = 0x120;
constexpr int32_t kRowMirror = 0x140;
constexpr int32_t kRowHalfMirror = 0x141;
constexpr int32_t kRowShare = 0x150;
constexpr int32_t kRowXorMask = 0x160;

// Only with Feature::RowBroadcasts, which lacks the two above. These move by one lane, across the whole wave.
constexpr int32_t kWaveShiftLeft = 0x130;
constexpr int32_t kWaveRotateLeft = 0x134;
constexpr int32_t kWaveShiftRight = 0x138;
constexpr int32_t kWaveRotateRight = 0x13c;
constexpr int32_t kRowBroadcast15 = 0x142;  // Each row reads the last lane of the row before.
constexpr int32_t kRowBroadcast31 = 0x143;  // The last two rows read lane 31.

struct RowPattern {
  enum class Chips : uint8_t { All, WithBroadcasts, WithoutBroadcasts };

  char name[16];
  int32_t base;
  uint8_t lowest;  // Of the argument. Both are zero if there is none.
  uint8_t highest;
  Chips chips = Chips::All;
};

inline constexpr RowPattern kRowPatterns[] = {
    {"row_shl", kRowShiftLeft, 1, 15},
    {"row_shr", kRowShiftRight, 1, 15},
    {"row_ror", kRowRotateRight, 1, 15},
    {"row_mirror", kRowMirror, 0, 0},
    {"row_half_mirror", kRowHalfMirror, 0, 0},
    {"row_share", kRowShare, 0, 15, RowPattern::Chips::WithoutBroadcasts},
    {"row_xmask", kRowXorMask, 0, 15, RowPattern::Chips::WithoutBroadcasts},
    {"wave_shl", kWaveShiftLeft - 1, 1, 1, RowPattern::Chips::WithBroadcasts},
    {"wave_rol", kWaveRotateLeft - 1, 1, 1, RowPattern::Chips::WithBroadcasts},
    {"wave_shr", kWaveShiftRight - 1, 1, 1, RowPattern::Chips::WithBroadcasts},
    {"wave_ror", kWaveRotateRight - 1, 1, 1, RowPattern::Chips::WithBroadcasts},
    {"row_bcast", kRowBroadcast15 - 15, 15, 15, RowPattern::Chips::WithBroadcasts},
    {"row_bcast", kRowBroadcast31 - 31, 31, 31, RowPattern::Chips::WithBroadcasts},
};

constexpr bool isQuadPermute(int32_t control) { return control >= 0 && control < kRowShiftLeft; }

constexpr const RowPattern* findRowPattern(int32_t control) {
  for (const RowPattern& pattern : kRowPatterns)
    if (control >= pattern.base + pattern.lowest && control <= pattern.base + pattern.highest) return &pattern;
  return nullptr;
}

}  // namespace wavecc::isa::dpp
