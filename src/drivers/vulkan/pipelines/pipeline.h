// Shader modules, and the pipelines that are compiled from them.
#pragma once

#include "drivers/vulkan/api/object.h"
#include "drivers/vulkan/device/slab_heap.h"
#include "drivers/vulkan/graphics/state.h"
#include "runner/executable.h"

namespace wavecc::emulator {
struct Fault;
}

namespace wavecc::vulkan {

struct Device;

// The compiler reads it only once a pipeline gives the entry point and the specialisation constants.
struct ShaderModule : Object<ShaderModule, VkShaderModule> {
  ShaderModule(const HostMemory& memory, Device& /*device*/, const VkShaderModuleCreateInfo& info)
      : Object(memory), words(info.pCode, info.pCode + info.codeSize / 4, host) {}

  const HostVector<uint32_t> words;
};

// An executable, loaded for the GPU.
struct Shader {
  Shader(const HostMemory& memory, Device& device, runner::Executable compiled);

  bool holds(uint64_t address) const { return address - code.address < executable.executableBytes; }

  const HostMemory host;
  const runner::Executable executable;
  const SlabHeap::Block code;
};

struct Pipeline : Object<Pipeline, VkPipeline> {
  explicit Pipeline(const HostMemory& memory) : Object(memory) {}

  HostVector<Owned<Shader>> shaders{host};  // In the order that they run.
  std::optional<PipelineState> graphics;
};

// Reports a fault, with its source if the shader is known, and throws.
[[noreturn]] void loseDevice(Device& device, const Pipeline& pipeline, const emulator::Fault& fault,
                             const Shader* shader);

}  // namespace wavecc::vulkan
