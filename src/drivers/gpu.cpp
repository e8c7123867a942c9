#include "drivers/gpu.h"

#include <sys/mman.h>

#include "emulator/dispatch.h"
#include "support/diagnostic.h"

namespace wavecc::drivers {

emulator::Result Gpu::run(const emulator::Dispatch& dispatch, const emulator::Settings& settings) {
  const std::scoped_lock lock(mutex_);
  return emulator::run(memory_, dispatch, settings);
}

// Pages cost the host nothing until they are touched.
GpuAllocation::GpuAllocation(Gpu& gpu, const char* name, uint64_t size, emulator::Placement placement) : gpu_(gpu) {
  const std::scoped_lock lock(gpu.mutex_);
  void* pages = size > Gpu::kHeapBytes - gpu.usedBytes_
                    ? MAP_FAILED
                    : mmap(nullptr, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (pages == MAP_FAILED) throw OutOfGpuMemory();
  const auto unmap = [size](void* start) { munmap(start, size); };
  std::unique_ptr<void, decltype(unmap)> guard(pages, unmap);
  try {
    address = gpu.memory_.map(name, {static_cast<std::byte*>(pages), size}, placement);
  } catch (const Error&) {
    throw OutOfGpuMemory();
  }
  bytes = {static_cast<std::byte*>(guard.release()), size};
  gpu.usedBytes_ += size;
}

GpuAllocation::GpuAllocation(Gpu& gpu, const char* name, std::span<std::byte> borrowed) : gpu_(gpu), isBorrowed_(true) {
  address = gpu.exclusively([&](emulator::Memory& memory) { return memory.map(name, borrowed); });
  bytes = borrowed;
}

// NOLINTNEXTLINE(bugprone-exception-escape): releasing fails only for an address that was never mapped.
GpuAllocation::~GpuAllocation() {
  const std::scoped_lock lock(gpu_.mutex_);
  gpu_.memory_.release(address);
  if (isBorrowed_) return;
  gpu_.usedBytes_ -= bytes.size();
  munmap(bytes.data(), bytes.size());
}

}  // namespace wavecc::drivers
