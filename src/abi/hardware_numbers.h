// Numbers of the hardware that several stages, or both back ends, must agree on.
#pragma once

#include <cstdint>

namespace wavecc::abi {

constexpr uint32_t kDescriptorSizeByte = 8;  // Where a buffer's descriptor has its number of records.

constexpr uint32_t kMostParameters = 32;         // That reach the pixel stage.
constexpr uint32_t kRecordOffsetRange = 4096;    // Of ir::Record::offset.
constexpr uint32_t kMergedScratchOffset = 5;     // The SGPR that holds it in a merged stage.
constexpr uint32_t kGlobalDataShareBytes = 256;  // That the counters of transform feedback may reach.

}  // namespace wavecc::abi
