// A region of GPU memory with a margin of the host's bytes on each side, which nothing may write.
#pragma once

#include <algorithm>
#include <cstring>
#include <vector>

#include "emulator/memory.h"

namespace wavecc::emulator {

class GuardedBytes {
 public:
  static constexpr size_t kMargin = 4096;

  GuardedBytes(Memory& memory, size_t size)
      : host_(2 * kMargin + size, kUntouched),
        inside_(std::span(host_).subspan(kMargin, size)),
        address_(memory.map("guarded", inside_)) {}

  uint64_t address() const { return address_; }
  bool marginsAreWhole() const {
    static const std::vector<std::byte> margin(kMargin, kUntouched);
    return std::memcmp(host_.data(), margin.data(), kMargin) == 0 &&
           std::memcmp(inside_.data() + inside_.size(), margin.data(), kMargin) == 0;
  }
  // Gives whether the region has been written, and undoes that.
  bool takeWrites() {
    if (std::ranges::all_of(inside_, [](std::byte each) { return each == kUntouched; })) return false;
    std::ranges::fill(inside_, kUntouched);
    return true;
  }

 private:
  static constexpr std::byte kUntouched{0xa5};

  std::vector<std::byte> host_;
  std::span<std::byte> inside_;
  uint64_t address_;
};

}  // namespace wavecc::emulator
