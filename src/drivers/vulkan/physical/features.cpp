#include "drivers/vulkan/physical/features.h"

#include "drivers/vulkan/api/entry_point.h"
#include "drivers/vulkan/api/structures.h"
#include "drivers/vulkan/physical/excerpts.h"
#include "drivers/vulkan/physical/newer_extensions.h"
#include "drivers/vulkan/physical/offers.h"

namespace wavecc::vulkan {
namespace {

struct Features {
  VkPhysicalDeviceFeatures v10;
  VkPhysicalDeviceVulkan11Features v11;
  VkPhysicalDeviceVulkan12Features v12;
  VkPhysicalDeviceVulkan13Features v13;
  VkPhysicalDevicePipelineExecutablePropertiesFeaturesKHR executables;
  VkPhysicalDeviceWorkgroupMemoryExplicitLayoutFeaturesKHR sharedLayout;
  VkPhysicalDeviceShaderAtomicFloatFeaturesEXT floatAtomics;
  VkPhysicalDeviceShaderAtomicFloat2FeaturesEXT moreFloatAtomics;
  VkPhysicalDeviceShaderClockFeaturesKHR clocks;
  VkPhysicalDeviceShaderSubgroupUniformControlFlowFeaturesKHR uniformFlow;
  VkPhysicalDeviceColorWriteEnableFeaturesEXT writeEnable;
  VkPhysicalDeviceDepthClipControlFeaturesEXT clipControl;
  VkPhysicalDeviceDepthClipEnableFeaturesEXT clipEnable;
  VkPhysicalDeviceExtendedDynamicStateFeaturesEXT dynamic;
  VkPhysicalDeviceExtendedDynamicState2FeaturesEXT dynamic2;
  VkPhysicalDeviceExtendedDynamicState3FeaturesEXT dynamic3;
  VkPhysicalDeviceVertexInputDynamicStateFeaturesEXT dynamicInput;
  VkPhysicalDeviceVertexAttributeDivisorFeaturesEXT divisors;
  VkPhysicalDeviceIndexTypeUint8FeaturesEXT byteIndices;
  VkPhysicalDevicePrimitiveTopologyListRestartFeaturesEXT listRestart;
  VkPhysicalDeviceProvokingVertexFeaturesEXT provoking;
  VkPhysicalDeviceTransformFeedbackFeaturesEXT feedback;
  VkPhysicalDeviceFragmentShaderBarycentricFeaturesKHR barycentrics;
  ReconvergenceFeatures reconvergence;
  RotateFeatures rotate;
  MatrixFeatures matrices;
};

// Those of every chip.
// clang-format off
constexpr Features kFeatures = {
    .v10 = {
        .robustBufferAccess = VK_TRUE,
        .fullDrawIndexUint32 = VK_TRUE,
        .imageCubeArray = VK_TRUE,
        .independentBlend = VK_TRUE,
        .geometryShader = VK_TRUE,
        .tessellationShader = VK_TRUE,
        .sampleRateShading = VK_TRUE,
        .dualSrcBlend = VK_TRUE,
        .logicOp = VK_TRUE,
        .multiDrawIndirect = VK_TRUE,
        .drawIndirectFirstInstance = VK_TRUE,
        .depthClamp = VK_TRUE,
        .depthBiasClamp = VK_TRUE,
        .fillModeNonSolid = VK_TRUE,
        .depthBounds = VK_TRUE,
        .wideLines = VK_TRUE,
        .largePoints = VK_TRUE,
        .alphaToOne = VK_TRUE,
        .multiViewport = VK_TRUE,
        .occlusionQueryPrecise = VK_TRUE,
        .pipelineStatisticsQuery = VK_TRUE,
        .vertexPipelineStoresAndAtomics = VK_TRUE,
        .fragmentStoresAndAtomics = VK_TRUE,
        .shaderTessellationAndGeometryPointSize = VK_TRUE,
        .shaderImageGatherExtended = VK_TRUE,
        .shaderStorageImageExtendedFormats = VK_TRUE,
        .shaderStorageImageMultisample = VK_TRUE,
        .shaderStorageImageReadWithoutFormat = VK_TRUE,
        .shaderStorageImageWriteWithoutFormat = VK_TRUE,
        .shaderUniformBufferArrayDynamicIndexing = VK_TRUE,
        .shaderSampledImageArrayDynamicIndexing = VK_TRUE,
        .shaderStorageBufferArrayDynamicIndexing = VK_TRUE,
        .shaderStorageImageArrayDynamicIndexing = VK_TRUE,
        .shaderClipDistance = VK_TRUE,
        .shaderCullDistance = VK_TRUE,
        .shaderFloat64 = VK_TRUE,
        .shaderInt64 = VK_TRUE,
        .shaderInt16 = VK_TRUE,
        .variableMultisampleRate = VK_TRUE,
        .inheritedQueries = VK_TRUE,
    },
    .v11 = {
        .storageBuffer16BitAccess = VK_TRUE,
        .uniformAndStorageBuffer16BitAccess = VK_TRUE,
        .storagePushConstant16 = VK_TRUE,
        .multiview = VK_TRUE,
        .multiviewGeometryShader = VK_TRUE,
        .multiviewTessellationShader = VK_TRUE,
        .variablePointersStorageBuffer = VK_TRUE,
        .variablePointers = VK_TRUE,
        .samplerYcbcrConversion = VK_TRUE,
        .shaderDrawParameters = VK_TRUE,
    },
    .v12 = {
        .samplerMirrorClampToEdge = VK_TRUE,
        .drawIndirectCount = VK_TRUE,
        .storageBuffer8BitAccess = VK_TRUE,
        .uniformAndStorageBuffer8BitAccess = VK_TRUE,
        .storagePushConstant8 = VK_TRUE,
        .shaderBufferInt64Atomics = VK_TRUE,
        .shaderSharedInt64Atomics = VK_TRUE,
        .shaderInt8 = VK_TRUE,
        .descriptorIndexing = VK_TRUE,
        .shaderInputAttachmentArrayDynamicIndexing = VK_TRUE,
        .shaderUniformTexelBufferArrayDynamicIndexing = VK_TRUE,
        .shaderStorageTexelBufferArrayDynamicIndexing = VK_TRUE,
        .shaderUniformBufferArrayNonUniformIndexing = VK_TRUE,
        .shaderSampledImageArrayNonUniformIndexing = VK_TRUE,
        .shaderStorageBufferArrayNonUniformIndexing = VK_TRUE,
        .shaderStorageImageArrayNonUniformIndexing = VK_TRUE,
        .shaderInputAttachmentArrayNonUniformIndexing = VK_TRUE,
        .shaderUniformTexelBufferArrayNonUniformIndexing = VK_TRUE,
        .shaderStorageTexelBufferArrayNonUniformIndexing = VK_TRUE,
        .descriptorBindingUniformBufferUpdateAfterBind = VK_TRUE,
        .descriptorBindingSampledImageUpdateAfterBind = VK_TRUE,
        .descriptorBindingStorageImageUpdateAfterBind = VK_TRUE,
        .descriptorBindingStorageBufferUpdateAfterBind = VK_TRUE,
        .descriptorBindingUniformTexelBufferUpdateAfterBind = VK_TRUE,
        .descriptorBindingStorageTexelBufferUpdateAfterBind = VK_TRUE,
        .descriptorBindingUpdateUnusedWhilePending = VK_TRUE,
        .descriptorBindingPartiallyBound = VK_TRUE,
        .descriptorBindingVariableDescriptorCount = VK_TRUE,
        .runtimeDescriptorArray = VK_TRUE,
        .samplerFilterMinmax = VK_TRUE,
        .scalarBlockLayout = VK_TRUE,
        .imagelessFramebuffer = VK_TRUE,
        .uniformBufferStandardLayout = VK_TRUE,
        .shaderSubgroupExtendedTypes = VK_TRUE,
        .separateDepthStencilLayouts = VK_TRUE,
        .hostQueryReset = VK_TRUE,
        .timelineSemaphore = VK_TRUE,
        .bufferDeviceAddress = VK_TRUE,
        .vulkanMemoryModel = VK_TRUE,
        .vulkanMemoryModelDeviceScope = VK_TRUE,
        .vulkanMemoryModelAvailabilityVisibilityChains = VK_TRUE,
        .shaderOutputViewportIndex = VK_TRUE,
        .shaderOutputLayer = VK_TRUE,
        .subgroupBroadcastDynamicId = VK_TRUE,
    },
    .v13 = {
        .robustImageAccess = VK_TRUE,
        .inlineUniformBlock = VK_TRUE,
        .descriptorBindingInlineUniformBlockUpdateAfterBind = VK_TRUE,
        .pipelineCreationCacheControl = VK_TRUE,
        .privateData = VK_TRUE,
        .shaderDemoteToHelperInvocation = VK_TRUE,
        .shaderTerminateInvocation = VK_TRUE,
        .subgroupSizeControl = VK_TRUE,
        .computeFullSubgroups = VK_TRUE,
        .synchronization2 = VK_TRUE,
        .shaderZeroInitializeWorkgroupMemory = VK_TRUE,
        .dynamicRendering = VK_TRUE,
        .shaderIntegerDotProduct = VK_TRUE,
        .maintenance4 = VK_TRUE,
    },
    .executables = {
        .pipelineExecutableInfo = VK_TRUE,
    },
    .sharedLayout = {
        .workgroupMemoryExplicitLayout = VK_TRUE,
        .workgroupMemoryExplicitLayoutScalarBlockLayout = VK_TRUE,
        .workgroupMemoryExplicitLayout8BitAccess = VK_TRUE,
        .workgroupMemoryExplicitLayout16BitAccess = VK_TRUE,
    },
    .floatAtomics = {
        .shaderBufferFloat32Atomics = VK_TRUE,
        .shaderBufferFloat32AtomicAdd = VK_TRUE,
        .shaderBufferFloat64Atomics = VK_TRUE,
        .shaderBufferFloat64AtomicAdd = VK_TRUE,
        .shaderSharedFloat32Atomics = VK_TRUE,
        .shaderSharedFloat32AtomicAdd = VK_TRUE,
        .shaderSharedFloat64Atomics = VK_TRUE,
        .shaderSharedFloat64AtomicAdd = VK_TRUE,
    },
    .moreFloatAtomics = {
        .shaderBufferFloat32AtomicMinMax = VK_TRUE,
        .shaderBufferFloat64AtomicMinMax = VK_TRUE,
        .shaderSharedFloat32AtomicMinMax = VK_TRUE,
        .shaderSharedFloat64AtomicMinMax = VK_TRUE,
    },
    .clocks = {
        .shaderSubgroupClock = VK_TRUE,
    },
    .uniformFlow = {
        .shaderSubgroupUniformControlFlow = VK_TRUE,
    },
    .writeEnable = {
        .colorWriteEnable = VK_TRUE,
    },
    .clipControl = {
        .depthClipControl = VK_TRUE,
    },
    .clipEnable = {
        .depthClipEnable = VK_TRUE,
    },
    .dynamic = {
        .extendedDynamicState = VK_TRUE,
    },
    .dynamic2 = {
        .extendedDynamicState2 = VK_TRUE,
        .extendedDynamicState2LogicOp = VK_TRUE,
    },
    .dynamic3 = {
        .extendedDynamicState3DepthClampEnable = VK_TRUE,
        .extendedDynamicState3PolygonMode = VK_TRUE,
        .extendedDynamicState3SampleMask = VK_TRUE,
        .extendedDynamicState3AlphaToCoverageEnable = VK_TRUE,
        .extendedDynamicState3AlphaToOneEnable = VK_TRUE,
        .extendedDynamicState3LogicOpEnable = VK_TRUE,
        .extendedDynamicState3ColorBlendEnable = VK_TRUE,
        .extendedDynamicState3ColorBlendEquation = VK_TRUE,
        .extendedDynamicState3ColorWriteMask = VK_TRUE,
        .extendedDynamicState3DepthClipEnable = VK_TRUE,
        .extendedDynamicState3DepthClipNegativeOneToOne = VK_TRUE,
    },
    .dynamicInput = {
        .vertexInputDynamicState = VK_TRUE,
    },
    .divisors = {
        .vertexAttributeInstanceRateDivisor = VK_TRUE,
        .vertexAttributeInstanceRateZeroDivisor = VK_TRUE,
    },
    .listRestart = {
        .primitiveTopologyListRestart = VK_TRUE,
        .primitiveTopologyPatchListRestart = VK_TRUE,
    },
    .provoking = {
        .provokingVertexLast = VK_TRUE,
        .transformFeedbackPreservesProvokingVertex = VK_TRUE,
    },
    .feedback = {
        .transformFeedback = VK_TRUE,
        .geometryStreams = VK_TRUE,
    },
    .reconvergence = {
        .maximal = VK_TRUE,
    },
    .rotate = {
        .whole = VK_TRUE,
        .clustered = VK_TRUE,
    },
};

// NOLINTNEXTLINE(bugprone-macro-parentheses): offsetof takes bare names.
#define ROW(type, part, first, last) WAVECC_EXCERPT(Features, type, part.first, part.last)
constexpr Excerpt kExcerpts[] = {
    ROW(FEATURES_2, v10, robustBufferAccess, inheritedQueries),
    ROW(VULKAN_1_1_FEATURES, v11, storageBuffer16BitAccess, shaderDrawParameters),
    ROW(16BIT_STORAGE_FEATURES, v11, storageBuffer16BitAccess, storageInputOutput16),
    ROW(MULTIVIEW_FEATURES, v11, multiview, multiviewTessellationShader),
    ROW(VARIABLE_POINTERS_FEATURES, v11, variablePointersStorageBuffer, variablePointers),
    ROW(PROTECTED_MEMORY_FEATURES, v11, protectedMemory, protectedMemory),
    ROW(SAMPLER_YCBCR_CONVERSION_FEATURES, v11, samplerYcbcrConversion, samplerYcbcrConversion),
    ROW(SHADER_DRAW_PARAMETERS_FEATURES, v11, shaderDrawParameters, shaderDrawParameters),
    ROW(VULKAN_1_2_FEATURES, v12, samplerMirrorClampToEdge, subgroupBroadcastDynamicId),
    ROW(8BIT_STORAGE_FEATURES, v12, storageBuffer8BitAccess, storagePushConstant8),
    ROW(SHADER_ATOMIC_INT64_FEATURES, v12, shaderBufferInt64Atomics, shaderSharedInt64Atomics),
    ROW(SHADER_FLOAT16_INT8_FEATURES, v12, shaderFloat16, shaderInt8),
    ROW(DESCRIPTOR_INDEXING_FEATURES, v12, shaderInputAttachmentArrayDynamicIndexing, runtimeDescriptorArray),
    ROW(SCALAR_BLOCK_LAYOUT_FEATURES, v12, scalarBlockLayout, scalarBlockLayout),
    ROW(VULKAN_MEMORY_MODEL_FEATURES, v12, vulkanMemoryModel, vulkanMemoryModelAvailabilityVisibilityChains),
    ROW(IMAGELESS_FRAMEBUFFER_FEATURES, v12, imagelessFramebuffer, imagelessFramebuffer),
    ROW(UNIFORM_BUFFER_STANDARD_LAYOUT_FEATURES, v12, uniformBufferStandardLayout, uniformBufferStandardLayout),
    ROW(SHADER_SUBGROUP_EXTENDED_TYPES_FEATURES, v12, shaderSubgroupExtendedTypes, shaderSubgroupExtendedTypes),
    ROW(SEPARATE_DEPTH_STENCIL_LAYOUTS_FEATURES, v12, separateDepthStencilLayouts, separateDepthStencilLayouts),
    ROW(HOST_QUERY_RESET_FEATURES, v12, hostQueryReset, hostQueryReset),
    ROW(TIMELINE_SEMAPHORE_FEATURES, v12, timelineSemaphore, timelineSemaphore),
    ROW(BUFFER_DEVICE_ADDRESS_FEATURES, v12, bufferDeviceAddress, bufferDeviceAddressMultiDevice),
    ROW(VULKAN_1_3_FEATURES, v13, robustImageAccess, maintenance4),
    ROW(SHADER_TERMINATE_INVOCATION_FEATURES, v13, shaderTerminateInvocation, shaderTerminateInvocation),
    ROW(SHADER_DEMOTE_TO_HELPER_INVOCATION_FEATURES, v13, shaderDemoteToHelperInvocation, shaderDemoteToHelperInvocation),
    ROW(PRIVATE_DATA_FEATURES, v13, privateData, privateData),
    ROW(PIPELINE_CREATION_CACHE_CONTROL_FEATURES, v13, pipelineCreationCacheControl, pipelineCreationCacheControl),
    ROW(SYNCHRONIZATION_2_FEATURES, v13, synchronization2, synchronization2),
    ROW(ZERO_INITIALIZE_WORKGROUP_MEMORY_FEATURES, v13, shaderZeroInitializeWorkgroupMemory, shaderZeroInitializeWorkgroupMemory),
    ROW(IMAGE_ROBUSTNESS_FEATURES, v13, robustImageAccess, robustImageAccess),
    ROW(SUBGROUP_SIZE_CONTROL_FEATURES, v13, subgroupSizeControl, computeFullSubgroups),
    ROW(INLINE_UNIFORM_BLOCK_FEATURES, v13, inlineUniformBlock, descriptorBindingInlineUniformBlockUpdateAfterBind),
    ROW(TEXTURE_COMPRESSION_ASTC_HDR_FEATURES, v13, textureCompressionASTC_HDR, textureCompressionASTC_HDR),
    ROW(DYNAMIC_RENDERING_FEATURES, v13, dynamicRendering, dynamicRendering),
    ROW(SHADER_INTEGER_DOT_PRODUCT_FEATURES, v13, shaderIntegerDotProduct, shaderIntegerDotProduct),
    ROW(MAINTENANCE_4_FEATURES, v13, maintenance4, maintenance4),
    ROW(PIPELINE_EXECUTABLE_PROPERTIES_FEATURES_KHR, executables, pipelineExecutableInfo, pipelineExecutableInfo),
    ROW(WORKGROUP_MEMORY_EXPLICIT_LAYOUT_FEATURES_KHR, sharedLayout, workgroupMemoryExplicitLayout, workgroupMemoryExplicitLayout16BitAccess),
    ROW(SHADER_ATOMIC_FLOAT_FEATURES_EXT, floatAtomics, shaderBufferFloat32Atomics, sparseImageFloat32AtomicAdd),
    ROW(SHADER_ATOMIC_FLOAT_2_FEATURES_EXT, moreFloatAtomics, shaderBufferFloat16Atomics, sparseImageFloat32AtomicMinMax),
    ROW(SHADER_CLOCK_FEATURES_KHR, clocks, shaderSubgroupClock, shaderDeviceClock),
    ROW(SHADER_SUBGROUP_UNIFORM_CONTROL_FLOW_FEATURES_KHR, uniformFlow, shaderSubgroupUniformControlFlow, shaderSubgroupUniformControlFlow),
    ROW(COLOR_WRITE_ENABLE_FEATURES_EXT, writeEnable, colorWriteEnable, colorWriteEnable),
    ROW(DEPTH_CLIP_CONTROL_FEATURES_EXT, clipControl, depthClipControl, depthClipControl),
    ROW(DEPTH_CLIP_ENABLE_FEATURES_EXT, clipEnable, depthClipEnable, depthClipEnable),
    ROW(EXTENDED_DYNAMIC_STATE_FEATURES_EXT, dynamic, extendedDynamicState, extendedDynamicState),
    ROW(EXTENDED_DYNAMIC_STATE_2_FEATURES_EXT, dynamic2, extendedDynamicState2, extendedDynamicState2PatchControlPoints),
    ROW(EXTENDED_DYNAMIC_STATE_3_FEATURES_EXT, dynamic3, extendedDynamicState3TessellationDomainOrigin, extendedDynamicState3ShadingRateImageEnable),
    ROW(VERTEX_INPUT_DYNAMIC_STATE_FEATURES_EXT, dynamicInput, vertexInputDynamicState, vertexInputDynamicState),
    ROW(VERTEX_ATTRIBUTE_DIVISOR_FEATURES_EXT, divisors, vertexAttributeInstanceRateDivisor, vertexAttributeInstanceRateZeroDivisor),
    ROW(INDEX_TYPE_UINT8_FEATURES_EXT, byteIndices, indexTypeUint8, indexTypeUint8),
    ROW(PRIMITIVE_TOPOLOGY_LIST_RESTART_FEATURES_EXT, listRestart, primitiveTopologyListRestart, primitiveTopologyPatchListRestart),
    ROW(PROVOKING_VERTEX_FEATURES_EXT, provoking, provokingVertexLast, transformFeedbackPreservesProvokingVertex),
    ROW(TRANSFORM_FEEDBACK_FEATURES_EXT, feedback, transformFeedback, geometryStreams),
    ROW(FRAGMENT_SHADER_BARYCENTRIC_FEATURES_KHR, barycentrics, fragmentShaderBarycentric, fragmentShaderBarycentric),
    {kReconvergenceFeaturesType, offsetof(Features, reconvergence), offsetof(Features, reconvergence) + sizeof(ReconvergenceFeatures)},
    {kMatrixFeaturesType, offsetof(Features, matrices), offsetof(Features, matrices) + sizeof(MatrixFeatures)},
    {kRotateFeaturesType, offsetof(Features, rotate), offsetof(Features, rotate) + sizeof(RotateFeatures)},
};
#undef ROW
// clang-format on

Features featuresOf(const target::Chip& chip) {
  Features features = kFeatures;
  features.v11.storageInputOutput16 = features.v12.shaderFloat16 = offers(chip, Offer::Halves);
  features.clocks.shaderDeviceClock = offers(chip, Offer::DeviceClock);
  features.byteIndices.indexTypeUint8 = offers(chip, Offer::ByteIndices);
  features.barycentrics.fragmentShaderBarycentric = offers(chip, Offer::Barycentrics);
  features.matrices.cooperative = offers(chip, Offer::Matrices);
  return features;
}

void requireSubset(const Features& all, const void* asked, VkStructureType type) {
  const std::span<const std::byte> offered = excerptOf(&all, kExcerpts, type);
  for (size_t i = 0; i < offered.size() / sizeof(VkBool32); ++i)
    if (static_cast<const VkBool32*>(asked)[i] && !reinterpret_cast<const VkBool32*>(offered.data())[i])
      throw Failure{VK_ERROR_FEATURE_NOT_PRESENT};
}

}  // namespace

void describeFeatures(const target::Chip& chip, VkPhysicalDeviceFeatures2& features) {
  const Features all = featuresOf(chip);
  fillChain(&features, &all, kExcerpts);
}

VkPhysicalDeviceFeatures requireFeatures(const target::Chip& chip, const VkDeviceCreateInfo& info) {
  const Features all = featuresOf(chip);
  for (const auto* link = static_cast<const VkBaseInStructure*>(info.pNext); link; link = link->pNext)
    requireSubset(all, link + 1, link->sType);
  if (info.pEnabledFeatures) {
    requireSubset(all, info.pEnabledFeatures, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2);
    return *info.pEnabledFeatures;
  }
  const auto* chained =
      findInChain<const VkPhysicalDeviceFeatures2>(info.pNext, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2);
  return chained ? chained->features : VkPhysicalDeviceFeatures{};
}

}  // namespace wavecc::vulkan
