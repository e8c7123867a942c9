// Bit layouts of the registers that launch a program, and of the descriptors that it reads.
#pragma once

#include <array>
#include <bit>
#include <cstdint>

#include "support/bits.h"
#include "target/chip.h"

namespace wavecc::target {

namespace rsrc1 {
constexpr BitField kVgprBlocks{0, 6};  // One less than the count, in blocks of vgprBlock.
constexpr BitField kSgprBlocks{6, 4};  // One less than the count, in blocks of 8. Only with AllocatedSgprs.
constexpr BitField kRound32{12, 2};
constexpr BitField kRound16And64{14, 2};
constexpr BitField kDenormals32{16, 2};  // 0 flushes inputs and results, 3 keeps both.
constexpr BitField kDenormals16And64{18, 2};
constexpr BitField kFloatMode{12, 8};  // The four fields above.
constexpr BitField kDx10Clamp{21, 1};  // These two only with IeeeModeBit.
constexpr BitField kIeeeMode{23, 1};
constexpr BitField kWgpMode{29, 1};  // These three only with WorkgroupProcessors.
constexpr BitField kMemoryOrdered{30, 1};
constexpr BitField kForwardProgress{31, 1};
constexpr uint32_t kSgprBlock = 8;
constexpr uint32_t vgprBlock(uint32_t waveSize) { return 256 / waveSize; }
}  // namespace rsrc1

namespace rsrc2 {
constexpr BitField kScratchEnable{0, 1};
constexpr BitField kUserSgprs{1, 5};
constexpr BitField kTrapPresent{6, 1};
constexpr BitField kWorkgroupIdEnable{7, 3};  // One bit for each of x, y and z.
constexpr BitField kWorkgroupInfoEnable{10, 1};
constexpr BitField kLocalIdCount{11, 2};  // One less than the count.
constexpr BitField kMemoryViolationEnable{14, 1};
constexpr BitField kLdsBlocks{15, 9};
constexpr uint32_t kLdsBlockBytes = 512;  // From gfx7.
constexpr uint32_t ldsBlockBytes(const Chip& chip) {
  return chip.limits.ldsGranule < kLdsBlockBytes ? chip.limits.ldsGranule : kLdsBlockBytes;
}

// The bits that send a wave which violates memory to the trap handler. On gfx12 it always goes there.
constexpr uint32_t trapBits(const Chip& chip, BitField memoryViolationEnable = kMemoryViolationEnable) {
  return chip.generation >= Generation::Gfx12 ? 0 : kTrapPresent.put(1) | memoryViolationEnable.put(1);
}
}  // namespace rsrc2

namespace rsrc3 {
constexpr BitField kSharedVgprBlocks{0, 4};
constexpr uint32_t kSharedVgprBlock = 8;
// Lines of 128 bytes.
constexpr BitField prefetchLines(const Chip& chip) {
  return {4, uint8_t(chip.generation >= Generation::Gfx12 ? 8 : chip.has(Feature::InstructionPrefetchSize) ? 6 : 0)};
}
}  // namespace rsrc3

// The SGPR that rsrc2::kWorkgroupInfoEnable asks for.
namespace workgroup_info {
constexpr BitField kWaveCount{0, 6};
constexpr BitField kOrderedAppendTerm{6, 12};  // The wave's index, while ordered appends are off.
constexpr BitField kWaveIndex{20, 5};          // With WaveIndexField.
}  // namespace workgroup_info

// With IdsInTrapTemporaries. The registers are given by their operand numbers.
namespace trap_temporaries {
constexpr uint8_t kWorkgroupIdsYz = 115, kWaveInfo = 116, kWorkgroupIdX = 117;
constexpr BitField kWorkgroupIdY{0, 16};
constexpr BitField kWorkgroupIdZ{16, 16};
constexpr BitField kWaveIndex{25, 5};
}  // namespace trap_temporaries

// Word 0 is the low half of the address, and word 2 the number of records.
namespace buffer_descriptor {
constexpr BitField kWord1AddressHigh{0, 16};
constexpr BitField kWord1Stride{16, 14};
constexpr BitField kWord1Swizzle{30, 2};  // Before gfx11, only the upper bit.
constexpr BitField kWord3Select{0, 12};
constexpr BitField kWord3Padding{0, 2};  // Not the hardware's, which ignores the selects of untyped accesses.
constexpr BitField kWord3Format{12, 7};  // With UnifiedFormats. Otherwise these three:
constexpr BitField kWord3NumberFormat{12, 3};
constexpr BitField kWord3DataFormat{15, 4};   // On gfx8 and gfx9, kWord3AddLaneId makes it the top of the stride.
constexpr BitField kWord3ElementSize{19, 2};  // 2 to 16 bytes. On gfx9 it is always 4.
constexpr BitField kWord3IndexStride{21, 2};  // 8 to 64.
constexpr BitField kWord3AddLaneId{23, 1};
constexpr BitField kWord3ResourceLevel{24, 1};  // 1 on gfx10 and gfx10.3.
constexpr BitField kWord3BoundsMode{28, 2};     // From gfx10.

// What an access is checked against. Before gfx10 the descriptor's stride and the instruction decide.
enum class BoundsMode : uint8_t { IndexAndOffset, Index, None, Offset };

// `format` is a formatNumber.
constexpr uint32_t makeWord3(const Chip& chip, uint32_t format, uint32_t select, BoundsMode bounds) {
  if (!chip.has(Feature::UnifiedFormats))
    return kWord3Select.put(select) | kWord3DataFormat.put(format) | kWord3NumberFormat.put(format >> 4);
  return kWord3Select.put(select) | kWord3Format.put(format) | kWord3BoundsMode.put(uint32_t(bounds)) |
         kWord3ResourceLevel.put(chip.generation < Generation::Gfx11);
}

// The formatNumber, or zero if the descriptor has no format.
constexpr uint32_t formatOf(const Chip& chip, uint32_t word3) {
  if (chip.has(Feature::UnifiedFormats)) return kWord3Format.get(word3);
  return kWord3DataFormat.get(word3) ? kWord3DataFormat.get(word3) | kWord3NumberFormat.get(word3) << 4 : 0;
}

constexpr uint32_t untypedWord3(const Chip& chip, BoundsMode bounds) {
  constexpr uint32_t kSelectXyzw = 0xfac;
  const uint32_t r32Float = chip.has(Feature::UnifiedFormats) ? 22 : 0x74;
  return makeWord3(chip, r32Float, kSelectXyzw, bounds);
}
}  // namespace buffer_descriptor

// Describes `size` untyped bytes. A load past them gives zero, and a store is dropped.
constexpr std::array<uint32_t, 4> rawBufferDescriptor(const Chip& chip, uint64_t address, uint32_t size) {
  using namespace buffer_descriptor;
  return {uint32_t(address), kWord1AddressHigh.put(uint32_t(address >> 32)), size,
          untypedWord3(chip, BoundsMode::Offset)};
}

// Describes a uniform or storage buffer. Code may load the rest of a dword that a shader reads a part of, so the size
// is rounded up. The length of a runtime array takes the padding off again.
constexpr std::array<uint32_t, 4> shaderBufferDescriptor(const Chip& chip, uint64_t address, uint64_t size) {
  if (size > UINT32_MAX - 3) return rawBufferDescriptor(chip, address, size > UINT32_MAX ? UINT32_MAX : uint32_t(size));
  const uint32_t padded = roundUp(uint32_t(size), 4);
  std::array<uint32_t, 4> words = rawBufferDescriptor(chip, address, padded);
  words[3] |= buffer_descriptor::kWord3Padding.put(padded - uint32_t(size));
  return words;
}

// Describes unchecked memory in which the dwords of `lanes` lanes alternate, as scratch memory and GCN's rings do.
// `stride` is the bytes that one lane has.
constexpr std::array<uint32_t, 4> swizzledBufferDescriptor(const Chip& chip, uint64_t address, uint32_t records,
                                                           uint32_t lanes, uint32_t stride = 0) {
  using namespace buffer_descriptor;
  const Generation generation = chip.generation;
  uint32_t word3 = untypedWord3(chip, BoundsMode::None) | kWord3AddLaneId.put(1) |
                   kWord3IndexStride.put(uint32_t(std::countr_zero(lanes / 8)));
  if (generation <= Generation::Gfx8) word3 |= kWord3ElementSize.put(1);
  if (generation == Generation::Gfx8 || generation == Generation::Gfx9) word3 &= ~kWord3DataFormat.put(~0U);
  return {uint32_t(address),
          kWord1AddressHigh.put(uint32_t(address >> 32)) | kWord1Stride.put(stride) |
              kWord1Swizzle.put(generation >= Generation::Gfx11 ? 1 : 2),
          records, word3};
}

}  // namespace wavecc::target
