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

struct Listing {
  uint32_t waveSize;
  std::string assembly;
};

struct Measurement {
  // The driver's own, summed over its executables; their largest "Wave size"; and "Microseconds".
  Statistics statistics;
  std::vector<Listing> listings;  // What the driver shows of each executable, if they were asked for.
};

// The time is the least of `repeat` further compiles. Only a compute shader is asked for `waveSize`.
Measurement measurePipeline(VkDevice device, std::span<const Module> modules, uint32_t waveSize, uint32_t repeat,
                            bool lists);

}  // namespace wavecc::bench
