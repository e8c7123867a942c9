#include "drivers/vulkan/rendering/rendering.h"

#include <bit>

#include "drivers/vulkan/api/structures.h"
#include "drivers/vulkan/api/tables.h"
#include "drivers/vulkan/commands/command_buffer.h"
#include "drivers/vulkan/commands/execution.h"
#include "drivers/vulkan/images/views.h"

namespace wavecc::vulkan {
namespace {

template <typename Visit>
void forEachLayer(const Rendering& rendering, uint32_t first, uint32_t count, Visit visit) {
  for (uint32_t views = rendering.viewMask; views; views &= views - 1) visit(std::countr_zero(views));
  for (uint32_t i = 0; i < count && !rendering.viewMask; ++i) visit(first + i);
}

void clearPart(const Rendering& rendering, const ImageView* view, VkImageAspectFlags aspect, const VkClearValue& value,
               const VkClearRect& part) {
  if (!view || !(view->format.aspects & aspect)) return;
  const target::Texel texel =
      aspect == VK_IMAGE_ASPECT_COLOR_BIT ? texelOf(value.color, aspect) : texelOf(value.depthStencil, aspect);
  forEachLayer(rendering, part.baseArrayLayer, part.layerCount,
               [&](uint32_t layer) { fillTexels(view->box(aspect, layer, part.rect), texel); });
}

void resolveAspect(const Rendering& rendering, const Attachment& attachment, VkImageAspectFlags aspect) {
  if (!attachment.view || !attachment.resolved) return;
  forEachLayer(rendering, 0, rendering.layers, [&](uint32_t layer) {
    const TexelBox from = attachment.view->box(aspect, layer, rendering.area);
    const TexelBox to = attachment.resolved->box(aspect, layer, rendering.area);
    (aspect == VK_IMAGE_ASPECT_COLOR_BIT ? resolveTexels : copyFirstSamples)(from, to, to.size);
  });
}

// Dynamic rendering may be split into parts, of which only the first clears and only the last resolves.
void beginRendering(CommandBuffer& commands, const VkRenderingInfo& info) {
  Rendering rendering{renderAreaOf(info.pNext, info.renderArea), info.layerCount, info.viewMask};
  const auto attach = [&](const VkRenderingAttachmentInfo* given, VkImageAspectFlags aspect) -> Attachment {
    if (!given || !given->imageView) return {};
    const ImageView* view = ImageView::from(given->imageView);
    if (given->loadOp == VK_ATTACHMENT_LOAD_OP_CLEAR && !(info.flags & VK_RENDERING_RESUMING_BIT))
      commands.record(
          [rendering, view, aspect, value = given->clearValue](Execution&) { rendering.clear(*view, aspect, value); });
    const bool resolves = given->resolveMode != VK_RESOLVE_MODE_NONE && !(info.flags & VK_RENDERING_SUSPENDING_BIT);
    return {view, resolves ? ImageView::from(given->resolveImageView) : nullptr};
  };
  for (uint32_t i = 0; i < info.colorAttachmentCount; ++i)
    rendering.colours.at(i) = attach(&info.pColorAttachments[i], VK_IMAGE_ASPECT_COLOR_BIT);
  rendering.depth = attach(info.pDepthAttachment, VK_IMAGE_ASPECT_DEPTH_BIT);
  rendering.stencil = attach(info.pStencilAttachment, VK_IMAGE_ASPECT_STENCIL_BIT);
  commands.record([rendering](Execution& execution) { execution.drawing.rendering = rendering; });
}

void clearAttachments(CommandBuffer& commands, uint32_t count, const VkClearAttachment* clears, uint32_t partCount,
                      const VkClearRect* parts) {
  for (const VkClearAttachment& clear : std::span(clears, count))
    for (const VkClearRect& part : std::span(parts, partCount))
      commands.record([clear, part](Execution& execution) {
        const Rendering& rendering = execution.drawing.rendering;
        const auto clearIfAsked = [&](const Attachment& attachment, VkImageAspectFlags aspect) {
          clearPart(rendering, attachment.view, clear.aspectMask & aspect, clear.clearValue, part);
        };
        if (clear.colorAttachment < rendering.colours.size())
          clearIfAsked(rendering.colours[clear.colorAttachment], VK_IMAGE_ASPECT_COLOR_BIT);
        clearIfAsked(rendering.depth, VK_IMAGE_ASPECT_DEPTH_BIT);
        clearIfAsked(rendering.stencil, VK_IMAGE_ASPECT_STENCIL_BIT);
      });
}

const EntryPoint kEntryPoints[] = {
    WAVECC_ENTRY(vkCmdBeginRendering, beginRendering).in("VK_KHR_dynamic_rendering"),
    WAVECC_ENTRY(vkCmdEndRendering, endRendering).in("VK_KHR_dynamic_rendering"),
    WAVECC_ENTRY(vkCmdClearAttachments, clearAttachments),
};

}  // namespace

void Rendering::clear(const ImageView& view, VkImageAspectFlags aspects, const VkClearValue& value) const {
  forEachAspect(aspects, [&](VkImageAspectFlags aspect) { clearPart(*this, &view, aspect, value, {area, 0, layers}); });
}

void Rendering::resolve() const {
  for (const Attachment& colour : colours) resolveAspect(*this, colour, VK_IMAGE_ASPECT_COLOR_BIT);
  resolveAspect(*this, depth, VK_IMAGE_ASPECT_DEPTH_BIT);
  resolveAspect(*this, stencil, VK_IMAGE_ASPECT_STENCIL_BIT);
}

VkRect2D renderAreaOf(const void* chain, const VkRect2D& given) {
  const auto* group =
      findInChain<const VkDeviceGroupRenderPassBeginInfo>(chain, VK_STRUCTURE_TYPE_DEVICE_GROUP_RENDER_PASS_BEGIN_INFO);
  return group && group->deviceRenderAreaCount ? group->pDeviceRenderAreas[0] : given;
}

void endRendering(CommandBuffer& commands) {
  commands.record([](Execution& execution) { std::exchange(execution.drawing.rendering, {}).resolve(); });
}

EntryPoints renderingEntryPoints() { return kEntryPoints; }

}  // namespace wavecc::vulkan
