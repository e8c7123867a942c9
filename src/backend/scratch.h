// How the machine IR reaches scratch memory. It has scratch instructions on every chip. Where the hardware has none,
// emit/scratch.cpp turns them into accesses to a buffer that interleaves the lanes' dwords.
#pragma once

#include "isa/legality.h"

namespace wavecc::backend {

// Then no access may be wider than a dword.
inline bool hasScratchBuffer(const target::Chip& chip) { return !chip.has(target::Feature::SegmentAddressing); }

// One less than a power of two.
inline uint32_t largestScratchOffset(const target::Chip& chip) {
  using enum isa::Opcode;
  return isa::offsetRange(chip, hasScratchBuffer(chip) ? buffer_load_b32 : scratch_load_b32).highest;
}

// The scalar base that stands for a multiple of four bytes. In a buffer, it counts the bytes of all 64 lanes.
inline uint32_t scratchBase(const target::Chip& chip, uint32_t bytes) {
  return hasScratchBuffer(chip) ? 64 * bytes : bytes;
}

// The SGPRs that code with scratch memory sets aside: for the buffer's descriptor, or for a base of zero.
inline uint32_t scratchSgprCount(const target::Chip& chip) {
  return hasScratchBuffer(chip) ? 4 : chip.has(target::Feature::ScratchByOffset) ? 0 : 2;
}

}  // namespace wavecc::backend
