// Turns a scene into a pipeline and commands.
#include <map>

#include "frontend/translate.h"
#include "graphics/support/frame.h"
#include "harness/glsl.h"
#include "target/formats/api_formats.h"

namespace wavecc::vulkan {

const char* const kTriangle = R"(
  layout(location = 0) out vec4 colour;
  void main() {
    gl_Position = kCorners[gl_VertexIndex % 3];
    colour = vec4(equal(ivec4(gl_VertexIndex % 3), ivec4(0, 1, 2, 0))) * 0.75 + 0.125;
  })";

const char* const kPassColour = R"(
  layout(location = 0) in vec4 colour;
  layout(location = 0) out vec4 target;
  void main() { target = colour; })";

namespace {

constexpr const char* kPrelude = R"(#version 460
#extension GL_AMD_shader_explicit_vertex_parameter : enable
#extension GL_ARB_shader_stencil_export : enable
#extension GL_ARB_shader_viewport_layer_array : enable
#extension GL_EXT_demote_to_helper_invocation : enable
#extension GL_EXT_fragment_shader_barycentric : enable
#extension GL_EXT_multiview : enable
#extension GL_EXT_shader_16bit_storage : enable
#extension GL_EXT_shader_explicit_arithmetic_types : enable
#extension GL_KHR_shader_subgroup_arithmetic : enable
#extension GL_KHR_shader_subgroup_ballot : enable
#extension GL_KHR_shader_subgroup_quad : enable
#extension GL_KHR_shader_subgroup_vote : enable
#define kCorners vec4[](vec4(-0.94921875, -0.8828125, 0.25, 1), vec4(1.8359375, -1.109375, 1.5, 2), \
                        vec4(-0.201171875, 0.490234375, 0.25, 0.5))
#line 1
)";

const Words& moduleOf(const std::string& text, harness::GlslStage stage) {
  static std::map<std::pair<std::string, harness::GlslStage>, Words> modules;
  Words& module = modules[{text, stage}];
  const bool isAssembly = text.find("OpCapability") != std::string::npos;
  if (module.empty())
    module = isAssembly ? frontend::assembleSpirv(text) : harness::compileGlsl(kPrelude + text, 5, stage);
  return module;
}

VkFormat formatIfIn(VkFormat format, VkImageAspectFlags aspect) {
  return format != VK_FORMAT_UNDEFINED && (target::findApiFormat(format)->aspects & aspect) ? format
                                                                                            : VK_FORMAT_UNDEFINED;
}

struct VertexInput {
  explicit VertexInput(const std::vector<VertexBuffer>& buffers) {
    for (const VertexBuffer& buffer : buffers) {
      const auto number = uint32_t(bindings.size());
      bindings.push_back({number, buffer.stride, VkVertexInputRate(buffer.perInstance)});
      if (buffer.divisor != 1) divisors.push_back({number, buffer.divisor});
      for (const Attribute& each : buffer.attributes)
        attributes.push_back({each.location, number, each.format, each.offset});
    }
    divisorState = {VK_STRUCTURE_TYPE_PIPELINE_VERTEX_INPUT_DIVISOR_STATE_CREATE_INFO_EXT, nullptr,
                    uint32_t(divisors.size()), divisors.data()};
    state = {VK_STRUCTURE_TYPE_PIPELINE_VERTEX_INPUT_STATE_CREATE_INFO,
             divisors.empty() ? nullptr : &divisorState,
             0,
             uint32_t(bindings.size()),
             bindings.data(),
             uint32_t(attributes.size()),
             attributes.data()};
  }

  std::vector<VkVertexInputBindingDescription> bindings;
  std::vector<VkVertexInputAttributeDescription> attributes;
  std::vector<VkVertexInputBindingDivisorDescriptionEXT> divisors;
  VkPipelineVertexInputDivisorStateCreateInfoEXT divisorState;
  VkPipelineVertexInputStateCreateInfo state;
};

