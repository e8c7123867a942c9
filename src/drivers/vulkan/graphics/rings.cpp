#include "drivers/vulkan/graphics/rings.h"

#include <algorithm>
#include <cstring>

#include "drivers/vulkan/graphics/fixed_function.h"
#include "emulator/graphics/draw.h"
#include "target/graphics_registers.h"
#include "target/image_descriptors.h"
#include "target/registers.h"
#include "wavecc/graphics.h"

namespace wavecc::vulkan {
namespace {

using namespace target;

constexpr uint32_t kTableBytes = WAVECC_RING_SAMPLE_POSITIONS + std::size(kSamplePositions) * 2 * sizeof(float);
constexpr uint32_t kFactorBytes = 48 << 10;
constexpr uint32_t kOffchipBlocks = 8;
constexpr uint32_t kOffchipBytes = kOffchipBlocks * vgt_hs_offchip_param::kLargestBlockBytes;
constexpr uint32_t kAttributeBytes = 2 * spi_attribute_ring::kGranule;
// A workgroup takes up to six waves of ES, and four of GS.
constexpr uint32_t kLegacyRingWaves = 8;

// Swizzled in elements of 16 bytes, 32 vertices to a row. The shader adds the stride.
std::array<uint32_t, 4> attributeDescriptor(const Chip& chip, uint64_t address) {
  using namespace buffer_descriptor;
  std::array<uint32_t, 4> words = typedBufferDescriptor(chip, address, kAttributeBytes, Format::Rgba32Float);
  words[1] = (words[1] & ~kWord1Stride.put(~0U)) | kWord1Swizzle.put(3);
  words[3] |= kWord3IndexStride.put(2);
  return words;
}

}  // namespace

template <typename T>
void Rings::put(uint32_t offset, const T& value) const {
  std::memcpy(&table_.bytes[offset], &value, sizeof value);
}

Rings::Rings(const HostMemory& memory, Device& device)
    : host(memory),
      device_(device),
      table_(device.gpu, "ring table", kTableBytes),
      factors_(device.gpu, "tessellation factor ring", kFactorBytes, emulator::Placement::Low),
      offchip_(device.gpu, "off-chip ring", kOffchipBytes),
      attributes_(device.gpu, "attribute ring", kAttributeBytes + spi_attribute_ring::kGranule) {
  put(WAVECC_RING_TESSELLATION_FACTORS, rawBufferDescriptor(device.chip, factors_.address, kFactorBytes));
  put(WAVECC_RING_TESSELLATION_OFFCHIP, rawBufferDescriptor(device.chip, offchip_.address, kOffchipBytes));
  if (device.chip.has(Feature::AttributeRing))
    put(WAVECC_RING_ATTRIBUTES, attributeDescriptor(device.chip, attributeAddress()));
  for (uint32_t offset = WAVECC_RING_SAMPLE_POSITIONS; const auto [x, y] : kSamplePositions) {
    put(offset, std::array{float(x + 8) / 16, float(y + 8) / 16});
    offset += 2 * sizeof(float);
  }
}

uint64_t Rings::attributeAddress() const {
  return (attributes_.address + spi_attribute_ring::kGranule - 1) & ~uint64_t{spi_attribute_ring::kGranule - 1};
}

void Rings::reserveScratch(uint32_t bytesPerWave) {
  if (bytesPerWave <= scratchBytesPerWave_) return;
  scratch_.emplace(device_.gpu, "scratch", uint64_t{bytesPerWave} * emulator::kResidentWaves);
  scratchBytesPerWave_ = bytesPerWave;
  put(WAVECC_RING_SCRATCH, WAVECC_SCRATCH_BASE(scratch_->address));
}

void Rings::fit(const LegacyRing& ring, std::optional<GpuAllocation>& memory, RegisterFile& registers) {
  if (!registers.has(ring.itemSize)) return;
  const uint32_t bytes = kLegacyRingWaves * 64 * 4 * std::max(registers.get(ring.itemSize), 1U);
  if (!memory || memory->bytes.size() < bytes) {
    const uint64_t address = memory.emplace(device_.gpu, ring.name, bytes).address;
    // A geometry shader fills in the records of its own.
    const uint32_t records = ring.writeSlot == WAVECC_RING_GS_VS_WRITE ? 0 : bytes;
    put(ring.writeSlot, swizzledBufferDescriptor(device_.chip, address, records, ring.lanesInRow));
    put(ring.readSlot, rawBufferDescriptor(device_.chip, address, bytes));
  }
  registers.set(ring.size, memory->bytes.size() / kRingSizeUnit);
}

void Rings::setRegisters(RegisterFile& registers) {
  const Chip& chip = device_.chip;
  if (chip.has(Feature::MergedStages)) {
    for (const ProgramKind kind : {ProgramKind::Hull, ProgramKind::Geometry}) {
      registers.set(programRegisters(chip, kind).pointer, uint32_t(table_.address));
      registers.set(programRegisters(chip, kind).pointer + 4, uint32_t(table_.address >> 32));
    }
  } else {
    fit({"ES-GS ring", kVgtEsgsRingItemsize, kVgtEsgsRingSize, WAVECC_RING_ES_GS_WRITE, WAVECC_RING_ES_GS_READ, 64},
        esGs_, registers);
  }
  if (chip.has(Feature::LegacyStages))
    fit({"GS-VS ring", kVgtGsvsRingItemsize, kVgtGsvsRingSize, WAVECC_RING_GS_VS_WRITE, WAVECC_RING_GS_VS_READ, 16},
        gsVs_, registers);
  registers.set(kVgtTfRingSize, kFactorBytes / 4);
  setFactorRing(registers, factors_.address);
  const vgt_hs_offchip_param::Fields offchip = vgt_hs_offchip_param::fieldsOn(chip);
  registers.set(vgt_hs_offchip_param::kAddress, offchip.blocks.put(kOffchipBlocks - offchip.uncountedBlocks));
  if (chip.has(Feature::AttributeRing)) {
    using namespace spi_attribute_ring;
    registers.set(kBase, uint32_t(attributeAddress() / kGranule));
    registers.set(kSize, kSizeGranules.put(kAttributeBytes / kGranule - 1));
  }
  registers.set(spi_tmpring_size::kAddress,
                spi_tmpring_size::kWaves.put(emulator::kResidentWaves) |
                    spi_tmpring_size::kWaveGranules.put(scratchBytesPerWave_ / chip.limits.scratchGranule));
  if (chip.has(Feature::ArchitectedScratch))
    registers.setPointer({kSpiGfxScratchBase}, {kSpiGfxScratchBase + 4}, scratchAddress());
}

Rings& ringsOf(Device& device) {
  if (!device.rings) device.rings = create<Rings>(device.host, device);
  return *device.rings;
}

}  // namespace wavecc::vulkan
