// All that the rest of the driver knows of images, samplers, buffer views and formats.
#pragma once

#include <array>

#include "drivers/vulkan/api/entry_point.h"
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

EntryPoints ycbcrEntryPoints();
// Images and their memory.
EntryPoints imageEntryPoints();
// Image views, samplers and buffer views.
EntryPoints viewEntryPoints();
// The physical device's format, image format and sparse image format properties.
EntryPoints formatEntryPoints();
// Copies, clears, blits and resolves.
EntryPoints imageCommandEntryPoints();

}  // namespace wavecc::vulkan
