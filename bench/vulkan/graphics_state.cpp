#include "graphics_state.h"

#include <algorithm>
#include <array>

#include "device.h"

namespace wavecc::bench {
namespace {

constexpr uint32_t kLocationBytes = 16;
constexpr VkVertexInputBindingDescription kVertexBuffer{0, 32 * kLocationBytes, VK_VERTEX_INPUT_RATE_VERTEX};
constexpr std::array kDynamicStates = {VK_DYNAMIC_STATE_VIEWPORT, VK_DYNAMIC_STATE_SCISSOR};

constexpr VkPipelineTessellationStateCreateInfo kTessellation{
    .sType = VK_STRUCTURE_TYPE_PIPELINE_TESSELLATION_STATE_CREATE_INFO, .patchControlPoints = 4};
constexpr VkPipelineViewportStateCreateInfo kViewport{
    .sType = VK_STRUCTURE_TYPE_PIPELINE_VIEWPORT_STATE_CREATE_INFO, .viewportCount = 1, .scissorCount = 1};
constexpr VkPipelineRasterizationStateCreateInfo kRaster{
    .sType = VK_STRUCTURE_TYPE_PIPELINE_RASTERIZATION_STATE_CREATE_INFO, .lineWidth = 1};
constexpr VkPipelineMultisampleStateCreateInfo kSamples{
    .sType = VK_STRUCTURE_TYPE_PIPELINE_MULTISAMPLE_STATE_CREATE_INFO, .rasterizationSamples = VK_SAMPLE_COUNT_1_BIT};
constexpr VkPipelineDepthStencilStateCreateInfo kDepth{
    .sType = VK_STRUCTURE_TYPE_PIPELINE_DEPTH_STENCIL_STATE_CREATE_INFO,
    .depthTestEnable = VK_TRUE,
    .depthWriteEnable = VK_TRUE,
    .depthCompareOp = VK_COMPARE_OP_LESS};
constexpr VkPipelineDynamicStateCreateInfo kDynamic{.sType = VK_STRUCTURE_TYPE_PIPELINE_DYNAMIC_STATE_CREATE_INFO,
                                                    .dynamicStateCount = kDynamicStates.size(),
                                                    .pDynamicStates = kDynamicStates.data()};

}  // namespace

GraphicsState::GraphicsState(std::span<const Interface> stages) {
  for (const Interface& stage : stages) {
    if (stage.stage == VK_SHADER_STAGE_GEOMETRY_BIT) topology_ = stage.topology;
    for (const auto& [location, format] : stage.formats) {
      if (stage.stage == VK_SHADER_STAGE_VERTEX_BIT) {
        attributes_.push_back({location, 0, format, kLocationBytes * location});
      } else {
        targets_.resize(location);
        targets_.push_back(format);
      }
    }
  }
  if (std::ranges::count(stages, VK_SHADER_STAGE_TESSELLATION_CONTROL_BIT, &Interface::stage)) {
    topology_ = VK_PRIMITIVE_TOPOLOGY_PATCH_LIST;
  }
  blends_.resize(targets_.size(), {.colorWriteMask = 0xf});
}

VkPipeline GraphicsState::create(VkDevice device, VkPipelineCreateFlags flags, VkPipelineLayout layout,
                                 std::span<const VkPipelineShaderStageCreateInfo> stages) const {
  const VkPipelineVertexInputStateCreateInfo input{.sType = VK_STRUCTURE_TYPE_PIPELINE_VERTEX_INPUT_STATE_CREATE_INFO,
                                                   .vertexBindingDescriptionCount = 1,
                                                   .pVertexBindingDescriptions = &kVertexBuffer,
                                                   .vertexAttributeDescriptionCount = uint32_t(attributes_.size()),
                                                   .pVertexAttributeDescriptions = attributes_.data()};
  const VkPipelineInputAssemblyStateCreateInfo assembly{
      .sType = VK_STRUCTURE_TYPE_PIPELINE_INPUT_ASSEMBLY_STATE_CREATE_INFO, .topology = topology_};
  const VkPipelineColorBlendStateCreateInfo blend{.sType = VK_STRUCTURE_TYPE_PIPELINE_COLOR_BLEND_STATE_CREATE_INFO,
                                                  .attachmentCount = uint32_t(blends_.size()),
                                                  .pAttachments = blends_.data()};
  const VkPipelineRenderingCreateInfo rendering{.sType = VK_STRUCTURE_TYPE_PIPELINE_RENDERING_CREATE_INFO,
                                                .colorAttachmentCount = uint32_t(targets_.size()),
                                                .pColorAttachmentFormats = targets_.data(),
                                                .depthAttachmentFormat = VK_FORMAT_D32_SFLOAT};
  const VkGraphicsPipelineCreateInfo info{.sType = VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_CREATE_INFO,
                                          .pNext = &rendering,
                                          .flags = flags,
                                          .stageCount = uint32_t(stages.size()),
                                          .pStages = stages.data(),
                                          .pVertexInputState = &input,
                                          .pInputAssemblyState = &assembly,
                                          .pTessellationState = &kTessellation,
                                          .pViewportState = &kViewport,
                                          .pRasterizationState = &kRaster,
                                          .pMultisampleState = &kSamples,
                                          .pDepthStencilState = &kDepth,
                                          .pColorBlendState = &blend,
                                          .pDynamicState = &kDynamic,
                                          .layout = layout};
  VkPipeline pipeline = nullptr;
  require(vkCreateGraphicsPipelines(device, nullptr, 1, &info, nullptr, &pipeline), "creating the pipeline");
  return pipeline;
}

}  // namespace wavecc::bench
