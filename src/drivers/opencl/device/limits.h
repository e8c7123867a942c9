// The limits that the device reports, and that commands check.
#pragma once

#include <cstddef>
#include <cstdint>

#include "drivers/gpu.h"

namespace wavecc::opencl {

// A kernel that requires a larger workgroup may have it. A higher limit would leave every kernel fewer registers.
constexpr size_t kLargestWorkgroup = 256;
constexpr uint64_t kLargestAllocation = drivers::Gpu::kHeapBytes / 4;
constexpr size_t kBufferAlignment = 128;  // That of long16.
constexpr size_t kMostBufferTexels = size_t{1} << 27;
constexpr size_t kPrintfBytes = size_t{4} << 20;

}  // namespace wavecc::opencl
