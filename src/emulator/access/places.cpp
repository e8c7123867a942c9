#include "emulator/access/places.h"

#include <algorithm>

#include "isa/graphics.h"
#include "target/registers.h"

namespace wavecc::emulator {
namespace {

using namespace target::buffer_descriptor;

uint64_t baseOf(const uint32_t* words) { return uint64_t{kWord1AddressHigh.get(words[1])} << 32 | words[0]; }

uint32_t elementBytesOf(const target::Chip& chip, const uint32_t* words) {
  const uint32_t swizzle = kWord1Swizzle.get(words[1]);
  if (chip.has(target::Feature::AttributeRing)) return swizzle ? 2 << swizzle : 0;
  // The lower bit swizzles only the cache.
  if (!(swizzle & 2)) return 0;
  return rulesOf(chip).fixedElements ? 4 : 2 << kWord3ElementSize.get(words[3]);
}

// Each dword is in range or not as a whole.
uint32_t bytesBelow(uint64_t limit, uint64_t offset, uint32_t bytes) {
  if (offset + bytes <= limit) return bytes;
  return offset < limit ? roundDown(uint32_t(limit - offset), 4) : 0;
}

}  // namespace

std::byte* atomicTarget(const Place& place, uint32_t bytes, uint32_t lane) {
  if (place.stride != 4) fault(Fault::Kind::Access, lane, "an atomic cannot reach scratch");
  // The host's copy of every memory is aligned as the GPU's is.
  if (reinterpret_cast<uintptr_t>(place.dword) % bytes != 0)
    fault(Fault::Kind::Alignment, lane, "an atomic's address is not aligned to {} bytes", bytes);
  return place.dword;
}

uint32_t GlobalMemory::findRegion(uint64_t address, uint32_t bytes, Lane lane, Reach reach) {
  const Memory::Region* region = memory_.regionBefore(address);
  if (!region) fault(Fault::Kind::Access, lane, "{} bytes at {:#x} are outside every allocation", bytes, address);
  const uint64_t offset = region->offsetOf(address);
  const uint64_t end = reach == Reach::LastDword ? (region->size + 3) & ~uint64_t{3} : region->size;
  if (offset >= region->size || offset + bytes > end) {
    fault(Fault::Kind::Access, lane,
          "{} bytes at {:#x} are outside every allocation: at offset {} of '{}', which has {} bytes", bytes, address,
          offset, region->name, region->size);
  }
  start_ = address - offset;
  size_ = region->size;
  bytes_ = region->bytes.get();
  return std::min<uint64_t>(bytes, size_ - offset);
}

void faultInLds(const Wave& wave, uint32_t address, uint32_t bytes, uint32_t alignment, uint32_t lane) {
  if (uint64_t{address} + bytes <= wave.lds.size())
    fault(Fault::Kind::Alignment, lane, "the LDS address {:#x} is not aligned to {} bytes", address, alignment);
  fault(Fault::Kind::Access, lane, "{} bytes at {:#x} are outside the {} bytes of LDS that the program declares", bytes,
        address, wave.lds.size());
}

void checkLdsBound(const Wave& wave, const Place& place, uint32_t lane) {
  const uint32_t address = place.dword - wave.lds.data();
  const uint32_t bound = kLdsBound.get(wave.scalars[unsigned(isa::Operand::M0)]);
  if (std::max(address, roundDown(address + place.bytesInRange - 1, 4)) >= bound)
    fault(Fault::Kind::Access, lane, "the LDS address {:#x} is past the {} bytes that M0 allows", address, bound);
}

Place locateInScratch(const Wave& wave, uint64_t column, uint32_t stride, uint32_t offset, uint32_t bytes,
                      uint32_t lane) {
  const uint64_t first = (column - wave.scratchAddress + uint64_t{offset / 4} * stride) & lowBits(kAddressBits);
  const uint64_t last = first + uint64_t{(offset % 4 + bytes - 1) / 4} * stride;
  if (last + 4 > wave.scratch.size()) {
    fault(Fault::Kind::Access, lane,
          "{} bytes at offset {} from {:#x} are outside the wave's scratch, which is {} bytes for each lane at {:#x}",
          bytes, offset, column - 4 * lane, wave.scratch.size() / wave.size, wave.scratchAddress);
  }
  return {wave.scratch.data() + first, uint16_t(stride), uint8_t(offset % 4), uint8_t(bytes)};
}

BufferUse::BufferUse(const isa::Instruction& instruction, bool formatted)
    : descriptor(instruction.sources[0]),
      address(instruction.sources[1]),
      immediate(isa::bufferOffset(instruction)),
      hasIndex(instruction.modifiers.indexEnable),
      hasOffset(instruction.modifiers.offsetEnable),
      isAddress64(instruction.modifiers.address64),
      isFormatted(formatted),
      reach(!formatted && isa::info(instruction.opcode).has(isa::Trait::Load) ? Reach::LastDword : Reach::LastByte) {}

BufferDescriptor::BufferDescriptor(Wave& wave, const BufferUse& use)
    : wave_(wave), use_(use), rules_(rulesOf(*wave.chip)) {
  const uint32_t* words = &wave.scalar(use.descriptor);
  base_ = baseOf(words);
  stride_ = kWord1Stride.get(words[1]);
  records_ = words[2];
  indexStride_ = 8 << kWord3IndexStride.get(words[3]);
  addsLane_ = kWord3AddLaneId.get(words[3]);
  elementBytes_ = elementBytesOf(*wave.chip, words);
  isScratch_ = addsLane_ && elementBytes_ == 4 &&
               wave.memory->regionBefore(base_) == wave.memory->regionBefore(wave.scratchAddress);
  if (rules_.ranges == RangeRule::BoundsField) {
    bounds_ = Bounds(kWord3BoundsMode.get(words[3]));
    if (bounds_ == Bounds::Offset && elementBytes_ && stride_) bounds_ = Bounds::IndexAndOffset;
    return;
  }
  const uint32_t dataFormat = kWord3DataFormat.get(words[3]);
  const bool widensStride = addsLane_ && rules_.laneIdWidensStride && !use.isFormatted;
  if (widensStride) stride_ |= dataFormat << kWord1Stride.width;
  bounds_ = impliedBounds();
  // A descriptor without a format is unbound.
  if (dataFormat == 0 && !widensStride) {
    bounds_ = Bounds::Empty;
    records_ = 0;
  }
}

BufferDescriptor::Bounds BufferDescriptor::impliedBounds() const {
  if (use_.isAddress64) return Bounds::Unchecked;
  switch (rules_.ranges) {
    case RangeRule::Stride:
      if (!stride_) return Bounds::Position;
      return use_.hasIndex || addsLane_ ? Bounds::IndexAndOffset : Bounds::Index;
    case RangeRule::StrideAndSwizzle: return stride_ && elementBytes_ ? Bounds::Index : Bounds::Position;
    default:
      if (use_.hasIndex) return stride_ ? Bounds::Index : Bounds::Unchecked;
      return addsLane_ ? Bounds::Unchecked : Bounds::Offset;
  }
}

uint32_t BufferDescriptor::bytesInRange(uint32_t index, uint32_t offset, uint64_t position, uint32_t scalarOffset,
                                        uint32_t bytes) const {
  if (wave_.chip->has(target::Erratum::UncheckedScalarOffset)) scalarOffset = 0;
  switch (bounds_) {
    case Bounds::IndexAndOffset: return index < records_ ? bytesBelow(stride_, offset, bytes) : 0;
    case Bounds::Index: return index < records_ ? bytes : 0;
    case Bounds::Empty: return records_ ? bytes : 0;
    case Bounds::Offset: return bytesBelow(records_, uint64_t{offset} + scalarOffset, bytes);
    case Bounds::Position: return bytesBelow(records_, position + scalarOffset, bytes);
    default: return bytes;
  }
}

Place BufferDescriptor::locate(GlobalMemory& memory, uint32_t scalarOffset, uint32_t bytes, uint32_t lane) const {
  const uint32_t index = (use_.hasIndex ? wave_.lane(use_.address, lane) : 0) + (addsLane_ ? lane : 0);
  const uint32_t offset = (use_.hasOffset ? wave_.lane(use_.address + use_.hasIndex, lane) : 0) + use_.immediate;
  uint64_t position = uint64_t{index} * stride_ + offset;
  if (elementBytes_) {
    // The older chips check a swizzled offset before it wraps.
    if (!rules_.fixedElements && offset < use_.immediate) return {};
    position = uint64_t{roundDown(index, indexStride_)} * stride_ + index % indexStride_ * elementBytes_ +
               uint64_t{roundDown(offset, elementBytes_)} * indexStride_ + offset % elementBytes_;
  }
  bytes = bytesInRange(index, offset, position, scalarOffset, bytes);
  if (bytes == 0) return {};
  const uint64_t address =
      base_ + scalarOffset + position + (use_.isAddress64 ? wave_.readLane(use_.address, 2, lane) : 0);
  if (!wave_.chip->has(target::Feature::UnalignedBufferAccess) && !use_.isFormatted && address % std::min(bytes, 4U))
    fault(Fault::Kind::Alignment, lane, "{} bytes at {:#x} are not aligned, as this chip needs", bytes, address);
  return elementBytes_ ? locateSwizzled(memory, address, offset, bytes, lane)
                       : memory.locate(address, bytes, lane, use_.reach);
}

Place BufferDescriptor::locateSwizzled(GlobalMemory& memory, uint64_t address, uint32_t offset, uint32_t bytes,
                                       uint32_t lane) const {
  const uint32_t pitch = elementBytes_ * indexStride_, skew = offset % elementBytes_;
  const uint32_t furtherElements = (skew + bytes - 1) / elementBytes_;
  if (furtherElements && !(rules_.fixedElements && elementBytes_ == 4))
    fault(Fault::Kind::Alignment, lane, "{} bytes at offset {} span two elements of a swizzled buffer", bytes, offset);
  if (isScratch_)
    return locateInScratch(wave_, address - skew - uint64_t{offset / 4} * pitch, pitch, offset, bytes, lane);
  if (!furtherElements) return memory.locate(address, bytes, lane);
  std::byte* first = memory.locate(address - skew, furtherElements * pitch + 4, lane).dword;
  return {first, uint16_t(pitch), uint8_t(skew), uint8_t(bytes)};
}

Place locateInScalarBuffer(const Wave& wave, GlobalMemory& memory, isa::Operand first, uint64_t offset,
                           uint32_t bytes) {
  const uint32_t* words = &wave.scalars[unsigned(first)];
  const uint64_t base = baseOf(words) & ~uint64_t{std::min(bytes, 4U) - 1};
  const uint64_t size = uint64_t{words[2]} * std::max(kWord1Stride.get(words[1]), 1U);
  // These chips touch the memory anyway. Near the end, it may well share a page with the buffer.
  constexpr uint64_t kLargePage = 1 << 16;
  if (offset >= size + kLargePage && wave.chip->has(target::Erratum::UncheckedScalarOffset))
    memory.locate(base + offset, bytes, kWholeWave, Reach::LastDword);
  bytes = bytesBelow(size, offset, bytes);
  return bytes ? memory.locate(base + offset, bytes, kWholeWave, Reach::LastDword) : Place{};
}

}  // namespace wavecc::emulator
