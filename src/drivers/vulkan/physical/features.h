// The features that work.
#pragma once

#include <vulkan/vulkan_core.h>

#include "target/chip.h"

namespace wavecc::vulkan {

void describeFeatures(const target::Chip& chip, VkPhysicalDeviceFeatures2& features);

// Throws Failure if the application asks for any other. Gives the Vulkan 1.0 features that it asks for.
VkPhysicalDeviceFeatures requireFeatures(const target::Chip& chip, const VkDeviceCreateInfo& info);

}  // namespace wavecc::vulkan
