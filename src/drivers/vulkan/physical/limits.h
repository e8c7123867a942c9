// The device's limits.
#pragma once

#include <vulkan/vulkan_core.h>

#include "target/chip.h"

namespace wavecc::vulkan {

constexpr uint32_t kMostSets = 32;
constexpr uint32_t kMostDescriptors = 1 << 20;  // In a set.
constexpr uint32_t kMostDynamicBuffers = 32;    // Half of them of each type.
constexpr uint32_t kMostInlineBlocks = 32;
constexpr uint32_t kLargestInlineBlock = 1 << 16;
constexpr uint32_t kPushConstantBytes = 256;
constexpr uint32_t kLargestWorkgroup = 1024;
constexpr uint32_t kBufferAlignment = 16;
constexpr uint32_t kTexelBufferAlignment = 4;
constexpr uint32_t kVertexAttributes = 32;
constexpr uint32_t kVertexBindings = 32;
constexpr uint32_t kFeedbackBuffers = 4;
constexpr uint32_t kStreams = 4;
constexpr float kWidestPoint = 255;  // Or line.
constexpr VkSampleCountFlags kSampleCounts =
    VK_SAMPLE_COUNT_1_BIT | VK_SAMPLE_COUNT_2_BIT | VK_SAMPLE_COUNT_4_BIT | VK_SAMPLE_COUNT_8_BIT;

VkPhysicalDeviceLimits limitsOf(const target::Chip& chip);

}  // namespace wavecc::vulkan
