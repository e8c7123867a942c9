#include "drivers/vulkan/device/slab_heap.h"

#include <algorithm>
#include <optional>

namespace wavecc::vulkan {

// It lists the blocks rather than the gaps, so that giving one back needs no memory.
struct SlabHeap::Slab {
  struct Range {
    uint64_t begin;
    uint64_t end;
  };

  Slab(const HostMemory& hostMemory, Gpu& gpu, const Kind& kind, uint64_t size)
      : host(hostMemory), memory(gpu, kind.name, size, kind.placement), freeBytes(size) {}

  std::optional<GpuSpan> take(uint64_t size, uint64_t reach) {
    if (size > freeBytes) return std::nullopt;
    // The end is tried first, since blocks seldom leave gaps.
    auto next = blocks.end();
    uint64_t begin = blocks.empty() ? 0 : blocks.back().end;
    if (begin + reach > memory.bytes.size()) {
      begin = 0;
      for (next = blocks.begin(); next != blocks.end() && next->begin < begin + size; ++next) begin = next->end;
      if (begin + reach > memory.bytes.size()) return std::nullopt;
    }
    blocks.insert(next, {begin, begin + size});
    freeBytes -= size;
    return memory.slice(begin, size);
  }

  const HostMemory host;
  const GpuAllocation memory;
  uint64_t freeBytes;
  HostVector<Range> blocks{host};  // In order.
};

SlabHeap::SlabHeap(const HostMemory& memory, Gpu& gpu, const Kind& kind)
    : host(memory), gpu_(gpu), kind_(kind), slabs_(host) {}

SlabHeap::~SlabHeap() = default;

GpuSpan SlabHeap::take(uint64_t size, uint64_t reach) {
  const auto aligned = [this](uint64_t bytes) {
    return (bytes + kind_.alignment - 1) / kind_.alignment * kind_.alignment;
  };
  size = aligned(std::max<uint64_t>(size, 1));
  reach = std::max(size, aligned(reach));

  const std::scoped_lock lock(mutex_);
  for (const Owned<Slab>& slab : slabs_)
    if (const std::optional<GpuSpan> block = slab->take(size, reach)) return *block;

  Owned<Slab> slab = create<Slab>(host, gpu_, kind_, std::max<uint64_t>(size, kind_.slabBytes) + (reach - size));
  if (kind_.filler) fill(slab->memory.bytes);
  const GpuSpan block = *slab->take(size, reach);
  slabs_.push_back(std::move(slab));
  return block;
}

void SlabHeap::giveBack(const GpuSpan& block) {
  fill(block.bytes);
  const std::scoped_lock lock(mutex_);
  const auto home = std::ranges::find_if(slabs_, [&](const Owned<Slab>& each) {
    return block.address - each->memory.address < each->memory.bytes.size();
  });
  Slab& slab = **home;
  slab.blocks.erase(
      std::ranges::lower_bound(slab.blocks, block.address - slab.memory.address, {}, &Slab::Range::begin));
  slab.freeBytes += block.bytes.size();
  // One ordinary slab stays, for a program that makes and ends one object after another.
  if (slab.blocks.empty() && (slabs_.size() > 1 || slab.freeBytes > kind_.slabBytes)) slabs_.erase(home);
}

void SlabHeap::fill(std::span<std::byte> bytes) const {
  std::fill_n(reinterpret_cast<uint32_t*>(bytes.data()), bytes.size() / 4, kind_.filler);
}

}  // namespace wavecc::vulkan
