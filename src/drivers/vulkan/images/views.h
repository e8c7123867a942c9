// An image view is its descriptors' words, and what it takes to draw to it.
#pragma once

#include "drivers/vulkan/images/image.h"
#include "drivers/vulkan/images/texel_box.h"
#include "target/image_descriptors.h"

namespace wavecc::vulkan {

struct ImageView : Object<ImageView, VkImageView> {
  ImageView(const HostMemory& memory, const Device& device, const VkImageViewCreateInfo& info);

  target::ImageDescription describe(VkImageAspectFlags aspect) const;
  // A rectangle of one layer of its first level. The layers of a view of a 3D image are its slices.
  TexelBox box(VkImageAspectFlags aspect, uint32_t layer, const VkRect2D& part) const;

  const Image& image;
  const FormatMapping& format;
  const VkImageViewType type;
  const VkImageSubresourceRange range;
  target::ImageDescriptor sampled;
  target::ImageDescriptor storage;
  std::array<target::ImageDescriptor, 2> chroma = {};
};

}  // namespace wavecc::vulkan
