// Reads a pipeline's state. Vulkan lets a pointer to state that has no effect be anything, so none such is followed.
#include "drivers/vulkan/graphics/state.h"

#include <algorithm>
#include <cstring>
#include <span>

#include "drivers/vulkan/api/structures.h"
#include "drivers/vulkan/rendering/render_pass.h"

namespace wavecc::vulkan {
namespace {

struct Field {
  size_t offset;
  size_t size;
  std::array<std::optional<VkDynamicState>, 2> makers;  // Either makes it dynamic.
};

// clang-format off
#define FIELD(name, ...) {offsetof(GraphicsState, name), sizeof(GraphicsState::name), {__VA_ARGS__}}
constexpr Field kFields[] = {
    FIELD(vertexInput,        VK_DYNAMIC_STATE_VERTEX_INPUT_EXT),
    FIELD(strides,            VK_DYNAMIC_STATE_VERTEX_INPUT_EXT, VK_DYNAMIC_STATE_VERTEX_INPUT_BINDING_STRIDE),
    FIELD(topology,           VK_DYNAMIC_STATE_PRIMITIVE_TOPOLOGY),
    FIELD(primitiveRestart,   VK_DYNAMIC_STATE_PRIMITIVE_RESTART_ENABLE),
    FIELD(viewports,          VK_DYNAMIC_STATE_VIEWPORT, VK_DYNAMIC_STATE_VIEWPORT_WITH_COUNT),
    FIELD(scissors,           VK_DYNAMIC_STATE_SCISSOR, VK_DYNAMIC_STATE_SCISSOR_WITH_COUNT),
    FIELD(depthFromMinusOne,  VK_DYNAMIC_STATE_DEPTH_CLIP_NEGATIVE_ONE_TO_ONE_EXT),
    FIELD(depthClamp,         VK_DYNAMIC_STATE_DEPTH_CLAMP_ENABLE_EXT),
    FIELD(depthClip,          VK_DYNAMIC_STATE_DEPTH_CLIP_ENABLE_EXT),
    FIELD(discard,            VK_DYNAMIC_STATE_RASTERIZER_DISCARD_ENABLE),
    FIELD(polygonMode,        VK_DYNAMIC_STATE_POLYGON_MODE_EXT),
    FIELD(cullMode,           VK_DYNAMIC_STATE_CULL_MODE),
    FIELD(frontFace,          VK_DYNAMIC_STATE_FRONT_FACE),
    FIELD(depthBiasEnable,    VK_DYNAMIC_STATE_DEPTH_BIAS_ENABLE),
    FIELD(depthBias,          VK_DYNAMIC_STATE_DEPTH_BIAS),
    FIELD(lineWidth,          VK_DYNAMIC_STATE_LINE_WIDTH),
    FIELD(sampleMask,         VK_DYNAMIC_STATE_SAMPLE_MASK_EXT),
    FIELD(alphaToCoverage,    VK_DYNAMIC_STATE_ALPHA_TO_COVERAGE_ENABLE_EXT),
    FIELD(alphaToOne,         VK_DYNAMIC_STATE_ALPHA_TO_ONE_ENABLE_EXT),
    FIELD(depthTest,          VK_DYNAMIC_STATE_DEPTH_TEST_ENABLE),
    FIELD(depthWrite,         VK_DYNAMIC_STATE_DEPTH_WRITE_ENABLE),
    FIELD(depthComparison,    VK_DYNAMIC_STATE_DEPTH_COMPARE_OP),
    FIELD(depthBoundsTest,    VK_DYNAMIC_STATE_DEPTH_BOUNDS_TEST_ENABLE),
    FIELD(depthBounds,        VK_DYNAMIC_STATE_DEPTH_BOUNDS),
    FIELD(stencilTest,        VK_DYNAMIC_STATE_STENCIL_TEST_ENABLE),
    FIELD(stencilOperations,  VK_DYNAMIC_STATE_STENCIL_OP),
    FIELD(stencilCompareMask, VK_DYNAMIC_STATE_STENCIL_COMPARE_MASK),
    FIELD(stencilWriteMask,   VK_DYNAMIC_STATE_STENCIL_WRITE_MASK),
    FIELD(stencilReference,   VK_DYNAMIC_STATE_STENCIL_REFERENCE),
    FIELD(logicEnable,        VK_DYNAMIC_STATE_LOGIC_OP_ENABLE_EXT),
    FIELD(logic,              VK_DYNAMIC_STATE_LOGIC_OP_EXT),
    FIELD(blendEnable,        VK_DYNAMIC_STATE_COLOR_BLEND_ENABLE_EXT),
    FIELD(blendEquation,      VK_DYNAMIC_STATE_COLOR_BLEND_EQUATION_EXT),
    FIELD(writeMask,          VK_DYNAMIC_STATE_COLOR_WRITE_MASK_EXT),
    FIELD(writeEnable,        VK_DYNAMIC_STATE_COLOR_WRITE_ENABLE_EXT),
    FIELD(blendConstants,     VK_DYNAMIC_STATE_BLEND_CONSTANTS),
};
#undef FIELD
// clang-format on

constexpr uint64_t fieldsOf(VkDynamicState maker) {
  uint64_t bits = 0;
  for (size_t row = 0; row < std::size(kFields); ++row)
    if (kFields[row].makers[0] == maker || kFields[row].makers[1] == maker) bits |= uint64_t{1} << row;
  return bits;
}

constexpr uint64_t kVertexFields = fieldsOf(VK_DYNAMIC_STATE_VERTEX_INPUT_EXT);
constexpr uint64_t kViewportField = fieldsOf(VK_DYNAMIC_STATE_VIEWPORT);
constexpr uint64_t kScissorField = fieldsOf(VK_DYNAMIC_STATE_SCISSOR);
constexpr uint64_t kDiscardField = fieldsOf(VK_DYNAMIC_STATE_RASTERIZER_DISCARD_ENABLE);
constexpr uint64_t kSampleMaskField = fieldsOf(VK_DYNAMIC_STATE_SAMPLE_MASK_EXT);
constexpr uint64_t kTargetFields = fieldsOf(VK_DYNAMIC_STATE_COLOR_BLEND_ENABLE_EXT) |
                                   fieldsOf(VK_DYNAMIC_STATE_COLOR_BLEND_EQUATION_EXT) |
                                   fieldsOf(VK_DYNAMIC_STATE_COLOR_WRITE_MASK_EXT);
constexpr uint64_t kEpilogFields = kTargetFields | fieldsOf(VK_DYNAMIC_STATE_ALPHA_TO_COVERAGE_ENABLE_EXT) |
                                   fieldsOf(VK_DYNAMIC_STATE_ALPHA_TO_ONE_ENABLE_EXT);

bool allDynamic(const PipelineState& state, uint64_t fields) { return (state.dynamicFields & fields) == fields; }

TargetFormats formatsOf(const VkGraphicsPipelineCreateInfo& info, bool rasterises) {
  if (info.renderPass) return formatsOfSubpass(info.renderPass, info.subpass);
  TargetFormats formats{};
  if (const auto* given = findInChain<const VkPipelineRenderingCreateInfo>(
          info.pNext, VK_STRUCTURE_TYPE_PIPELINE_RENDERING_CREATE_INFO)) {
    if (rasterises) std::copy_n(given->pColorAttachmentFormats, given->colorAttachmentCount, formats.colours.begin());
    formats.hasDepthOrStencil =
        given->depthAttachmentFormat != VK_FORMAT_UNDEFINED || given->stencilAttachmentFormat != VK_FORMAT_UNDEFINED;
    formats.viewMask = given->viewMask;
  }
  return formats;
}

void read(PipelineState& state, const VkPipelineVertexInputStateCreateInfo& info) {
  VertexInput& input = state.values.vertexInput;
  for (const auto& each : std::span(info.pVertexAttributeDescriptions, info.vertexAttributeDescriptionCount))
    input.attributes.at(each.location) = {each.format, each.binding, each.offset};
  for (const auto& each : std::span(info.pVertexBindingDescriptions, info.vertexBindingDescriptionCount)) {
    input.rates.at(each.binding) = {each.inputRate == VK_VERTEX_INPUT_RATE_INSTANCE, 1};
    state.values.strides[each.binding] = each.stride;
  }
  if (const auto* divisors = findInChain<const VkPipelineVertexInputDivisorStateCreateInfoEXT>(
          info.pNext, VK_STRUCTURE_TYPE_PIPELINE_VERTEX_INPUT_DIVISOR_STATE_CREATE_INFO_EXT))
    for (const auto& each : std::span(divisors->pVertexBindingDivisors, divisors->vertexBindingDivisorCount))
      input.rates.at(each.binding).divisor = each.divisor;
}

void read(PipelineState& state, const VkPipelineTessellationStateCreateInfo& info) {
  state.patchControlPoints = info.patchControlPoints;
  if (const auto* domain = findInChain<const VkPipelineTessellationDomainOriginStateCreateInfo>(
          info.pNext, VK_STRUCTURE_TYPE_PIPELINE_TESSELLATION_DOMAIN_ORIGIN_STATE_CREATE_INFO))
    state.lowerLeftDomain = domain->domainOrigin == VK_TESSELLATION_DOMAIN_ORIGIN_LOWER_LEFT;
}

void read(PipelineState& state, const VkPipelineRasterizationStateCreateInfo& info) {
  GraphicsState& values = state.values;
  values.depthClamp = info.depthClampEnable;
  values.discard = info.rasterizerDiscardEnable;
  values.polygonMode = info.polygonMode;
  values.cullMode = info.cullMode;
  values.frontFace = info.frontFace;
  values.depthBiasEnable = info.depthBiasEnable;
  values.depthBias = {info.depthBiasConstantFactor, info.depthBiasClamp, info.depthBiasSlopeFactor};
  values.lineWidth = info.lineWidth;
  state.rasterises = !values.discard || allDynamic(state, kDiscardField);
  if (const auto* clip = findInChain<const VkPipelineRasterizationDepthClipStateCreateInfoEXT>(
          info.pNext, VK_STRUCTURE_TYPE_PIPELINE_RASTERIZATION_DEPTH_CLIP_STATE_CREATE_INFO_EXT))
    values.depthClip = clip->depthClipEnable;
  if (const auto* provoking = findInChain<const VkPipelineRasterizationProvokingVertexStateCreateInfoEXT>(
          info.pNext, VK_STRUCTURE_TYPE_PIPELINE_RASTERIZATION_PROVOKING_VERTEX_STATE_CREATE_INFO_EXT))
    state.lastVertexProvokes = provoking->provokingVertexMode == VK_PROVOKING_VERTEX_MODE_LAST_VERTEX_EXT;
  if (const auto* stream = findInChain<const VkPipelineRasterizationStateStreamCreateInfoEXT>(
          info.pNext, VK_STRUCTURE_TYPE_PIPELINE_RASTERIZATION_STATE_STREAM_CREATE_INFO_EXT))
    state.rasterisedStream = stream->rasterizationStream;
}

void read(PipelineState& state, const VkPipelineViewportStateCreateInfo& info) {
  GraphicsState& values = state.values;
  if (!allDynamic(state, kViewportField)) std::copy_n(info.pViewports, info.viewportCount, values.viewports.begin());
  if (!allDynamic(state, kScissorField)) std::copy_n(info.pScissors, info.scissorCount, values.scissors.begin());
  if (const auto* control = findInChain<const VkPipelineViewportDepthClipControlCreateInfoEXT>(
          info.pNext, VK_STRUCTURE_TYPE_PIPELINE_VIEWPORT_DEPTH_CLIP_CONTROL_CREATE_INFO_EXT))
    values.depthFromMinusOne = control->negativeOneToOne;
}

void read(PipelineState& state, const VkPipelineMultisampleStateCreateInfo& info) {
  state.samples = info.rasterizationSamples;
  state.sampleShading = info.sampleShadingEnable && info.minSampleShading * float(state.samples) > 1;
  if (!allDynamic(state, kSampleMaskField) && info.pSampleMask) state.values.sampleMask = *info.pSampleMask;
  state.values.alphaToCoverage = info.alphaToCoverageEnable;
  state.values.alphaToOne = info.alphaToOneEnable;
}

void read(PipelineState& state, const VkPipelineDepthStencilStateCreateInfo& info) {
  GraphicsState& values = state.values;
  values.depthTest = info.depthTestEnable;
  values.depthWrite = info.depthWriteEnable;
  values.depthComparison = info.depthCompareOp;
  values.depthBoundsTest = info.depthBoundsTestEnable;
  values.depthBounds = {info.minDepthBounds, info.maxDepthBounds};
  values.stencilTest = info.stencilTestEnable;
  for (const unsigned face : {0, 1}) {
    const VkStencilOpState& given = face ? info.back : info.front;
    values.stencilOperations[face] = {given.failOp, given.passOp, given.depthFailOp, given.compareOp};
    values.stencilCompareMask[face] = given.compareMask;
    values.stencilWriteMask[face] = given.writeMask;
    values.stencilReference[face] = given.reference;
  }
}

void read(PipelineState& state, const VkPipelineColorBlendStateCreateInfo& info) {
  GraphicsState& values = state.values;
  values.logicEnable = info.logicOpEnable;
  values.logic = info.logicOp;
  values.blendConstants = std::to_array(info.blendConstants);
  if (const auto* writes = findInChain<const VkPipelineColorWriteCreateInfoEXT>(
          info.pNext, VK_STRUCTURE_TYPE_PIPELINE_COLOR_WRITE_CREATE_INFO_EXT))
    std::copy_n(writes->pColorWriteEnables, writes->attachmentCount, values.writeEnable.begin());
  if (allDynamic(state, kTargetFields)) return;
  for (uint32_t i = 0; i < info.attachmentCount; ++i) {
    const VkPipelineColorBlendAttachmentState& given = info.pAttachments[i];
    values.blendEnable.at(i) = given.blendEnable;
    values.blendEquation[i] = {given.srcColorBlendFactor, given.dstColorBlendFactor, given.colorBlendOp,
                               given.srcAlphaBlendFactor, given.dstAlphaBlendFactor, given.alphaBlendOp};
    values.writeMask[i] = given.colorWriteMask;
  }
}

}  // namespace

PipelineState::PipelineState(const VkGraphicsPipelineCreateInfo& info) {
  if (info.pDynamicState)
    for (const VkDynamicState maker :
         std::span(info.pDynamicState->pDynamicStates, info.pDynamicState->dynamicStateCount))
      dynamicFields |= fieldsOf(maker);
  values.sampleMask = ~0U;
  values.writeEnable.fill(VK_TRUE);
  const auto readIf = [this](bool matters, const auto* part) {
    if (matters && part) read(*this, *part);
  };
  const auto isEvaluation = [](const auto& stage) {
    return stage.stage == VK_SHADER_STAGE_TESSELLATION_EVALUATION_BIT;
  };
  const auto exists = [](VkFormat format) { return format != VK_FORMAT_UNDEFINED; };

  needsProlog = allDynamic(*this, kVertexFields);
  readIf(!needsProlog, info.pVertexInputState);
  if (info.pInputAssemblyState) {
    values.topology = info.pInputAssemblyState->topology;
    values.primitiveRestart = info.pInputAssemblyState->primitiveRestartEnable;
  }
  readIf(std::ranges::any_of(std::span(info.pStages, info.stageCount), isEvaluation), info.pTessellationState);
  readIf(true, info.pRasterizationState);
  formats = formatsOf(info, rasterises);
  readIf(rasterises, info.pViewportState);
  readIf(rasterises, info.pMultisampleState);
  readIf(rasterises && formats.hasDepthOrStencil, info.pDepthStencilState);
  readIf(rasterises && std::ranges::any_of(formats.colours, exists), info.pColorBlendState);
  needsEpilog = rasterises && (dynamicFields & kEpilogFields);
}

void PipelineState::applyTo(GraphicsState& state) const {
  for (size_t row = 0; row < std::size(kFields); ++row)
    if (!(dynamicFields >> row & 1))
      std::memcpy(reinterpret_cast<std::byte*>(&state) + kFields[row].offset,
                  reinterpret_cast<const std::byte*>(&values) + kFields[row].offset, kFields[row].size);
}

}  // namespace wavecc::vulkan
