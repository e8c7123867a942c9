// What descriptor sets and their layouts need to know of image views, samplers and buffer views.
#pragma once

#include <vulkan/vulkan_core.h>

#include <array>

#include "wavecc/wavecc.h"

namespace wavecc::vulkan {

// The hardware's descriptors. `type` tells a storage image from a sampled one.
std::array<uint32_t, 8> descriptorOf(VkImageView view, VkDescriptorType type);
std::array<uint32_t, 4> descriptorOf(VkSampler sampler);
std::array<uint32_t, 4> descriptorOf(VkBufferView view);

// Those of a view's second and third plane.
std::array<uint32_t, 16> chromaDescriptorsOf(VkImageView view);

// Its size is zero if the sampler has none.
wavecc_ycbcr_conversion conversionOf(const VkSamplerCreateInfo& info);
wavecc_ycbcr_conversion conversionOf(VkSampler sampler);

}  // namespace wavecc::vulkan
