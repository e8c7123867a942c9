// Finds the host's bytes for an address in each of the GPU's memories, or faults.
#pragma once

#include "emulator/wave/generations.h"
#include "emulator/wave/wave.h"

namespace wavecc::emulator {

// Where one lane's data lies. Scratch interleaves the lanes, so its dwords are not adjacent.
struct Place {
  std::byte* dword;  // Byte k of the data is `skew + k` bytes on from here, where every 4 count as `stride`.
  uint16_t stride;
  uint8_t skew;
  uint8_t bytesInRange;  // A buffer gives zero for the rest, and drops writes to them.

  static Place linear(std::byte* bytes, uint32_t count) { return {bytes, 4, 0, uint8_t(count)}; }
  std::byte* at(uint32_t index) const { return dword + (skew + index) / 4 * stride + (skew + index) % 4; }
};

using Places = std::array<Place, 64>;

// Faults unless an atomic of this size can work on the place.
std::byte* atomicTarget(const Place& place, uint32_t bytes, uint32_t lane);

// Compilers load the whole of a dword that a program reads a part of. Past a region's end, the rest is out of range.
enum class Reach : uint8_t { LastByte, LastDword };

// Remembers the last region, which the next lane most likely wants too.
class GlobalMemory {
 public:
  explicit GlobalMemory(const Wave& wave) : memory_(*wave.memory) {}

  Place locate(uint64_t address, uint32_t bytes, Lane lane, Reach reach = Reach::LastByte) {
    if (address - start_ >= size_ || bytes > size_ - (address - start_)) [[unlikely]]
      bytes = findRegion(address, bytes, lane, reach);
    return Place::linear(bytes_ + (address - start_), bytes);
  }

 private:
  // Gives how many of the bytes the region has.
  uint32_t findRegion(uint64_t address, uint32_t bytes, Lane lane, Reach reach);

  const Memory& memory_;
  uint64_t start_ = 0;
  uint64_t size_ = 0;
  std::byte* bytes_ = nullptr;
};

[[noreturn]] void faultInLds(const Wave& wave, uint32_t address, uint32_t bytes, uint32_t alignment, uint32_t lane);

inline Place locateInLds(const Wave& wave, uint32_t address, uint32_t bytes, uint32_t alignment, uint32_t lane) {
  if (uint64_t{address} + bytes > wave.lds.size() || (address & (alignment - 1))) [[unlikely]]
    faultInLds(wave, address, bytes, alignment, lane);
  return Place::linear(wave.lds.data() + address, bytes);
}

// With Feature::LdsBoundInM0, faults if the last dword of a place in LDS starts at or past that bound.
void checkLdsBound(const Wave& wave, const Place& place, uint32_t lane);

// `column` is the address of the lane's first dword, and `stride` the distance to its next.
Place locateInScratch(const Wave& wave, uint64_t column, uint32_t stride, uint32_t offset, uint32_t bytes,
                      uint32_t lane);

// How an instruction addresses its buffer, and how far it may reach in any memory.
struct BufferUse {
  BufferUse(const isa::Instruction& instruction, bool formatted);

  isa::Operand descriptor;
  isa::Operand address;
  uint32_t immediate;
  bool hasIndex, hasOffset, isAddress64, isFormatted;
  Reach reach;
};

class BufferDescriptor {
 public:
  BufferDescriptor(Wave& wave, const BufferUse& use);

  Place locate(GlobalMemory& memory, uint32_t scalarOffset, uint32_t bytes, uint32_t lane) const;
  bool isRing() const { return elementBytes_ && !isScratch_; }

 private:
  // The first four are the values of the descriptor's field.
  enum class Bounds : uint8_t { IndexAndOffset, Index, Empty, Offset, Position, Unchecked };

  Bounds impliedBounds() const;
  uint32_t bytesInRange(uint32_t index, uint32_t offset, uint64_t position, uint32_t scalarOffset,
                        uint32_t bytes) const;
  Place locateSwizzled(GlobalMemory& memory, uint64_t address, uint32_t offset, uint32_t bytes, uint32_t lane) const;

  Wave& wave_;
  const BufferUse& use_;
  const GenerationRules& rules_;
  uint64_t base_;
  uint32_t stride_;
  uint32_t records_;
  uint32_t indexStride_;
  uint32_t elementBytes_;  // Of what a swizzled buffer interleaves. Zero for any other.
  Bounds bounds_;
  bool addsLane_;
  bool isScratch_;
};

// For s_buffer_load. `first` is the descriptor.
Place locateInScalarBuffer(const Wave& wave, GlobalMemory& memory, isa::Operand first, uint64_t offset, uint32_t bytes);

}  // namespace wavecc::emulator
