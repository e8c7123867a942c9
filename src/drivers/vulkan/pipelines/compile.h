// Calls the compiler. This is the part of the driver that any embedder writes.
#pragma once

#include "drivers/vulkan/api/host_memory.h"
#include "runner/executable.h"

namespace wavecc::vulkan {

struct Device;
class PipelineCache;

struct Compiled {
  runner::Executable executable;
  bool cacheHit = false;  // In the application's cache.
};

// It reports diagnostics, and throws if there is no executable. `cache` may be null.
Compiled compile(const HostMemory& host, Device& device, PipelineCache* cache, const VkComputePipelineCreateInfo& info);

}  // namespace wavecc::vulkan
