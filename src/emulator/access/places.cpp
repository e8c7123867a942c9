#include "emulator/access/places.h"

#include "target/registers.h"

namespace wavecc::emulator {
namespace {

// Each dword is in range or not as a whole.
uint32_t bytesBelow(uint64_t limit, uint64_t offset, uint32_t bytes) {
  if (offset + bytes <= limit) return bytes;
  return offset < limit ? roundDown(uint32_t(limit - offset), 4) : 0;
}

}  // namespace

void GlobalMemory::findRegion(uint64_t address, uint32_t bytes, Lane lane) {
  const Memory::Region* region = memory_.regionBefore(address);
  if (!region) fault(Fault::Kind::Access, lane, "{} bytes at {:#x} are outside every allocation", bytes, address);
  const uint64_t offset = region->offsetOf(address);
  if (offset + bytes > region->size) {
    fault(Fault::Kind::Access, lane,
          "{} bytes at {:#x} are outside every allocation: at offset {} of '{}', which has {} bytes", bytes, address,
          offset, region->name, region->size);
  }
  start_ = address - offset;
  size_ = region->size;
  bytes_ = region->bytes.get();
}

void faultInLds(const Wave& wave, uint32_t address, uint32_t bytes, uint32_t alignment, uint32_t lane) {
  if (uint64_t{address} + bytes <= wave.lds.size())
    fault(Fault::Kind::Alignment, lane, "the LDS address {:#x} is not aligned to {} bytes", address, alignment);
  fault(Fault::Kind::Access, lane, "{} bytes at {:#x} are outside the {} bytes of LDS that the program declares", bytes,
        address, wave.lds.size());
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

BufferDescriptor::BufferDescriptor(const Wave& wave, isa::Operand first) : wave_(wave) {
  using namespace target::buffer_descriptor;
  const uint32_t* words = &wave.scalars[unsigned(first)];
  base_ = uint64_t{kWord1AddressHigh.get(words[1])} << 32 | words[0];
  stride_ = kWord1Stride.get(words[1]);
  records_ = words[2];
  indexStride_ = 8 << kWord3IndexStride.get(words[3]);
  bounds_ = Bounds(kWord3BoundsMode.get(words[3]));
  constexpr uint32_t kElementBytes[] = {0, 4, 4, 16};
  elementBytes_ = kElementBytes[kWord1Swizzle.get(words[1])];
  addsLane_ = kWord3AddLaneId.get(words[3]);
}

uint32_t BufferDescriptor::bytesInRange(uint32_t index, uint32_t offset, uint32_t scalarOffset, uint32_t bytes) const {
  switch (bounds_) {
    case Bounds::IndexAndOffset: return index < records_ ? bytesBelow(stride_, offset, bytes) : 0;
    case Bounds::Index: return index < records_ ? bytes : 0;
    case Bounds::Empty: return records_ ? bytes : 0;
    default:
      if (elementBytes_ && stride_) return index < records_ ? bytesBelow(stride_, offset, bytes) : 0;
      return bytesBelow(records_, uint64_t{offset} + scalarOffset, bytes);
  }
}

Place BufferDescriptor::locate(GlobalMemory& memory, uint32_t index, uint32_t offset, uint32_t scalarOffset,
                               uint32_t bytes, uint32_t lane) const {
  if (addsLane_) index += lane;
  bytes = bytesInRange(index, offset, scalarOffset, bytes);
  if (bytes == 0) return {};
  const uint64_t start = base_ + scalarOffset;
  if (!elementBytes_) return memory.locate(start + uint64_t{index} * stride_ + offset, bytes, lane);
  const uint64_t column =
      start + uint64_t{roundDown(index, indexStride_)} * stride_ + index % indexStride_ * elementBytes_;
  const uint32_t pitch = elementBytes_ * indexStride_, skew = offset % elementBytes_;
  if (addsLane_ && elementBytes_ == 4) return locateInScratch(wave_, column, pitch, offset, bytes, lane);
  if (skew + bytes > elementBytes_)
    fault(Fault::Kind::Alignment, lane, "{} bytes at offset {} span two elements of a swizzled buffer", bytes, offset);
  return memory.locate(column + uint64_t{offset / elementBytes_} * pitch + skew, bytes, lane);
}

Place BufferDescriptor::locateScalar(GlobalMemory& memory, uint64_t offset, uint32_t bytes) const {
  bytes = bytesBelow(uint64_t{records_} * (stride_ ? stride_ : 1), offset, bytes);
  return bytes ? memory.locate((base_ & ~uint64_t{3}) + offset, bytes, kWholeWave) : Place{};
}

}  // namespace wavecc::emulator