PipelineState stateOf(const Scene& scene) {
  return {.pipeline = {VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_CREATE_INFO},
          .assembly = {.sType = VK_STRUCTURE_TYPE_PIPELINE_INPUT_ASSEMBLY_STATE_CREATE_INFO,
                       .topology = scene.patchPoints ? VK_PRIMITIVE_TOPOLOGY_PATCH_LIST : scene.topology},
          .tessellation = {VK_STRUCTURE_TYPE_PIPELINE_TESSELLATION_STATE_CREATE_INFO, nullptr, 0, scene.patchPoints},
          .viewport = {VK_STRUCTURE_TYPE_PIPELINE_VIEWPORT_STATE_CREATE_INFO},
          .raster = {.sType = VK_STRUCTURE_TYPE_PIPELINE_RASTERIZATION_STATE_CREATE_INFO, .lineWidth = 1},
          .multisample = {VK_STRUCTURE_TYPE_PIPELINE_MULTISAMPLE_STATE_CREATE_INFO, nullptr, 0, scene.samples},
          .depth = {VK_STRUCTURE_TYPE_PIPELINE_DEPTH_STENCIL_STATE_CREATE_INFO, nullptr, 0, VK_TRUE, VK_TRUE,
                    VK_COMPARE_OP_LESS},
          .blend = {VK_STRUCTURE_TYPE_PIPELINE_COLOR_BLEND_STATE_CREATE_INFO},
          .targets = {scene.targets.size(), {.colorWriteMask = 0xf}},
          .viewports = {{0, 0, kSide, kSide, 0, 1}},
          .scissors = {kWholePicture}};
}

VkRenderingAttachmentInfo attachmentOf(VkImageView view) {
  return {VK_STRUCTURE_TYPE_RENDERING_ATTACHMENT_INFO, nullptr, view, VK_IMAGE_LAYOUT_GENERAL};
}

}  // namespace

VkPipeline Frame::pipeline(const Scene& scene, VkRenderPass pass, uint32_t subpass) {
  std::vector<VkPipelineShaderStageCreateInfo> stages;
  const std::string* const texts[] = {&scene.vertex, &scene.control, &scene.evaluation, &scene.geometry,
                                      &scene.fragment};
  for (uint32_t stage = 0; stage < std::size(texts); ++stage)
    if (!texts[stage]->empty())
      stages.push_back({VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO, nullptr, 0,
                        VkShaderStageFlagBits(1 << stage),
                        session.shader(moduleOf(*texts[stage], harness::GlslStage(stage))), "main"});
  PipelineState state = stateOf(scene);
  if (scene.state) scene.state(state);
  state.viewport.viewportCount = state.viewports.size();
  state.viewport.pViewports = state.viewports.data();
  state.viewport.scissorCount = state.scissors.size();
  state.viewport.pScissors = state.scissors.data();
  state.blend.attachmentCount = state.targets.size();
  state.blend.pAttachments = state.targets.data();
  const VertexInput input(scene.vertexBuffers);
  const VkPipelineDynamicStateCreateInfo dynamic{VK_STRUCTURE_TYPE_PIPELINE_DYNAMIC_STATE_CREATE_INFO, nullptr, 0,
                                                 uint32_t(state.dynamic.size()), state.dynamic.data()};
  const VkPipelineRenderingCreateInfo rendering{VK_STRUCTURE_TYPE_PIPELINE_RENDERING_CREATE_INFO,
                                                state.pipeline.pNext,
                                                scene.viewMask,
                                                uint32_t(scene.targets.size()),
                                                scene.targets.data(),
                                                formatIfIn(scene.depthFormat, VK_IMAGE_ASPECT_DEPTH_BIT),
                                                formatIfIn(scene.depthFormat, VK_IMAGE_ASPECT_STENCIL_BIT)};
  const VkGraphicsPipelineCreateInfo info{state.pipeline.sType,
                                          pass ? state.pipeline.pNext : &rendering,
                                          state.pipeline.flags,
                                          uint32_t(stages.size()),
                                          stages.data(),
                                          &input.state,
                                          &state.assembly,
                                          scene.patchPoints ? &state.tessellation : nullptr,
                                          &state.viewport,
                                          &state.raster,
                                          &state.multisample,
                                          &state.depth,
                                          &state.blend,
                                          &dynamic,
                                          layout,
                                          pass,
                                          subpass};
  VkPipeline made = nullptr;
  check(vkCreateGraphicsPipelines(session.device, cache, 1, &info, nullptr, &made));
  return session.own(vkDestroyPipeline, made);
}

