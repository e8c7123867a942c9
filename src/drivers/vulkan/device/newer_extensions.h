// What the driver offers that is newer than the oldest Vulkan headers we build with.
#pragma once

#include <vulkan/vulkan_core.h>

namespace wavecc::vulkan {

// The fields of each structure of features, after its type and its link.
struct ReconvergenceFeatures {
  VkBool32 maximal;
};
struct RotateFeatures {
  VkBool32 whole;
  VkBool32 clustered;
};

constexpr auto kReconvergenceFeaturesType = VkStructureType(1000434000);
constexpr auto kRotateFeaturesType = VkStructureType(1000416000);
constexpr VkSubgroupFeatureFlags kSubgroupRotateBits = 0x600;  // Whole and clustered.

}  // namespace wavecc::vulkan
