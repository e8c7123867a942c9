#include "backend/select/lanes/lane_moves.h"

#include <bit>

#include "backend/lane_patterns.h"
#include "isa/dpp.h"

namespace wavecc::backend {
namespace {

using enum isa::Opcode;
using enum LaneMove::Way;
using target::Feature;
namespace dpp = isa::dpp;

constexpr unsigned kRowLanes = 16;
constexpr uint32_t kNoLane = UINT32_MAX;

constexpr uint32_t kSwizzleRotation = 0xc000;  // With a distance, and the bits of the lane that stay.
constexpr unsigned kSwizzleDistanceShift = 5;

constexpr uint8_t kPermlaneBoundControl = 0b10;  // In opsel.

// The lane that a DPP16 pattern reads, given the pattern's base and argument.
uint32_t dppSource(int32_t base, uint32_t argument, uint32_t lane) {
  const uint32_t row = lane - lane % kRowLanes;
  const auto inRow = [&](uint32_t other) { return other - row < kRowLanes ? other : kNoLane; };
  switch (base) {
    case dpp::kRowShiftLeft: return inRow(lane + argument);
    case dpp::kRowShiftRight: return inRow(lane - argument);
    case dpp::kRowRotateRight: return row + (lane - argument) % kRowLanes;
    case dpp::kRowMirror: return lane ^ 15;
    case dpp::kRowHalfMirror: return lane ^ 7;
    case dpp::kRowShare: return row + argument;
    case dpp::kRowXorMask: return lane ^ argument;
    case dpp::kWaveShiftLeft - 1: return lane + 1;
    case dpp::kWaveShiftRight - 1: return lane - 1;
    case dpp::kWaveRotateLeft - 1: return (lane + 1) % 64;
    case dpp::kWaveRotateRight - 1: return (lane - 1) % 64;
    default: return kNoLane;
  }
}

class Matcher {
 public:
  Matcher(const Function& function, const LanePattern& pattern)
      : chip_(function.chip), lanes_(function.waveSize), pattern_(pattern) {}

  std::optional<LaneMove> find() const {
    if (const auto selects = repeats(4)) return withinQuads(chip_, int32_t(*selects));
    if (const auto control = chip_.has(Feature::Dpp) ? findRowPattern() : std::nullopt)
      return LaneMove{Dpp16, uint64_t(*control)};
    if (isa::hasOpcode(chip_, v_permlane16_b32)) {
      if (const auto selects = repeats(8)) return LaneMove{Dpp8, *selects};
      if (const auto selects = repeats(kRowLanes)) return LaneMove{WithinRows, *selects};
      if (const auto selects = repeats(kRowLanes, kRowLanes)) return LaneMove{FromOtherRow, *selects};
    }
    if (lanes_ == 64 && isa::hasOpcode(chip_, v_permlane64_b32) && fits([](uint32_t lane) { return lane ^ 32; }))
      return LaneMove{FromOtherHalf};
    return findSwizzle();
  }

 private:
  template <typename SourceOf>
  bool fits(SourceOf sourceOf) const {
    for (uint32_t lane = 0; lane < lanes_; ++lane)
      if (pattern_[lane] < lanes_ && pattern_[lane] != sourceOf(lane)) return false;
    return true;
  }

  // If every group of `size` lanes reads alike from the group at `flip` from it: the places read, in packed fields.
  std::optional<uint64_t> repeats(uint32_t size, uint32_t flip = 0) const {
    const uint32_t place = size - 1;
    std::array<uint32_t, kRowLanes> places{};
    for (uint32_t lane = 0; lane < lanes_; ++lane) {
      if (pattern_[lane] >= lanes_) continue;
      if (((pattern_[lane] ^ lane) & ~place) != flip) return std::nullopt;
      places[lane & place] = pattern_[lane] & place;
    }
    if (!fits([&](uint32_t lane) { return ((lane & ~place) ^ flip) | places[lane & place]; })) return std::nullopt;
    uint64_t selects = 0;
    for (uint32_t i = 0; i < size; ++i) selects |= uint64_t{places[i]} << i * std::countr_zero(size);
    return selects;
  }

  std::optional<int32_t> findRowPattern() const {
    using enum dpp::RowPattern::Chips;
    const auto others = chip_.has(Feature::RowBroadcasts) ? WithoutBroadcasts : WithBroadcasts;
    for (const dpp::RowPattern& row : dpp::kRowPatterns)
      for (uint32_t argument = row.lowest; argument <= row.highest && row.chips != others; ++argument)
        if (fits([&](uint32_t lane) { return dppSource(row.base, argument, lane); })) return row.base + argument;
    return std::nullopt;
  }

  // The first and the last of 32 lanes show what becomes of each bit.
  std::optional<LaneMove> findSwizzle() const {
    const uint32_t flipped = pattern_[0] % kSwizzleLanes;
    const uint32_t kept = (pattern_[kSwizzleLanes - 1] ^ flipped) % kSwizzleLanes;
    if (fits([&](uint32_t lane) { return (lane & (kept | kSwizzleLanes)) ^ flipped; }))
      return LaneMove{Swizzle, swizzleOfBits(kept, 0, flipped)};
    for (uint32_t size = 8; size <= kSwizzleLanes && chip_.has(Feature::SwizzleRotation); size *= 2)
      if (fits([&](uint32_t lane) { return lane - lane % size + (lane + flipped) % size; }))
        return LaneMove{Swizzle, kSwizzleRotation | flipped % size << kSwizzleDistanceShift | (kSwizzleLanes - size)};
    return std::nullopt;
  }

  const target::Chip& chip_;
  uint32_t lanes_;
  const LanePattern& pattern_;
};

}  // namespace

isa::Modifiers LaneMove::modifiers() const {
  return isa::Modifiers{.immediate = int32_t(control),
                        .boundControl = way == Dpp16,
                        .extension = way == Dpp16 ? isa::Extension::Dpp16 : isa::Extension::Dpp8};
}

std::optional<LaneMove> findLaneMove(const Function& function, const LanePattern& pattern) {
  return Matcher(function, pattern).find();
}

LaneMove withinQuads(const target::Chip& chip, int32_t selects) {
  return chip.has(Feature::Dpp) ? LaneMove{Dpp16, uint64_t(selects)} : LaneMove{Swizzle, swizzleOfQuads(selects)};
}

LaneMove flippingBits(unsigned mask) { return {Swizzle, swizzleOfBits(kSwizzleLanes - 1, 0, mask)}; }

Operand moveLanes(Emitter& emitter, LaneMove move, Operand data, Operand result) {
  if (move.isDpp()) return emitter.vector(v_mov_b32, {data}, move.modifiers(), result);
  if (move.way == FromOtherHalf) return emitter.vector(v_permlane64_b32, {data}, kNoModifiers, result);
  if (move.way != Swizzle) {
    const Source selects = Source::constant(move.control, 2);
    return emitter.vector(move.way == WithinRows ? v_permlane16_b32 : v_permlanex16_b32,
                          {data, emitter.inSgprsOrInline(selects.slice(0)), selects.slice(1)},
                          isa::Modifiers{.opsel = kPermlaneBoundControl}, result);
  }
  if (!result) result = emitter.newVgprs(1);
  emitter.append(ds_swizzle_b32, {result}, {data}).modifiers.immediate = int32_t(move.control);
  return result;
}

}  // namespace wavecc::backend
