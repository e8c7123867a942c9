// Has a Vulkan driver compile one compute shader, and reports what that cost and what came of it.
#pragma once

#include <map>
#include <span>
#include <string>

#include "device.h"

namespace wavecc::bench {

using Statistics = std::map<std::string, uint64_t>;

// The driver's own statistics, its "Wave size", and the least "Microseconds" of `repeat` further compiles.
Statistics measurePipeline(VkDevice device, std::span<const uint32_t> module, uint32_t waveSize, uint32_t repeat);

}  // namespace wavecc::bench
