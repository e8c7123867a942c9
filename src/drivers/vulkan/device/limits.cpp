// Those of graphics are left at zero.
#include "drivers/vulkan/device/limits.h"

#include "drivers/vulkan/resources/memory.h"
#include "wavecc/wavecc.h"

namespace wavecc::vulkan {
namespace {

constexpr VkSampleCountFlags kSampleCounts =
    VK_SAMPLE_COUNT_1_BIT | VK_SAMPLE_COUNT_2_BIT | VK_SAMPLE_COUNT_4_BIT | VK_SAMPLE_COUNT_8_BIT;

constexpr VkPhysicalDeviceLimits kLimits = {
    .maxImageDimension1D = 16384,
    .maxImageDimension2D = 16384,
    .maxImageDimension3D = 2048,
    .maxImageDimensionCube = 16384,
    .maxImageArrayLayers = 2048,
    .maxTexelBufferElements = 1 << 27,
    .maxUniformBufferRange = kLargestAllocation,
    .maxStorageBufferRange = kLargestAllocation,
    .maxPushConstantsSize = kPushConstantBytes,
    .maxMemoryAllocationCount = 1 << 15,
    .maxSamplerAllocationCount = 1 << 16,
    .bufferImageGranularity = 1,
    .maxBoundDescriptorSets = kMostSets,
    .maxPerStageDescriptorSamplers = kMostDescriptors,
    .maxPerStageDescriptorUniformBuffers = kMostDescriptors,
    .maxPerStageDescriptorStorageBuffers = kMostDescriptors,
    .maxPerStageDescriptorSampledImages = kMostDescriptors,
    .maxPerStageDescriptorStorageImages = kMostDescriptors,
    .maxPerStageDescriptorInputAttachments = kMostDescriptors,
    .maxPerStageResources = kMostDescriptors,
    .maxDescriptorSetSamplers = kMostDescriptors,
    .maxDescriptorSetUniformBuffers = kMostDescriptors,
    .maxDescriptorSetUniformBuffersDynamic = kMostDynamicBuffers / 2,
    .maxDescriptorSetStorageBuffers = kMostDescriptors,
    .maxDescriptorSetStorageBuffersDynamic = kMostDynamicBuffers / 2,
    .maxDescriptorSetSampledImages = kMostDescriptors,
    .maxDescriptorSetStorageImages = kMostDescriptors,
    .maxDescriptorSetInputAttachments = kMostDescriptors,
    .maxComputeWorkGroupCount = {INT32_MAX, WAVECC_MOST_WORKGROUPS_YZ, WAVECC_MOST_WORKGROUPS_YZ},
    .maxComputeWorkGroupInvocations = kLargestWorkgroup,
    .maxComputeWorkGroupSize = {kLargestWorkgroup, kLargestWorkgroup, kLargestWorkgroup},
    .subTexelPrecisionBits = 8,
    .mipmapPrecisionBits = 8,
    .maxSamplerLodBias = 15,
    .maxSamplerAnisotropy = 1,
    .minMemoryMapAlignment = 4096,
    .minTexelBufferOffsetAlignment = kTexelBufferAlignment,
    .minUniformBufferOffsetAlignment = kBufferAlignment,
    .minStorageBufferOffsetAlignment = kBufferAlignment,
    .minTexelOffset = -32,
    .maxTexelOffset = 31,
    .minTexelGatherOffset = -32,
    .maxTexelGatherOffset = 31,
    .sampledImageColorSampleCounts = kSampleCounts,
    .sampledImageIntegerSampleCounts = kSampleCounts,
    .sampledImageDepthSampleCounts = kSampleCounts,
    .sampledImageStencilSampleCounts = kSampleCounts,
    .storageImageSampleCounts = kSampleCounts,
    .timestampComputeAndGraphics = VK_TRUE,
    .timestampPeriod = 1,
    .discreteQueuePriorities = 2,
    .optimalBufferCopyOffsetAlignment = 1,
    .optimalBufferCopyRowPitchAlignment = 1,
    .nonCoherentAtomSize = 64,
};

}  // namespace

VkPhysicalDeviceLimits limitsOf(const target::Chip& chip) {
  VkPhysicalDeviceLimits limits = kLimits;
  limits.maxComputeSharedMemorySize = chip.limits.ldsPerWorkgroup;
  return limits;
}

}  // namespace wavecc::vulkan
