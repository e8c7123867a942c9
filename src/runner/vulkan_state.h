// What Vulkan's state means to the compiler, for the driver and for pipelines that were recorded from any other.
#pragma once

#include <vulkan/vulkan_core.h>

#include "wavecc/graphics.h"

namespace wavecc::runner {

constexpr uint32_t kBindingAlignment = 16;

struct DescriptorType {
  VkDescriptorType type;
  wavecc_descriptor_type compilerType;
  uint32_t stride;             // An element of an inline uniform block is a byte.
  bool dynamic = false;        // It lies among the set's dynamic descriptors, and not in its memory.
  int32_t samplerOffset = -1;  // In an element, if that has a sampler.
};

constexpr DescriptorType kConvertingDescriptor = {VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER,
                                                  WAVECC_DESCRIPTOR_COMBINED_IMAGE_SAMPLER,
                                                  WAVECC_YCBCR_DESCRIPTOR_BYTES, false, 32};

// Null for a type that the compiler lacks.
const DescriptorType* findDescriptorType(uint32_t type);

// A sum of WAVECC_YCBCR_*, from a VkSamplerYcbcrRange and two VkChromaLocation.
uint32_t conversionFlags(uint32_t range, uint32_t xChromaOffset, uint32_t yChromaOffset);

// Each takes a VkBlendFactor.
bool readsSourceAlpha(uint32_t factor);
bool readsSecondSource(uint32_t factor);

}  // namespace wavecc::runner
