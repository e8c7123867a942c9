// Calls the compiler. This is the part of the driver that any embedder writes.
#pragma once

#include <span>

#include "drivers/vulkan/api/host_memory.h"
#include "runner/executable.h"

namespace wavecc::vulkan {

struct Device;
class PipelineCache;

struct CompileRequest {
  VkPipelineCreateFlags flags;
  std::span<const VkPipelineShaderStageCreateInfo> stages;
  VkPipelineLayout layout;
  const wavecc_graphics_state* graphics = nullptr;
  bool dropsFragmentStage = false;
};

struct Compiled {
  std::vector<runner::Executable> executables;
  bool cacheHit = false;  // In the application's cache.
};

VkShaderStageFlags stagesOf(const runner::Executable& executable);

// These report diagnostics, and throw if there is no executable. `cache` may be null.
Compiled compile(const HostMemory& host, Device& device, PipelineCache* cache, const CompileRequest& request);
runner::Executable compilePart(Device& device, std::string_view key, const wavecc_graphics_state& state);

runner::Executable buildTrapHandler(Device& device);

}  // namespace wavecc::vulkan
