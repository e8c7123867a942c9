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
struct MatrixFeatures {
  VkBool32 cooperative;
  VkBool32 robust;
};

// VkCooperativeMatrixPropertiesKHR. Its enumerations have the values of NVIDIA's.
struct MatrixProductProperties {
  VkStructureType type;
  void* next;
  uint32_t rows, columns, depth;
  VkComponentTypeNV a, b, c, result;
  VkBool32 saturates;
  VkScopeNV scope;
};
using GetMatrixProducts = VkResult (*)(VkPhysicalDevice, uint32_t*, MatrixProductProperties*);

constexpr auto kMatrixFeaturesType = VkStructureType(1000506000);
constexpr auto kMatrixPropertiesType = VkStructureType(1000506002);
constexpr auto kReconvergenceFeaturesType = VkStructureType(1000434000);
constexpr auto kRotateFeaturesType = VkStructureType(1000416000);
constexpr VkSubgroupFeatureFlags kSubgroupRotateBits = 0x600;  // Whole and clustered.

}  // namespace wavecc::vulkan
