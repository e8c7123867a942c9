// Bit layouts of the registers that launch a program, and of the descriptors that it reads.
#pragma once

#include <array>
#include <cstdint>

#include "support/bits.h"
#include "target/chip.h"

namespace wavecc::target {

namespace rsrc1 {
constexpr BitField kVgprBlocks{0, 6};  // One less than the count, in blocks of 4 (wave64) or 8 (wave32).
constexpr BitField kSgprBlocks{6, 4};  // Ignored from gfx10.
constexpr BitField kRound32{12, 2};
constexpr BitField kRound16And64{14, 2};
constexpr BitField kDenormals32{16, 2};  // 0 flushes inputs and results, 3 keeps both.
constexpr BitField kDenormals16And64{18, 2};
constexpr BitField kFloatMode{12, 8};  // The four fields above.
constexpr BitField kDx10Clamp{21, 1};
constexpr BitField kIeeeMode{23, 1};
constexpr BitField kWgpMode{29, 1};
constexpr BitField kMemoryOrdered{30, 1};
}  // namespace rsrc1

namespace rsrc2 {
constexpr BitField kScratchEnable{0, 1};
constexpr BitField kUserSgprs{1, 5};
constexpr BitField kTrapPresent{6, 1};
constexpr BitField kWorkgroupIdEnable{7, 3};  // One bit for each of x, y and z.
constexpr BitField kWorkgroupInfoEnable{10, 1};
constexpr BitField kLocalIdCount{11, 2};  // One less than the count.
constexpr BitField kLdsBlocks{15, 9};
constexpr uint32_t kLdsBlockBytes = 512;
}  // namespace rsrc2

namespace rsrc3 {
constexpr BitField kSharedVgprBlocks{0, 4};  // Blocks of 8.
constexpr BitField kPrefetchLines{4, 6};     // Lines of 128 bytes.
}  // namespace rsrc3

// The SGPR that rsrc2::kWorkgroupInfoEnable asks for.
namespace workgroup_info {
constexpr BitField kWaveCount{0, 6};
constexpr BitField kOrderedAppendTerm{6, 12};
constexpr BitField kWaveIndex{20, 5};  // From gfx10.3.
}  // namespace workgroup_info

// Word 0 is the low half of the address, and word 2 the number of records.
namespace buffer_descriptor {
constexpr BitField kWord1AddressHigh{0, 16};
constexpr BitField kWord1Stride{16, 14};
constexpr BitField kWord1Swizzle{30, 2};  // Before gfx11, only the upper bit.
constexpr BitField kWord3Select{0, 12};
constexpr BitField kWord3Format{12, 7};
constexpr BitField kWord3IndexStride{21, 2};
constexpr BitField kWord3AddLaneId{23, 1};
constexpr BitField kWord3ResourceLevel{24, 1};  // 1 on gfx10 and gfx10.3.
constexpr BitField kWord3BoundsMode{28, 2};
}  // namespace buffer_descriptor

// Describes `size` untyped bytes. A load past them gives zero, and a store is dropped.
constexpr std::array<uint32_t, 4> rawBufferDescriptor(const Chip& chip, uint64_t address, uint32_t size) {
  using namespace buffer_descriptor;
  constexpr uint32_t kSelectXyzw = 0xfac;
  constexpr uint32_t kFormat32Float = 22;
  constexpr uint32_t kBoundsRaw = 3;
  return {uint32_t(address), kWord1AddressHigh.put(uint32_t(address >> 32)), size,
          kWord3Select.put(kSelectXyzw) | kWord3Format.put(kFormat32Float) | kWord3BoundsMode.put(kBoundsRaw) |
              kWord3ResourceLevel.put(chip.generation < Generation::Gfx11)};
}

}  // namespace wavecc::target
