// What a compute module declares, read without wavecc's help, and the layout that follows from it.
#pragma once

#include <vulkan/vulkan.h>

#include <cstdint>
#include <map>
#include <span>
#include <string>
#include <vector>

namespace wavecc::bench {

constexpr uint32_t kPushConstantBytes = 256;

struct Interface {
  struct Constant {
    bool isFloat;
    uint32_t bytes;
  };

  std::string entryPoint;
  bool hasPushConstants = false;
  std::vector<std::vector<VkDescriptorSetLayoutBinding>> sets;
  std::map<uint32_t, Constant> constants;  // By specialisation id.
};

// Throws if the module is not a compute shader, or binds anything but buffers.
Interface readInterface(std::span<const uint32_t> module);

struct Layout {
  std::vector<VkDescriptorSetLayout> sets;
  VkPipelineLayout pipeline;
};

// Layouts are small, and are left for the end of the process to free.
Layout createLayout(VkDevice device, const Interface& interface);

}  // namespace wavecc::bench
