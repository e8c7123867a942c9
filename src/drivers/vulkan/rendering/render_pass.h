// Render passes and framebuffers. Each subpass becomes a Rendering, and dependencies have nothing to do.
#pragma once

#include <span>

#include "drivers/vulkan/graphics/state.h"

namespace wavecc::vulkan {

struct ImageView;
struct RenderPass;

// One that has begun.
struct PassInstance {
  const RenderPass* pass;
  std::span<const ImageView* const> views;
  std::span<const VkClearValue> clearValues;
  VkRect2D area;
  uint32_t layers;
  uint32_t subpass;
};

TargetFormats formatsOfSubpass(VkRenderPass pass, uint32_t subpass);

}  // namespace wavecc::vulkan
