// What the physical device says of itself.
#pragma once

#include <vulkan/vulkan_core.h>

namespace wavecc::vulkan {

struct PhysicalDevice;

constexpr uint32_t kApiVersion = VK_MAKE_API_VERSION(0, 1, 3, 239);
// AMD's, so that programs take the paths that they have for the hardware.
constexpr uint32_t kVendorId = 0x1002;

void describeProperties(const PhysicalDevice& device, VkPhysicalDeviceProperties2& properties);

}  // namespace wavecc::vulkan
