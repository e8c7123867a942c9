// Has a Vulkan driver compile one pipeline, and reports what that cost and what came of it.
#pragma once

#include <map>
#include <span>
#include <string>
#include <vector>

#include "device.h"

namespace wavecc::bench {

using Statistics = std::map<std::string, uint64_t>;

using Module = std::vector<uint32_t>;

// The driver's own statistics summed over its executables, their largest "Wave size", and the least "Microseconds" of
// `repeat` further compiles. Only a compute shader is asked for `waveSize`.
Statistics measurePipeline(VkDevice device, std::span<const Module> modules, uint32_t waveSize, uint32_t repeat);

struct Listing {
  uint32_t waveSize;
  std::string assembly;
};

// What the driver shows of each executable.
std::vector<Listing> listPipeline(VkDevice device, std::span<const Module> modules, uint32_t waveSize);

}  // namespace wavecc::bench
