// Texels of an image or a buffer as the host reaches them, and the transfers between such boxes.
#pragma once

#include <vulkan/vulkan_core.h>

#include "target/formats/texel.h"
#include "target/image_layout.h"

namespace wavecc::vulkan {

// A slice is a layer, or a depth in a 3D image. Pitches are in bytes.
struct TexelBox {
  std::byte* at(int64_t x, int64_t y, int64_t slice) const {
    return origin + x * texelPitch + y * rowPitch + slice * slicePitch;
  }

  // What is left past a corner.
  TexelBox from(VkOffset3D corner) const;

  std::byte* origin;
  target::Extent size;
  int64_t texelPitch;  // Covers all samples.
  int64_t rowPitch;
  int64_t slicePitch;
  target::Format format;
  target::Swizzle swizzle = target::kIdentitySwizzle;
};

// Opposite corners, in either order.
using Corners = std::array<VkOffset3D, 2>;

target::Texel texelOf(const VkClearColorValue& value, VkImageAspectFlags aspect);
target::Texel texelOf(const VkClearDepthStencilValue& value, VkImageAspectFlags aspect);

void copyTexels(const TexelBox& from, const TexelBox& to, const target::Extent& size);
void resolveTexels(const TexelBox& from, const TexelBox& to, const target::Extent& size);
void copyFirstSamples(const TexelBox& from, const TexelBox& to, const target::Extent& size);
// From depth of 24 bits to floats, and back.
void widenDepth(const TexelBox& from, const TexelBox& to, const target::Extent& size);
void narrowDepth(const TexelBox& from, const TexelBox& to, const target::Extent& size);
void fillTexels(const TexelBox& box, const target::Texel& components);
void blitTexels(const TexelBox& from, const Corners& source, const TexelBox& to, const Corners& destination,
                VkFilter filter);

}  // namespace wavecc::vulkan
