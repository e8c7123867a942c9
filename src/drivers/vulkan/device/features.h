// The features that work.
#pragma once

#include <vulkan/vulkan_core.h>

namespace wavecc::vulkan {

void describeFeatures(VkPhysicalDeviceFeatures2& features);

// Throws Failure if the application asks for any other. Gives the Vulkan 1.0 features that it asks for.
VkPhysicalDeviceFeatures requireFeatures(const VkDeviceCreateInfo& info);

}  // namespace wavecc::vulkan
