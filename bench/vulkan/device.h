// The first Vulkan device, with every core feature on except robust access.
#pragma once

#include <vulkan/vulkan.h>

#include <string>

namespace wavecc::bench {

// It lasts as long as the process.
struct Device {
  // It has one queue, of the first family.
  static Device open(bool withPipelineStatistics);

  VkPhysicalDevice gpu;
  VkDevice handle;
  std::string description;  // The chip, and the driver's version.
};

// Throws if `result` is an error.
void require(VkResult result, const char* action);

}  // namespace wavecc::bench
