// What a compute module declares, read without wavecc's help, and the layout that follows from it.
#pragma once

#include <vulkan/vulkan.h>

#include <cstdint>
#include <span>
#include <string>
#include <vector>

namespace wavecc::bench {

struct Interface {
  std::string entryPoint;
  bool hasPushConstants = false;
  std::vector<std::vector<VkDescriptorSetLayoutBinding>> sets;
};

// Throws if the module is not a compute shader, or binds anything but buffers.
Interface readInterface(std::span<const uint32_t> module);

}  // namespace wavecc::bench
