// Shares large allocations of GPU memory among many small blocks, of code or of descriptors. Any thread may use it.
#pragma once

#include "drivers/gpu.h"
#include "drivers/vulkan/api/object.h"

namespace wavecc::vulkan {

class SlabHeap {
 public:
  struct Kind {
    const char* name;
    emulator::Placement placement;
    uint32_t slabBytes;
    uint32_t alignment;
    uint32_t filler;  // Every dword that is in no block holds this.
  };

  // It holds the filler at first. Running out throws.
  class Block : public GpuSpan {
   public:
    // The GPU can read `reach` bytes from the block's start without a fault, though they may be another's.
    Block(SlabHeap& heap, uint64_t size, uint64_t reach = 0) : GpuSpan(heap.take(size, reach)), heap_(heap) {}
    Block(const Block&) = delete;
    Block& operator=(const Block&) = delete;
    ~Block() { heap_.giveBack(*this); }

   private:
    SlabHeap& heap_;
  };

  SlabHeap(const HostMemory& memory, Gpu& gpu, const Kind& kind);
  ~SlabHeap();

  const HostMemory host;

 private:
  struct Slab;

  GpuSpan take(uint64_t size, uint64_t reach);
  void giveBack(const GpuSpan& block);
  void fill(std::span<std::byte> bytes) const;

  Gpu& gpu_;
  const Kind kind_;
  std::mutex mutex_;
  HostVector<Owned<Slab>> slabs_;
};

}  // namespace wavecc::vulkan
