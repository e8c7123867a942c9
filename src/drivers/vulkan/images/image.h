// An image is one plane in the layout of target/image_layout.h, or a plane of depth and then one of stencil, or the
// planes of a Y'CbCr format in order.
#pragma once

#include "drivers/vulkan/images/formats.h"
#include "drivers/vulkan/images/texel_box.h"
#include "drivers/vulkan/resources/memory.h"
#include "target/image_layout.h"

namespace wavecc::vulkan {

struct Plane {
  target::ImageShape shape;
  uint64_t offset;  // From the start of the image.
  uint64_t layerPitch;
};

struct Image : Object<Image, VkImage> {
  Image(const HostMemory& memory, Device& device, const VkImageCreateInfo& info);

  // Of one aspect.
  Plane plane(VkImageAspectFlags aspect) const;
  uint64_t bytes() const;
  TexelBox box(VkImageAspectFlags aspect, uint32_t level, uint32_t firstLayer, uint32_t layerCount) const;

  // With the true counts in place of "remaining".
  VkImageSubresourceRange resolve(VkImageSubresourceRange range) const;

  const FormatMapping& format;
  const target::PlanarFormat* planar;  // Null for any other.
  const VkImageType type;
  const target::ImageShape shape;
  const uint32_t layers;
  GpuSpan bound;
};

}  // namespace wavecc::vulkan
