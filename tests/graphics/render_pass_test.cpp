// Render passes and dynamic rendering: clears, subpasses, resolves, views and secondary command buffers.
#include "graphics/support/frame.h"

namespace wavecc::vulkan {
namespace {

constexpr VkImageLayout kGeneral = VK_IMAGE_LAYOUT_GENERAL;
constexpr VkFormat kColour = VK_FORMAT_R8G8B8A8_UNORM;
constexpr VkRect2D kArea = {{3, 2}, {24, 27}};
constexpr VkClearValue kOrange = {.color = {{1, 0.6F, 0, 1}}};
constexpr VkClearValue kMiddle = {.depthStencil = {0.5F, 0x42}};

VkAttachmentDescription describe(const Picture& picture, VkAttachmentLoadOp load,
                                 VkAttachmentLoadOp stencilLoad = VK_ATTACHMENT_LOAD_OP_LOAD) {
  return {0,
          picture.format,
          picture.samples,
          load,
          VK_ATTACHMENT_STORE_OP_STORE,
          stencilLoad,
          VK_ATTACHMENT_STORE_OP_STORE,
          kGeneral,
          kGeneral};
}

VkFramebuffer framebufferOf(Frame& frame, VkRenderPass pass, const std::vector<VkImageView>& views) {
  return frame.session.make(vkCreateFramebuffer, vkDestroyFramebuffer,
                            {VK_STRUCTURE_TYPE_FRAMEBUFFER_CREATE_INFO, nullptr, 0, pass, uint32_t(views.size()),
                             views.data(), kSide, kSide, 1});
}

// With several samples, lavapipe's scissor leaks, so the viewport keeps clear of it.
void keepToArea(PipelineState& state) {
  state.viewports = {{8, 8, 16, 16, 0, 1}};
  state.scissors = {kArea};
}

// The first subpass draws with four samples and resolves. The second reads that, from a secondary command buffer.
void drawTwoSubpasses(Frame& frame, uint32_t viewMask) {
  const uint32_t layers = viewMask ? 3 : 1;
  const Picture pictures[] = {frame.picture(kColour, VK_SAMPLE_COUNT_4_BIT, layers),
                              frame.picture(kColour, VK_SAMPLE_COUNT_1_BIT, layers),
                              frame.picture(kColour, VK_SAMPLE_COUNT_1_BIT, layers),
                              frame.picture(VK_FORMAT_D32_SFLOAT_S8_UINT, VK_SAMPLE_COUNT_1_BIT, layers)};
  const VkAttachmentDescription attachments[] = {
      describe(pictures[0], VK_ATTACHMENT_LOAD_OP_CLEAR), describe(pictures[1], VK_ATTACHMENT_LOAD_OP_LOAD),
      describe(pictures[2], VK_ATTACHMENT_LOAD_OP_LOAD), describe(pictures[3], VK_ATTACHMENT_LOAD_OP_CLEAR)};
  const VkAttachmentReference uses[] = {{0, kGeneral}, {1, kGeneral}, {2, kGeneral}, {3, kGeneral}};
  const VkSubpassDescription subpasses[] = {
      {0, VK_PIPELINE_BIND_POINT_GRAPHICS, 0, nullptr, 1, &uses[0], &uses[1]},
      {0, VK_PIPELINE_BIND_POINT_GRAPHICS, 1, &uses[1], 1, &uses[2], nullptr, &uses[3]}};
  const VkSubpassDependency order{0,
                                  1,
                                  VK_PIPELINE_STAGE_COLOR_ATTACHMENT_OUTPUT_BIT,
                                  VK_PIPELINE_STAGE_FRAGMENT_SHADER_BIT,
                                  VK_ACCESS_COLOR_ATTACHMENT_WRITE_BIT,
                                  VK_ACCESS_INPUT_ATTACHMENT_READ_BIT};
  const uint32_t masks[] = {viewMask, viewMask};
  const VkRenderPassMultiviewCreateInfo views{VK_STRUCTURE_TYPE_RENDER_PASS_MULTIVIEW_CREATE_INFO, nullptr, 2, masks};
  VkRenderPass pass = frame.session.make(vkCreateRenderPass, vkDestroyRenderPass,
                                         {VK_STRUCTURE_TYPE_RENDER_PASS_CREATE_INFO, viewMask ? &views : nullptr, 0, 4,
                                          attachments, 2, subpasses, 1, &order});

  const Scene first{
      .fragment = "layout(location = 0) out vec4 o; void main() { o = vec4(0, gl_ViewIndex * 0.4, 0.8, 1); }",
      .samples = VK_SAMPLE_COUNT_4_BIT,
      .state = keepToArea};
  const Scene second{.vertex = "void main() { gl_Position = kCorners[gl_VertexIndex].yxzw; }",
                     .fragment = R"(layout(binding = 5, input_attachment_index = 0) uniform subpassInput before;
                                    layout(location = 0) out vec4 o; void main() { o = 1 - subpassLoad(before).bgra; })",
                     .state = keepToArea};
  const VkCommandBufferInheritanceInfo inside{VK_STRUCTURE_TYPE_COMMAND_BUFFER_INHERITANCE_INFO, nullptr, pass, 1};
  VkCommandBuffer secondary = frame.session.record(
      [&](VkCommandBuffer commands) {
        frame.bind(commands, second, frame.pipeline(second, pass, 1), {pictures[1]});
        vkCmdDraw(commands, 3, 1, 0, 0);
      },
      VK_COMMAND_BUFFER_LEVEL_SECONDARY, inside);
  const VkClearValue values[] = {kOrange, {}, {}, kMiddle};
  const VkRenderPassBeginInfo begin{
      VK_STRUCTURE_TYPE_RENDER_PASS_BEGIN_INFO,
      nullptr,
      pass,
      framebufferOf(frame, pass, {pictures[0].view, pictures[1].view, pictures[2].view, pictures[3].view}),
      kArea,
      4,
      values};
  frame.session.run([&](VkCommandBuffer commands) {
    vkCmdBeginRenderPass(commands, &begin, VK_SUBPASS_CONTENTS_INLINE);
    frame.bind(commands, first, frame.pipeline(first, pass, 0));
    vkCmdDraw(commands, 3, 1, 0, 0);
    vkCmdNextSubpass(commands, VK_SUBPASS_CONTENTS_SECONDARY_COMMAND_BUFFERS);
    vkCmdExecuteCommands(commands, 1, &secondary);
    vkCmdEndRenderPass(commands);
  });
}

TEST(RenderPass, OneSubpassReadsWhatAnotherResolved) {
  for (const uint32_t viewMask : {0, 0b101}) {
    SCOPED_TRACE(viewMask);
    expectSameFrames([&](Frame& frame) { drawTwoSubpasses(frame, viewMask); });
  }
}

TEST(RenderPass, DepthIsResolvedInAFramebufferWithoutImages) {
  expectSameFrames([](Frame& frame) {
    constexpr VkFormat kFormat = VK_FORMAT_D24_UNORM_S8_UINT;
    const VkImageView views[] = {frame.picture(kFormat, VK_SAMPLE_COUNT_4_BIT).view, frame.picture(kFormat).view};
    const VkAttachmentLoadOp clear = VK_ATTACHMENT_LOAD_OP_CLEAR, load = VK_ATTACHMENT_LOAD_OP_LOAD;
    const VkAttachmentStoreOp store = VK_ATTACHMENT_STORE_OP_STORE;
    const VkAttachmentDescription2 attachments[] = {
        {VK_STRUCTURE_TYPE_ATTACHMENT_DESCRIPTION_2, nullptr, 0, kFormat, VK_SAMPLE_COUNT_4_BIT, load, store, clear,
         store, kGeneral, kGeneral},
        {VK_STRUCTURE_TYPE_ATTACHMENT_DESCRIPTION_2, nullptr, 0, kFormat, VK_SAMPLE_COUNT_1_BIT, load, store, load,
         store, kGeneral, kGeneral}};
    const VkAttachmentReference2 uses[] = {{VK_STRUCTURE_TYPE_ATTACHMENT_REFERENCE_2, nullptr, 0, kGeneral},
                                           {VK_STRUCTURE_TYPE_ATTACHMENT_REFERENCE_2, nullptr, 1, kGeneral}};
    const VkSubpassDescriptionDepthStencilResolve resolve{VK_STRUCTURE_TYPE_SUBPASS_DESCRIPTION_DEPTH_STENCIL_RESOLVE,
                                                          nullptr, VK_RESOLVE_MODE_SAMPLE_ZERO_BIT,
                                                          VK_RESOLVE_MODE_SAMPLE_ZERO_BIT, &uses[1]};
    const VkSubpassDescription2 subpass{
        .sType = VK_STRUCTURE_TYPE_SUBPASS_DESCRIPTION_2, .pNext = &resolve, .pDepthStencilAttachment = &uses[0]};
    VkRenderPass pass =
        frame.session.make(vkCreateRenderPass2, vkDestroyRenderPass,
                           {VK_STRUCTURE_TYPE_RENDER_PASS_CREATE_INFO_2, nullptr, 0, 2, attachments, 1, &subpass});

    const VkFramebufferAttachmentImageInfo image{VK_STRUCTURE_TYPE_FRAMEBUFFER_ATTACHMENT_IMAGE_INFO,
                                                 nullptr,
                                                 0,
                                                 VK_IMAGE_USAGE_TRANSFER_SRC_BIT | VK_IMAGE_USAGE_TRANSFER_DST_BIT |
                                                     VK_IMAGE_USAGE_DEPTH_STENCIL_ATTACHMENT_BIT |
                                                     VK_IMAGE_USAGE_INPUT_ATTACHMENT_BIT,
                                                 kSide,
                                                 kSide,
                                                 1,
                                                 1,
                                                 &kFormat};
    const VkFramebufferAttachmentImageInfo images[] = {image, image};
    const VkFramebufferAttachmentsCreateInfo shapes{VK_STRUCTURE_TYPE_FRAMEBUFFER_ATTACHMENTS_CREATE_INFO, nullptr, 2,
                                                    images};
    VkFramebuffer framebuffer =
        frame.session.make(vkCreateFramebuffer, vkDestroyFramebuffer,
                           {VK_STRUCTURE_TYPE_FRAMEBUFFER_CREATE_INFO, &shapes, VK_FRAMEBUFFER_CREATE_IMAGELESS_BIT,
                            pass, 2, nullptr, kSide, kSide, 1});
    const VkRenderPassAttachmentBeginInfo late{VK_STRUCTURE_TYPE_RENDER_PASS_ATTACHMENT_BEGIN_INFO, nullptr, 2, views};
    const VkRenderPassBeginInfo begin{
        VK_STRUCTURE_TYPE_RENDER_PASS_BEGIN_INFO, &late, pass, framebuffer, kWholePicture, 1, &kMiddle};
    const VkSubpassBeginInfo contents{VK_STRUCTURE_TYPE_SUBPASS_BEGIN_INFO};
    const VkSubpassEndInfo end{VK_STRUCTURE_TYPE_SUBPASS_END_INFO};
    const Scene scene{.fragment = "", .targets = {}, .samples = VK_SAMPLE_COUNT_4_BIT};
    frame.session.run([&](VkCommandBuffer commands) {
      vkCmdBeginRenderPass2(commands, &begin, &contents);
      frame.bind(commands, scene, frame.pipeline(scene, pass));
      vkCmdDraw(commands, 3, 1, 0, 0);
      vkCmdEndRenderPass2(commands, &end);
    });
  });
}

TEST(RenderPass, DrawsToLayersOrSlicesOfASmallerLevel) {
  for (const bool isVolume : {false, true})
    expectSameFrames([&](Frame& frame) {
      const VkImageCreateFlags flags = isVolume ? VK_IMAGE_CREATE_2D_ARRAY_COMPATIBLE_BIT : 0;
      VkImage image = frame
                          .makeImage({.flags = flags,
                                      .format = kColour,
                                      .extent = {2 * kSide, 2 * kSide, isVolume ? 6U : 1U},
                                      .mipLevels = 2,
                                      .arrayLayers = isVolume ? 1U : 3U,
                                      .samples = VK_SAMPLE_COUNT_1_BIT,
                                      .usage = VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT | VK_IMAGE_USAGE_TRANSFER_SRC_BIT})
                          .image;
      VkImageView view = frame.session.make(vkCreateImageView, vkDestroyImageView,
                                            {VK_STRUCTURE_TYPE_IMAGE_VIEW_CREATE_INFO,
                                             nullptr,
                                             0,
                                             image,
                                             VK_IMAGE_VIEW_TYPE_2D_ARRAY,
                                             kColour,
                                             {},
                                             {VK_IMAGE_ASPECT_COLOR_BIT, 1, 1, 1, 2}});
      const VkRenderingAttachmentInfo colour{.sType = VK_STRUCTURE_TYPE_RENDERING_ATTACHMENT_INFO,
                                             .imageView = view,
                                             .imageLayout = kGeneral,
                                             .loadOp = VK_ATTACHMENT_LOAD_OP_CLEAR,
                                             .clearValue = kOrange};
      const VkRenderingInfo info{VK_STRUCTURE_TYPE_RENDERING_INFO, nullptr, 0, kWholePicture, 2, 0, 1, &colour};
      const Scene scene{.vertex =
                            "layout(location = 0) out vec4 c; void main() { gl_Position = c = "
                            "kCorners[gl_VertexIndex]; gl_Layer = 1; }"};
      const VkImageCopy region{{VK_IMAGE_ASPECT_COLOR_BIT, 1, isVolume ? 0U : 1U, isVolume ? 1U : 2U},
                               {0, 0, isVolume},
                               {VK_IMAGE_ASPECT_COLOR_BIT, 0, 0, 2},
                               {},
                               {kSide, kSide, isVolume ? 2U : 1U}};
      VkImage copy = frame.picture(kColour, VK_SAMPLE_COUNT_1_BIT, 2).image;
      frame.session.run([&](VkCommandBuffer commands) {
        vkCmdBeginRendering(commands, &info);
        frame.bind(commands, scene, frame.pipeline(scene));
        vkCmdDraw(commands, 3, 1, 0, 0);
        vkCmdEndRendering(commands);
      });
      frame.session.run(
          [&](VkCommandBuffer commands) { vkCmdCopyImage(commands, image, kGeneral, copy, kGeneral, 1, &region); });
    });
}

TEST(RenderPass, SuspendedRenderingClearsAndResolvesOnce) {
  expectSameFrames([](Frame& frame) {
    const VkRenderingAttachmentInfo colour{VK_STRUCTURE_TYPE_RENDERING_ATTACHMENT_INFO,
                                           nullptr,
                                           frame.picture(kColour, VK_SAMPLE_COUNT_4_BIT, 2).view,
                                           kGeneral,
                                           VK_RESOLVE_MODE_AVERAGE_BIT,
                                           frame.picture(kColour, VK_SAMPLE_COUNT_1_BIT, 2).view,
                                           kGeneral,
                                           VK_ATTACHMENT_LOAD_OP_CLEAR,
                                           VK_ATTACHMENT_STORE_OP_STORE,
                                           kOrange};
    VkRenderingInfo info{
        VK_STRUCTURE_TYPE_RENDERING_INFO, nullptr, VK_RENDERING_SUSPENDING_BIT, kWholePicture, 2, 0, 1, &colour};
    const Scene scene{.samples = VK_SAMPLE_COUNT_4_BIT};
    frame.session.run([&](VkCommandBuffer commands) {
      vkCmdBeginRendering(commands, &info);
      frame.bind(commands, scene, frame.pipeline(scene));
      vkCmdDraw(commands, 3, 1, 0, 0);
      vkCmdEndRendering(commands);
      info.flags = VK_RENDERING_RESUMING_BIT;
      vkCmdBeginRendering(commands, &info);
      const VkClearAttachment black{VK_IMAGE_ASPECT_COLOR_BIT};
      const VkClearRect parts[] = {{{{1, 2}, {3, 4}}, 0, 2}, {kArea, 1, 1}};
      vkCmdClearAttachments(commands, 1, &black, 2, parts);
      vkCmdEndRendering(commands);
    });
  });
}

// Lavapipe takes no notice of that structure, so it gets the area in the usual place.
TEST(RenderPass, TheAreaOfADeviceGroupReplacesTheUsualOne) {
  expectSameFrames([](Frame& frame) {
    const VkDeviceGroupRenderPassBeginInfo group{VK_STRUCTURE_TYPE_DEVICE_GROUP_RENDER_PASS_BEGIN_INFO, nullptr, 1, 1,
                                                 &kArea};
    const void* chain = frame.onLavapipe ? nullptr : &group;
    const VkRect2D area = frame.onLavapipe ? kArea : kWholePicture;
    const Picture picture = frame.picture(kColour);
    const VkAttachmentDescription attachment = describe(picture, VK_ATTACHMENT_LOAD_OP_CLEAR);
    const VkAttachmentReference use{0, kGeneral};
    const VkSubpassDescription subpass{0, VK_PIPELINE_BIND_POINT_GRAPHICS, 0, nullptr, 1, &use};
    VkRenderPass pass =
        frame.session.make(vkCreateRenderPass, vkDestroyRenderPass,
                           {VK_STRUCTURE_TYPE_RENDER_PASS_CREATE_INFO, nullptr, 0, 1, &attachment, 1, &subpass});
    const VkRenderPassBeginInfo begin{VK_STRUCTURE_TYPE_RENDER_PASS_BEGIN_INFO,
                                      chain,
                                      pass,
                                      framebufferOf(frame, pass, {picture.view}),
                                      area,
                                      1,
                                      &kOrange};
    const VkRenderingAttachmentInfo colour{.sType = VK_STRUCTURE_TYPE_RENDERING_ATTACHMENT_INFO,
                                           .imageView = frame.picture(kColour).view,
                                           .imageLayout = kGeneral,
                                           .loadOp = VK_ATTACHMENT_LOAD_OP_CLEAR,
                                           .clearValue = kOrange};
    const VkRenderingInfo info{VK_STRUCTURE_TYPE_RENDERING_INFO, chain, 0, area, 1, 0, 1, &colour};
    frame.session.run([&](VkCommandBuffer commands) {
      vkCmdBeginRenderPass(commands, &begin, VK_SUBPASS_CONTENTS_INLINE);
      vkCmdEndRenderPass(commands);
      vkCmdBeginRendering(commands, &info);
      vkCmdEndRendering(commands);
    });
  });
}

}  // namespace
}  // namespace wavecc::vulkan
