// The templates serve both versions of the structures that describe a render pass.
#include "drivers/vulkan/rendering/render_pass.h"

#include "drivers/vulkan/api/structures.h"
#include "drivers/vulkan/api/tables.h"
#include "drivers/vulkan/commands/command_buffer.h"
#include "drivers/vulkan/commands/execution.h"
#include "drivers/vulkan/device/device.h"
#include "drivers/vulkan/images/views.h"

namespace wavecc::vulkan {
namespace {

// Attachments, by number.
struct Use {
  uint32_t drawn = VK_ATTACHMENT_UNUSED;
  uint32_t resolved = VK_ATTACHMENT_UNUSED;
};

struct Subpass {
  TargetFormats formats;
  PerTarget<Use> colours;
  Use depth;
  Use stencil;
};

// It happens in the first subpass that uses the attachment, which with multiview may differ from view to view.
struct Clear {
  uint32_t subpass;
  uint32_t attachment;
  VkImageAspectFlags aspects;
  uint32_t viewMask;
};

uint32_t viewMaskOf(const VkRenderPassCreateInfo2& info, uint32_t subpass) { return info.pSubpasses[subpass].viewMask; }

uint32_t viewMaskOf(const VkRenderPassCreateInfo& info, uint32_t subpass) {
  const auto* views = findInChain<const VkRenderPassMultiviewCreateInfo>(
      info.pNext, VK_STRUCTURE_TYPE_RENDER_PASS_MULTIVIEW_CREATE_INFO);
  return views && views->subpassCount ? views->pViewMasks[subpass] : 0;
}

const VkSubpassDescriptionDepthStencilResolve* depthResolveOf(const VkSubpassDescription& /*subpass*/) {
  return nullptr;
}

const VkSubpassDescriptionDepthStencilResolve* depthResolveOf(const VkSubpassDescription2& subpass) {
  return findInChain<const VkSubpassDescriptionDepthStencilResolve>(
      subpass.pNext, VK_STRUCTURE_TYPE_SUBPASS_DESCRIPTION_DEPTH_STENCIL_RESOLVE);
}

template <typename Description>
VkImageAspectFlags clearedAspects(const Description& attachment) {
  return flagIf(attachment.loadOp == VK_ATTACHMENT_LOAD_OP_CLEAR,
                VK_IMAGE_ASPECT_COLOR_BIT | VK_IMAGE_ASPECT_DEPTH_BIT) |
         flagIf(attachment.stencilLoadOp == VK_ATTACHMENT_LOAD_OP_CLEAR, VK_IMAGE_ASPECT_STENCIL_BIT);
}

struct Framebuffer : Object<Framebuffer, VkFramebuffer> {
  Framebuffer(const HostMemory& memory, Device& /*device*/, const VkFramebufferCreateInfo& info)
      : Object(memory), layers(info.layers) {
    if (!(info.flags & VK_FRAMEBUFFER_CREATE_IMAGELESS_BIT))
      views.assign(info.pAttachments, info.pAttachments + info.attachmentCount);
  }

  const uint32_t layers;
  HostVector<VkImageView> views{host};
};

}  // namespace

struct RenderPass : Object<RenderPass, VkRenderPass> {
  template <typename Info>
  RenderPass(const HostMemory& memory, Device& /*device*/, const Info& info) : Object(memory) {
    HostVector<uint32_t> loadedViews(info.attachmentCount, host);
    for (uint32_t index = 0; index < info.subpassCount; ++index) addSubpass(info, index, loadedViews);
  }

  template <typename Info>
  void addSubpass(const Info& info, uint32_t index, std::span<uint32_t> loadedViews) {
    const auto& given = info.pSubpasses[index];
    Subpass& subpass = subpasses.emplace_back();
    const uint32_t viewMask = subpass.formats.viewMask = viewMaskOf(info, index);
    const auto use = [&](const auto* references, uint32_t i) {
      const uint32_t number = references ? references[i].attachment : VK_ATTACHMENT_UNUSED;
      if (number == VK_ATTACHMENT_UNUSED) return number;
      const uint32_t fresh = (viewMask ? viewMask : 1) & ~loadedViews[number];
      loadedViews[number] |= fresh;
      if (const VkImageAspectFlags aspects = clearedAspects(info.pAttachments[number]); aspects && fresh)
        clears.push_back({index, number, aspects, fresh & viewMask});
      return number;
    };
    for (uint32_t i = 0; i < given.inputAttachmentCount; ++i) use(given.pInputAttachments, i);
    for (uint32_t i = 0; i < given.colorAttachmentCount; ++i) {
      const Use colour = subpass.colours.at(i) = {use(given.pColorAttachments, i), use(given.pResolveAttachments, i)};
      if (colour.drawn != VK_ATTACHMENT_UNUSED) subpass.formats.colours[i] = info.pAttachments[colour.drawn].format;
    }
    subpass.depth.drawn = subpass.stencil.drawn = use(given.pDepthStencilAttachment, 0);
    subpass.formats.hasDepthOrStencil = subpass.depth.drawn != VK_ATTACHMENT_UNUSED;
    if (const auto* resolve = depthResolveOf(given)) {
      const uint32_t number = use(resolve->pDepthStencilResolveAttachment, 0);
      if (resolve->depthResolveMode != VK_RESOLVE_MODE_NONE) subpass.depth.resolved = number;
      if (resolve->stencilResolveMode != VK_RESOLVE_MODE_NONE) subpass.stencil.resolved = number;
    }
  }

