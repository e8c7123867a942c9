// Recorded descriptor set layouts, laid out in memory as wavecc's Vulkan driver would.
#pragma once

#include <deque>

#include "formats/fossilize/archive.h"
#include "wavecc/wavecc.h"

namespace wavecc::formats::fossilize {

// Libraries may each give some of the sets; the first pipeline layout that has a set counts. The bindings point into
// `conversions`.
std::vector<wavecc_binding> readLayout(const Archive& archive, std::span<const uint64_t> pipelineLayouts,
                                       std::deque<wavecc_ycbcr_conversion>& conversions);

}  // namespace wavecc::formats::fossilize
