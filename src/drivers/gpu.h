// The emulator, in the place of a kernel driver: it maps memory and runs dispatches. Any thread may call it.
#pragma once

#include <cstddef>
#include <cstdint>
#include <mutex>
#include <span>

#include "emulator/memory.h"

namespace wavecc::emulator {
struct Dispatch;
struct Result;
struct Settings;
}  // namespace wavecc::emulator

namespace wavecc::drivers {

// Bytes as the GPU and the host each reach them.
struct GpuSpan {
  GpuSpan from(uint64_t offset) const { return {address + offset, bytes.subspan(offset)}; }
  GpuSpan slice(uint64_t offset, uint64_t size) const { return {address + offset, bytes.subspan(offset, size)}; }

  uint64_t address = 0;
  std::span<std::byte> bytes;
};

struct OutOfGpuMemory {};

class Gpu {
 public:
  // Every allocation counts against it, the driver's own too.
  static constexpr uint64_t kHeapBytes = uint64_t{8} << 30;
  // Where emulator::Placement::Window lies.
  static constexpr uint64_t kAddressWindow = uint64_t{emulator::Memory::kDefaultWindow} << 32;

  emulator::Result run(const emulator::Dispatch& dispatch, const emulator::Settings& settings);

  // Calls `work(memory)` while no other thread can reach the memory. It must not make or end a GpuAllocation.
  template <typename Work>
  auto exclusively(Work work) {
    const std::scoped_lock lock(mutex_);
    return work(memory_);
  }

 private:
  friend class GpuAllocation;

  std::mutex mutex_;
  emulator::Memory memory_;
  uint64_t usedBytes_ = 0;
};

// Zeros at the start of a page. Running out throws OutOfGpuMemory. A fault calls the memory by its name.
class GpuAllocation : public GpuSpan {
 public:
  GpuAllocation(Gpu& gpu, const char* name, uint64_t size,
                emulator::Placement placement = emulator::Placement::Anywhere);
  // Lets the GPU reach the caller's own memory instead.
  GpuAllocation(Gpu& gpu, const char* name, std::span<std::byte> borrowed);
  GpuAllocation(const GpuAllocation&) = delete;
  GpuAllocation& operator=(const GpuAllocation&) = delete;
  ~GpuAllocation();

 private:
  Gpu& gpu_;
  bool isBorrowed_ = false;
};

}  // namespace wavecc::drivers