  HostVector<Subpass> subpasses{host};
  HostVector<Clear> clears{host};
};

namespace {

void enterSubpass(Drawing& drawing) {
  const PassInstance& instance = drawing.pass;
  const Subpass& subpass = instance.pass->subpasses.at(instance.subpass);
  const auto attach = [&](Use use, VkImageAspectFlags aspect) {
    const auto viewOf = [&](uint32_t number) {
      const bool has = number != VK_ATTACHMENT_UNUSED && (instance.views[number]->format.aspects & aspect);
      return has ? instance.views[number] : nullptr;
    };
    return Attachment{viewOf(use.drawn), viewOf(use.resolved)};
  };
  Rendering& rendering = drawing.rendering = {instance.area, instance.layers, subpass.formats.viewMask};
  for (size_t i = 0; i < subpass.colours.size(); ++i)
    rendering.colours[i] = attach(subpass.colours[i], VK_IMAGE_ASPECT_COLOR_BIT);
  rendering.depth = attach(subpass.depth, VK_IMAGE_ASPECT_DEPTH_BIT);
  rendering.stencil = attach(subpass.stencil, VK_IMAGE_ASPECT_STENCIL_BIT);

  for (const Clear& clear : instance.pass->clears) {
    const ImageView& view = *instance.views[clear.attachment];
    if (clear.subpass == instance.subpass && (clear.aspects & view.format.aspects))
      Rendering{instance.area, instance.layers, clear.viewMask}.clear(view, clear.aspects,
                                                                      instance.clearValues[clear.attachment]);
  }
}

template <typename Contents>
void beginPass(CommandBuffer& commands, const VkRenderPassBeginInfo& info, Contents /*contents*/) {
  const Framebuffer& framebuffer = *Framebuffer::from(info.framebuffer);
  std::span<const VkImageView> handles = framebuffer.views;
  const auto* late = findInChain<const VkRenderPassAttachmentBeginInfo>(
      info.pNext, VK_STRUCTURE_TYPE_RENDER_PASS_ATTACHMENT_BEGIN_INFO);
  if (late && handles.empty()) handles = {late->pAttachments, late->attachmentCount};
  HostVector<const ImageView*> views(commands.host);
  for (VkImageView handle : handles) views.push_back(ImageView::from(handle));
  const RenderPass* pass = RenderPass::from(info.renderPass);
  const std::span values(info.pClearValues, pass->clears.empty() ? 0 : info.clearValueCount);
  const PassInstance instance{pass, commands.keep(std::span(views)), commands.keep(values),
                              renderAreaOf(info.pNext, info.renderArea), framebuffer.layers};
  commands.record([instance](Execution& execution) {
    execution.drawing.pass = instance;
    enterSubpass(execution.drawing);
  });
}

void nextSubpass(CommandBuffer& commands, VkSubpassContents /*contents*/) {
  commands.record([](Execution& execution) {
    execution.drawing.rendering.resolve();
    ++execution.drawing.pass.subpass;
    enterSubpass(execution.drawing);
  });
}

void nextSubpass2(CommandBuffer& commands, const VkSubpassBeginInfo& begin, const VkSubpassEndInfo& /*end*/) {
  nextSubpass(commands, begin.contents);
}

void endPass2(CommandBuffer& commands, const VkSubpassEndInfo& /*end*/) { endRendering(commands); }

void getGranularity(VkDevice /*device*/, VkRenderPass /*pass*/, VkExtent2D& granularity) { granularity = {1, 1}; }

constexpr const char* kVersion2 = "VK_KHR_create_renderpass2";

const EntryPoint kEntryPoints[] = {
    WAVECC_ENTRY(vkCreateRenderPass, createObject<RenderPass, VkRenderPassCreateInfo>),
    WAVECC_ENTRY(vkCreateRenderPass2, createObject<RenderPass, VkRenderPassCreateInfo2>).in(kVersion2),
    WAVECC_ENTRY(vkDestroyRenderPass, destroyObject<RenderPass>),
    WAVECC_ENTRY(vkGetRenderAreaGranularity, getGranularity),
    WAVECC_ENTRY(vkCreateFramebuffer, createObject<Framebuffer, VkFramebufferCreateInfo>),
    WAVECC_ENTRY(vkDestroyFramebuffer, destroyObject<Framebuffer>),
    WAVECC_ENTRY(vkCmdBeginRenderPass, beginPass<VkSubpassContents>),
    WAVECC_ENTRY(vkCmdBeginRenderPass2, beginPass<const VkSubpassBeginInfo*>).in(kVersion2),
    WAVECC_ENTRY(vkCmdNextSubpass, nextSubpass),
    WAVECC_ENTRY(vkCmdNextSubpass2, nextSubpass2).in(kVersion2),
    WAVECC_ENTRY(vkCmdEndRenderPass, endRendering),
    WAVECC_ENTRY(vkCmdEndRenderPass2, endPass2).in(kVersion2),
};

}  // namespace

TargetFormats formatsOfSubpass(VkRenderPass pass, uint32_t subpass) {
  return RenderPass::from(pass)->subpasses.at(subpass).formats;
}

EntryPoints renderPassEntryPoints() { return kEntryPoints; }

}  // namespace wavecc::vulkan
