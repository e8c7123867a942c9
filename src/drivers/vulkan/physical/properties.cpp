#include "drivers/vulkan/physical/properties.h"

#include <cstdio>
#include <string>

#include "drivers/vulkan/api/structures.h"
#include "drivers/vulkan/device/instance.h"
#include "drivers/vulkan/physical/excerpts.h"
#include "drivers/vulkan/physical/limits.h"
#include "drivers/vulkan/physical/newer_extensions.h"
#include "drivers/vulkan/physical/offers.h"
#include "drivers/vulkan/resources/memory.h"
#include "wavecc/wavecc.h"

namespace wavecc::vulkan {
namespace {

struct Properties {
  VkPhysicalDeviceProperties v10;
  VkPhysicalDeviceVulkan11Properties v11;
  VkPhysicalDeviceVulkan12Properties v12;
  VkPhysicalDeviceVulkan13Properties v13;
  VkPhysicalDeviceTransformFeedbackPropertiesEXT feedback = {
      .maxTransformFeedbackStreams = kStreams,
      .maxTransformFeedbackBuffers = kFeedbackBuffers,
      .maxTransformFeedbackBufferSize = kLargestAllocation,
      .maxTransformFeedbackStreamDataSize = 512,
      .maxTransformFeedbackBufferDataSize = 512,
      .maxTransformFeedbackBufferDataStride = 512,
      .transformFeedbackQueries = VK_TRUE,
      .transformFeedbackStreamsLinesTriangles = VK_TRUE,
      .transformFeedbackRasterizationStreamSelect = VK_TRUE,
      .transformFeedbackDraw = VK_TRUE,
  };
  VkPhysicalDeviceProvokingVertexPropertiesEXT provoking = {.provokingVertexModePerPipeline = VK_TRUE};
  VkPhysicalDeviceVertexAttributeDivisorPropertiesEXT divisors = {.maxVertexAttribDivisor = UINT32_MAX};
  VkPhysicalDeviceExtendedDynamicState3PropertiesEXT dynamic3 = {};
  VkPhysicalDeviceFragmentShaderBarycentricPropertiesKHR barycentrics = {};
  VkShaderStageFlags matrixStages = 0;
};

// clang-format off
// NOLINTNEXTLINE(bugprone-macro-parentheses): offsetof takes bare names.
#define ROW(type, part, first, last) WAVECC_EXCERPT(Properties, type, part.first, part.last)
constexpr Excerpt kExcerpts[] = {
    ROW(PROPERTIES_2, v10, apiVersion, sparseProperties),
    ROW(VULKAN_1_1_PROPERTIES, v11, deviceUUID, maxMemoryAllocationSize),
    ROW(SUBGROUP_PROPERTIES, v11, subgroupSize, subgroupQuadOperationsInAllStages),
    ROW(POINT_CLIPPING_PROPERTIES, v11, pointClippingBehavior, pointClippingBehavior),
    ROW(MULTIVIEW_PROPERTIES, v11, maxMultiviewViewCount, maxMultiviewInstanceIndex),
    ROW(PROTECTED_MEMORY_PROPERTIES, v11, protectedNoFault, protectedNoFault),
    ROW(ID_PROPERTIES, v11, deviceUUID, deviceLUIDValid),
    ROW(MAINTENANCE_3_PROPERTIES, v11, maxPerSetDescriptors, maxMemoryAllocationSize),
    ROW(VULKAN_1_2_PROPERTIES, v12, driverID, framebufferIntegerColorSampleCounts),
    ROW(DRIVER_PROPERTIES, v12, driverID, conformanceVersion),
    ROW(FLOAT_CONTROLS_PROPERTIES, v12, denormBehaviorIndependence, shaderRoundingModeRTZFloat64),
    ROW(DESCRIPTOR_INDEXING_PROPERTIES, v12, maxUpdateAfterBindDescriptorsInAllPools, maxDescriptorSetUpdateAfterBindInputAttachments),
    ROW(DEPTH_STENCIL_RESOLVE_PROPERTIES, v12, supportedDepthResolveModes, independentResolve),
    ROW(SAMPLER_FILTER_MINMAX_PROPERTIES, v12, filterMinmaxSingleComponentFormats, filterMinmaxImageComponentMapping),
    ROW(TIMELINE_SEMAPHORE_PROPERTIES, v12, maxTimelineSemaphoreValueDifference, maxTimelineSemaphoreValueDifference),
    ROW(VULKAN_1_3_PROPERTIES, v13, minSubgroupSize, maxBufferSize),
    ROW(SUBGROUP_SIZE_CONTROL_PROPERTIES, v13, minSubgroupSize, requiredSubgroupSizeStages),
    ROW(INLINE_UNIFORM_BLOCK_PROPERTIES, v13, maxInlineUniformBlockSize, maxDescriptorSetUpdateAfterBindInlineUniformBlocks),
    ROW(SHADER_INTEGER_DOT_PRODUCT_PROPERTIES, v13, integerDotProduct8BitUnsignedAccelerated, integerDotProductAccumulatingSaturating64BitMixedSignednessAccelerated),
    ROW(TEXEL_BUFFER_ALIGNMENT_PROPERTIES, v13, storageTexelBufferOffsetAlignmentBytes, uniformTexelBufferOffsetSingleTexelAlignment),
    ROW(MAINTENANCE_4_PROPERTIES, v13, maxBufferSize, maxBufferSize),
    ROW(TRANSFORM_FEEDBACK_PROPERTIES_EXT, feedback, maxTransformFeedbackStreams, transformFeedbackDraw),
    ROW(PROVOKING_VERTEX_PROPERTIES_EXT, provoking, provokingVertexModePerPipeline, transformFeedbackPreservesTriangleFanProvokingVertex),
    ROW(VERTEX_ATTRIBUTE_DIVISOR_PROPERTIES_EXT, divisors, maxVertexAttribDivisor, maxVertexAttribDivisor),
    ROW(EXTENDED_DYNAMIC_STATE_3_PROPERTIES_EXT, dynamic3, dynamicPrimitiveTopologyUnrestricted, dynamicPrimitiveTopologyUnrestricted),
    ROW(FRAGMENT_SHADER_BARYCENTRIC_PROPERTIES_KHR, barycentrics, triStripVertexOrderIndependentOfProvokingVertex, triStripVertexOrderIndependentOfProvokingVertex),
    {kMatrixPropertiesType, offsetof(Properties, matrixStages), offsetof(Properties, matrixStages) + sizeof(VkShaderStageFlags)},
};
#undef ROW
// clang-format on

constexpr VkSubgroupFeatureFlags kSubgroupOperations =
    VK_SUBGROUP_FEATURE_BASIC_BIT | VK_SUBGROUP_FEATURE_VOTE_BIT | VK_SUBGROUP_FEATURE_ARITHMETIC_BIT |
    VK_SUBGROUP_FEATURE_BALLOT_BIT | VK_SUBGROUP_FEATURE_SHUFFLE_BIT | VK_SUBGROUP_FEATURE_SHUFFLE_RELATIVE_BIT |
    VK_SUBGROUP_FEATURE_CLUSTERED_BIT | VK_SUBGROUP_FEATURE_QUAD_BIT | kSubgroupRotateBits;

constexpr VkPhysicalDeviceVulkan11Properties kVersion11 = {
    .subgroupSupportedStages = VK_SHADER_STAGE_ALL_GRAPHICS | VK_SHADER_STAGE_COMPUTE_BIT,
    .subgroupSupportedOperations = kSubgroupOperations,
    .subgroupQuadOperationsInAllStages = VK_TRUE,
    .maxMultiviewViewCount = 8,
    .maxMultiviewInstanceIndex = INT32_MAX,
    .maxPerSetDescriptors = kMostDescriptors,
    .maxMemoryAllocationSize = kLargestAllocation,
};

constexpr VkPhysicalDeviceVulkan12Properties kVersion12 = {
    .driverID = VK_DRIVER_ID_MAX_ENUM,  // Khronos has given this driver no id.
    .denormBehaviorIndependence = VK_SHADER_FLOAT_CONTROLS_INDEPENDENCE_32_BIT_ONLY,
    .roundingModeIndependence = VK_SHADER_FLOAT_CONTROLS_INDEPENDENCE_32_BIT_ONLY,
    .shaderSignedZeroInfNanPreserveFloat32 = VK_TRUE,
    .shaderDenormPreserveFloat32 = VK_TRUE,
    .shaderDenormFlushToZeroFloat32 = VK_TRUE,
    .shaderRoundingModeRTEFloat32 = VK_TRUE,
    .shaderRoundingModeRTZFloat32 = VK_TRUE,
    .maxUpdateAfterBindDescriptorsInAllPools = 16 * kMostDescriptors,
    .robustBufferAccessUpdateAfterBind = VK_TRUE,
    .maxPerStageDescriptorUpdateAfterBindSamplers = kMostDescriptors,
    .maxPerStageDescriptorUpdateAfterBindUniformBuffers = kMostDescriptors,
    .maxPerStageDescriptorUpdateAfterBindStorageBuffers = kMostDescriptors,
    .maxPerStageDescriptorUpdateAfterBindSampledImages = kMostDescriptors,
    .maxPerStageDescriptorUpdateAfterBindStorageImages = kMostDescriptors,
    .maxPerStageDescriptorUpdateAfterBindInputAttachments = kMostDescriptors,
    .maxPerStageUpdateAfterBindResources = kMostDescriptors,
    .maxDescriptorSetUpdateAfterBindSamplers = kMostDescriptors,
    .maxDescriptorSetUpdateAfterBindUniformBuffers = kMostDescriptors,
    .maxDescriptorSetUpdateAfterBindUniformBuffersDynamic = kMostDynamicBuffers / 2,
    .maxDescriptorSetUpdateAfterBindStorageBuffers = kMostDescriptors,
    .maxDescriptorSetUpdateAfterBindStorageBuffersDynamic = kMostDynamicBuffers / 2,
    .maxDescriptorSetUpdateAfterBindSampledImages = kMostDescriptors,
    .maxDescriptorSetUpdateAfterBindStorageImages = kMostDescriptors,
    .maxDescriptorSetUpdateAfterBindInputAttachments = kMostDescriptors,
    .supportedDepthResolveModes = VK_RESOLVE_MODE_SAMPLE_ZERO_BIT,
    .supportedStencilResolveModes = VK_RESOLVE_MODE_SAMPLE_ZERO_BIT,
    .independentResolveNone = VK_TRUE,
    .independentResolve = VK_TRUE,
    .filterMinmaxSingleComponentFormats = VK_TRUE,
    .maxTimelineSemaphoreValueDifference = UINT64_MAX,
    .framebufferIntegerColorSampleCounts = kSampleCounts,
};

constexpr VkPhysicalDeviceVulkan13Properties kVersion13 = {
    .maxSubgroupSize = 64,
    .requiredSubgroupSizeStages = VK_SHADER_STAGE_COMPUTE_BIT,
    .maxInlineUniformBlockSize = kLargestInlineBlock,
    .maxPerStageDescriptorInlineUniformBlocks = kMostInlineBlocks,
    .maxPerStageDescriptorUpdateAfterBindInlineUniformBlocks = kMostInlineBlocks,
    .maxDescriptorSetInlineUniformBlocks = kMostInlineBlocks,
    .maxDescriptorSetUpdateAfterBindInlineUniformBlocks = kMostInlineBlocks,
    .maxInlineUniformTotalSize = kMostInlineBlocks * kLargestInlineBlock,
    .storageTexelBufferOffsetAlignmentBytes = kTexelBufferAlignment,
    .uniformTexelBufferOffsetAlignmentBytes = kTexelBufferAlignment,
    .maxBufferSize = kLargestAllocation,
};

static_assert(WAVECC_KEY_BYTES == VK_UUID_SIZE);

uint32_t driverVersion() {
  uint32_t version = 0;
  const char* text = wavecc_version();
  for (const unsigned shift : {22, 12, 0}) {
    char* end = nullptr;
    version |= uint32_t(std::strtoul(text, &end, 10)) << shift;
    text = *end ? end + 1 : end;
  }
  return version;
}

void addWhatDiffers(const target::Chip& chip, Properties& all) {
  VkPhysicalDeviceVulkan12Properties& v12 = all.v12;
  v12.shaderSignedZeroInfNanPreserveFloat16 = v12.shaderDenormPreserveFloat16 = v12.shaderDenormFlushToZeroFloat16 =
      v12.shaderRoundingModeRTEFloat16 = v12.shaderRoundingModeRTZFloat16 = offers(chip, Offer::Halves);
  v12.shaderSignedZeroInfNanPreserveFloat64 = v12.shaderDenormPreserveFloat64 = v12.shaderDenormFlushToZeroFloat64 =
      v12.shaderRoundingModeRTEFloat64 = v12.shaderRoundingModeRTZFloat64 = offers(chip, Offer::DoubleControls);
  v12.filterMinmaxImageComponentMapping = offers(chip, Offer::SwizzledMinMax);
  all.v13.integerDotProduct4x8BitPackedUnsignedAccelerated = all.v13.integerDotProduct4x8BitPackedSignedAccelerated =
      chip.has(target::Feature::DotProducts);
  if (offers(chip, Offer::Matrices)) all.matrixStages = VK_SHADER_STAGE_COMPUTE_BIT;
  all.v13.minSubgroupSize = chip.has(target::Feature::Wave32) ? 32 : 64;
  all.v13.maxComputeWorkgroupSubgroups = kLargestWorkgroup / all.v13.minSubgroupSize;
}

}  // namespace

void describeProperties(const PhysicalDevice& device, VkPhysicalDeviceProperties2& properties) {
  Properties all = {{.apiVersion = kApiVersion,
                     .driverVersion = driverVersion(),
                     .vendorID = kVendorId,
                     .deviceID = device.chip.elfMachine,
                     .deviceType = VK_PHYSICAL_DEVICE_TYPE_CPU,
                     .limits = limitsOf(device.chip)},
                    kVersion11,
                    kVersion12,
                    kVersion13};
  const std::string chip(device.chip.name);
  copyText(all.v10.deviceName, ("wavecc emulator (" + chip + ")").c_str());
  std::memcpy(all.v10.pipelineCacheUUID, wavecc_build_id(), VK_UUID_SIZE);
  ("wavecc " + chip).copy(reinterpret_cast<char*>(all.v11.deviceUUID), VK_UUID_SIZE);
  std::memcpy(all.v11.driverUUID, wavecc_build_id(), VK_UUID_SIZE);
  copyText(all.v12.driverName, "wavecc");
  copyText(all.v12.driverInfo, wavecc_version());
  all.v11.subgroupSize = device.waveSize;
  addWhatDiffers(device.chip, all);
  fillChain(&properties, &all, kExcerpts);
}

}  // namespace wavecc::vulkan
