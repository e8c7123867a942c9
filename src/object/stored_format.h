// Numbers and layouts of AMDHSA's ELF files, which both the reader and the writer need.
#pragma once

#include <array>
#include <cstdint>

namespace wavecc::object {

constexpr uint8_t kAmdHsaAbi = 64;
constexpr uint32_t kVersionOfAbiZero = 2;
constexpr uint32_t kMetadataNote = 32;
constexpr uint64_t kLargestImage = uint64_t{1} << 30;

enum RelocationNumber : uint8_t { kAbsolute32Low = 1, kAbsolute32High = 2, kAbsolute64 = 3, kRelative64 = 13 };

struct StoredDescriptor {
  uint32_t ldsBytes;
  uint32_t scratchBytesPerLane;
  uint32_t kernargBytes;
  uint32_t reserved0;
  uint64_t codeOffset;
  std::array<uint32_t, 5> reserved1;
  uint32_t rsrc3;
  uint32_t rsrc1;
  uint32_t rsrc2;
  uint16_t properties;
  std::array<uint16_t, 3> reserved2;
};
static_assert(sizeof(StoredDescriptor) == 64);

}  // namespace wavecc::object
