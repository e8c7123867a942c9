// What a module declares, read without wavecc's help, and the layout and state that follow from it.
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

  // Takes the resources of another stage too.
  void addResourcesOf(const Interface& other);
  void addBinding(uint32_t setNumber, const VkDescriptorSetLayoutBinding& binding);

  std::string entryPoint;
  VkShaderStageFlagBits stage = VK_SHADER_STAGE_COMPUTE_BIT;
  bool hasPushConstants = false;
  std::vector<std::vector<VkDescriptorSetLayoutBinding>> sets;
  std::map<uint32_t, Constant> constants;  // By specialisation id.
  std::map<uint32_t, VkFormat> formats;    // Of a vertex shader's inputs or a fragment shader's targets, by location.
  VkPrimitiveTopology topology = VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST;  // That a geometry shader takes.
};

// Throws if the module is of a stage that wavecc lacks.
Interface readInterface(std::span<const uint32_t> module);

struct Layout {
  std::vector<VkDescriptorSetLayout> sets;
  VkPipelineLayout pipeline;
};

// Layouts are small, and are left for the end of the process to free.
Layout createLayout(VkDevice device, const Interface& interface);

}  // namespace wavecc::bench
