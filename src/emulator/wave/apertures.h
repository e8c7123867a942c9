// The two 4 GiB ranges in which a flat address means LDS or the lane's own scratch. Each is named by its high half.
#pragma once

#include <cstdint>

namespace wavecc::emulator {

constexpr uint32_t kSharedAperture = 0x1'0000;
constexpr uint32_t kPrivateAperture = 0x2'0000;

// With FlatScratch::SizeAndOffset, how far a dispatch's scratch lies above the hidden base.
constexpr uint32_t kScratchAboveHiddenBase = 0x3'0000;

}  // namespace wavecc::emulator