void Frame::bind(VkCommandBuffer commands, const Scene& scene, VkPipeline made, const std::vector<Picture>& inputs) {
  vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_GRAPHICS, made);
  VkDescriptorSet set = session.set(setLayout_);
  const auto writeImage = [&](uint32_t number, VkDescriptorType type, const VkDescriptorImageInfo& image) {
    const VkWriteDescriptorSet write{VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET, nullptr, set, number, 0, 1, type, &image};
    vkUpdateDescriptorSets(session.device, 1, &write, 0, nullptr);
  };
  for (uint32_t i = 0; i < scene.buffers.size(); ++i)
    session.write(set, i, kStorage, {buffer(scene.buffers[i]).range()});
  writeImage(4, VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER, texture_);
  for (uint32_t i = 0; i < inputs.size(); ++i)
    writeImage(5 + i, VK_DESCRIPTOR_TYPE_INPUT_ATTACHMENT, {nullptr, inputs[i].view, VK_IMAGE_LAYOUT_GENERAL});
  vkCmdBindDescriptorSets(commands, VK_PIPELINE_BIND_POINT_GRAPHICS, layout, 0, 1, &set, 0, nullptr);
  if (!scene.pushConstants.empty())
    vkCmdPushConstants(commands, layout, VK_SHADER_STAGE_ALL, 0, 4 * scene.pushConstants.size(),
                       scene.pushConstants.data());

  const VkDeviceSize start = 0;
  for (uint32_t i = 0; i < scene.vertexBuffers.size(); ++i) {
    VkBuffer vertices = session.buffer(scene.vertexBuffers[i].data).handle;
    vkCmdBindVertexBuffers(commands, i, 1, &vertices, &start);
  }
  if (!scene.indices.empty())
    vkCmdBindIndexBuffer(commands, session.buffer(scene.indices).handle, 0, VK_INDEX_TYPE_UINT32);
  for (uint32_t i = 0; i < scene.feedbackSizes.size(); ++i) {
    VkBuffer captured = buffer(Words(scene.feedbackSizes[i], 0xdeadbeef)).handle;
    const VkDeviceSize bytes = 4 * scene.feedbackSizes[i];
    WAVECC_COMMAND(session, vkCmdBindTransformFeedbackBuffersEXT)(commands, i, 1, &captured, &start, &bytes);
  }
}

void Frame::draw(const Scene& scene) {
  const auto viewOf = [&](VkFormat format) {
    return format == VK_FORMAT_UNDEFINED ? nullptr : picture(format, scene.samples, scene.layers).view;
  };
  std::vector<VkRenderingAttachmentInfo> colours;
  colours.reserve(scene.targets.size());
  for (const VkFormat format : scene.targets) colours.push_back(attachmentOf(viewOf(format)));
  const VkRenderingAttachmentInfo depth = attachmentOf(viewOf(scene.depthFormat));
  const auto depthIf = [&](VkImageAspectFlags aspect) {
    return formatIfIn(scene.depthFormat, aspect) == VK_FORMAT_UNDEFINED ? nullptr : &depth;
  };
  const VkRenderingInfo rendering{VK_STRUCTURE_TYPE_RENDERING_INFO,
                                  nullptr,
                                  0,
                                  kWholePicture,
                                  scene.layers,
                                  scene.viewMask,
                                  uint32_t(colours.size()),
                                  colours.data(),
                                  depthIf(VK_IMAGE_ASPECT_DEPTH_BIT),
                                  depthIf(VK_IMAGE_ASPECT_STENCIL_BIT)};
  const bool captures = !scene.feedbackSizes.empty();
  session.run([&](VkCommandBuffer commands) {
    vkCmdBeginRendering(commands, &rendering);
    bind(commands, scene, pipeline(scene));
    if (captures) WAVECC_COMMAND(session, vkCmdBeginTransformFeedbackEXT)(commands, 0, 0, nullptr, nullptr);
    if (scene.draw) {
      scene.draw(*this, commands);
    } else if (scene.indices.empty()) {
      vkCmdDraw(commands, scene.vertexCount, scene.instanceCount, 0, 0);
    } else {
      vkCmdDrawIndexed(commands, scene.indices.size(), scene.instanceCount, 0, 0, 0);
    }
    if (captures) WAVECC_COMMAND(session, vkCmdEndTransformFeedbackEXT)(commands, 0, 0, nullptr, nullptr);
    vkCmdEndRendering(commands);
  });
}

void expectSame(const Scene& scene) { expectSame(scene, scene); }

void expectSame(const Scene& scene, const Scene& reference) {
  expectSameFrames([&](Frame& frame) { frame.draw(frame.onLavapipe ? reference : scene); }, scene.tolerance,
                   scene.debug, scene.geometry.empty() ? scene.needs : scene.needs | Need::GeometryShader);
}

}  // namespace wavecc::vulkan
