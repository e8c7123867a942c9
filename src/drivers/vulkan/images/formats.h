// Each Vulkan format is a format of the hardware's, and a swizzle.
#pragma once

#include <vulkan/vulkan_core.h>

#include "target/texel.h"

namespace wavecc::vulkan {

struct FormatMapping {
  VkFormat name;
  target::Format hardware;  // Of the depth, where there is stencil too.
  target::Swizzle swizzle = target::kIdentitySwizzle;
  VkImageAspectFlags aspects = VK_IMAGE_ASPECT_COLOR_BIT;

  // Stencil always lies in a plane of its own.
  target::Format of(VkImageAspectFlags aspect) const {
    return aspect == VK_IMAGE_ASPECT_STENCIL_BIT ? target::Format::R8Uint : hardware;
  }
};

// Null if the driver lacks it.
const FormatMapping* findFormat(VkFormat format);

// Throws a Failure instead.
const FormatMapping& requireFormat(VkFormat format);

}  // namespace wavecc::vulkan
