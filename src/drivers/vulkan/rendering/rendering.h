// What draws go to. A subpass and dynamic rendering both come down to this. The host does their clears and resolves.
#pragma once

#include "drivers/vulkan/graphics/state.h"

namespace wavecc::vulkan {

class CommandBuffer;
struct ImageView;

struct Attachment {
  const ImageView* view = nullptr;
  const ImageView* resolved = nullptr;
};

struct Rendering {
  // Of every layer or view. Aspects that the view lacks are left out.
  void clear(const ImageView& view, VkImageAspectFlags aspects, const VkClearValue& value) const;
  void resolve() const;

  VkRect2D area{};
  uint32_t layers = 0;
  uint32_t viewMask = 0;  // If not zero, it names the layers.
  PerTarget<Attachment> colours{};
  Attachment depth;
  Attachment stencil;
};

// A structure in `chain` may replace the area that rendering begins with.
VkRect2D renderAreaOf(const void* chain, const VkRect2D& given);

// Records the resolves.
void endRendering(CommandBuffer& commands);

}  // namespace wavecc::vulkan
