// Shader modules, and the compute pipelines that are compiled from them.
#pragma once

#include "drivers/vulkan/api/object.h"
#include "drivers/vulkan/device/slab_heap.h"
#include "runner/executable.h"

namespace wavecc::vulkan {

struct Device;

// The compiler reads it only once a pipeline gives the entry point and the specialisation constants.
struct ShaderModule : Object<ShaderModule, VkShaderModule> {
  ShaderModule(const HostMemory& memory, Device& /*device*/, const VkShaderModuleCreateInfo& info)
      : Object(memory), words(info.pCode, info.pCode + info.codeSize / 4, host) {}

  const HostVector<uint32_t> words;
};

struct Pipeline : Object<Pipeline, VkPipeline> {
  Pipeline(const HostMemory& memory, Device& device, runner::Executable compiled);

  const runner::Executable executable;
  const SlabHeap::Block code;
};

}  // namespace wavecc::vulkan
