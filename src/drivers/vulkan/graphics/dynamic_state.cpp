// The commands that set fields of the graphics state.
#include <algorithm>

#include "drivers/vulkan/api/tables.h"
#include "drivers/vulkan/commands/command_buffer.h"
#include "drivers/vulkan/commands/execution.h"

namespace wavecc::vulkan {
namespace {

template <auto kField>
using TypeOf = std::remove_cvref_t<decltype(GraphicsState().*kField)>;
template <auto kField>
using ElementOf = typename TypeOf<kField>::value_type;

template <auto kField, typename Value = TypeOf<kField>>
void set(CommandBuffer& commands, Value value) {
  commands.record([value](Execution& execution) { execution.drawing.state.*kField = value; });
}

template <auto kField>
void setSome(CommandBuffer& commands, uint32_t first, uint32_t count, const ElementOf<kField>* values) {
  if (uint64_t{first} + count > std::tuple_size_v<TypeOf<kField>>) throw Failure{VK_ERROR_UNKNOWN};
  commands.record([first, kept = commands.keep(std::span(values, count))](Execution& execution) {
    std::ranges::copy(kept, (execution.drawing.state.*kField).begin() + first);
  });
}

template <auto kField>
void setFirst(CommandBuffer& commands, uint32_t count, const ElementOf<kField>* values) {
  setSome<kField>(commands, 0, count, values);
}

template <auto kField>
void setFaces(CommandBuffer& commands, VkStencilFaceFlags faces, ElementOf<kField> value) {
  for (const uint32_t face : {0, 1})
    if (faces & VK_STENCIL_FACE_FRONT_BIT << face) setSome<kField>(commands, face, 1, &value);
}

void setStencilOperations(CommandBuffer& commands, VkStencilFaceFlags faces, VkStencilOp fail, VkStencilOp pass,
                          VkStencilOp depthFail, VkCompareOp comparison) {
  setFaces<&GraphicsState::stencilOperations>(commands, faces, {fail, pass, depthFail, comparison});
}

void setDepthBias(CommandBuffer& commands, float constant, float clamp, float slope) {
  set<&GraphicsState::depthBias>(commands, {constant, clamp, slope});
}

void setDepthBounds(CommandBuffer& commands, float least, float most) {
  set<&GraphicsState::depthBounds>(commands, {least, most});
}

void setBlendConstants(CommandBuffer& commands, const float* constants) {
  setFirst<&GraphicsState::blendConstants>(commands, 4, constants);
}

void setSampleMask(CommandBuffer& commands, VkSampleCountFlagBits /*samples*/, const VkSampleMask& mask) {
  set<&GraphicsState::sampleMask>(commands, mask);
}

void setVertexInput(CommandBuffer& commands, uint32_t bindingCount, const VkVertexInputBindingDescription2EXT* bindings,
                    uint32_t attributeCount, const VkVertexInputAttributeDescription2EXT* attributes) {
  VertexInput input{};
  for (const auto& each : std::span(attributes, attributeCount))
    input.attributes.at(each.location) = {each.format, each.binding, each.offset};
  for (const auto& each : std::span(bindings, bindingCount)) {
    input.rates.at(each.binding) = {each.inputRate == VK_VERTEX_INPUT_RATE_INSTANCE, each.divisor};
    setSome<&GraphicsState::strides>(commands, each.binding, 1, &each.stride);
  }
  set<&GraphicsState::vertexInput>(commands, input);
}

constexpr const char* kExtended = VK_EXT_EXTENDED_DYNAMIC_STATE_EXTENSION_NAME;
constexpr const char* kExtended2 = VK_EXT_EXTENDED_DYNAMIC_STATE_2_EXTENSION_NAME;
constexpr const char* kExtended3 = VK_EXT_EXTENDED_DYNAMIC_STATE_3_EXTENSION_NAME;

using State = GraphicsState;

const EntryPoint kEntryPoints[] = {
    WAVECC_ENTRY(vkCmdSetViewport, setSome<&State::viewports>),
    WAVECC_ENTRY(vkCmdSetScissor, setSome<&State::scissors>),
    WAVECC_ENTRY(vkCmdSetLineWidth, set<&State::lineWidth>),
    WAVECC_ENTRY(vkCmdSetDepthBias, setDepthBias),
    WAVECC_ENTRY(vkCmdSetBlendConstants, setBlendConstants),
    WAVECC_ENTRY(vkCmdSetDepthBounds, setDepthBounds),
    WAVECC_ENTRY(vkCmdSetStencilCompareMask, setFaces<&State::stencilCompareMask>),
    WAVECC_ENTRY(vkCmdSetStencilWriteMask, setFaces<&State::stencilWriteMask>),
    WAVECC_ENTRY(vkCmdSetStencilReference, setFaces<&State::stencilReference>),
    WAVECC_ENTRY(vkCmdSetCullMode, set<&State::cullMode>).in(kExtended),
    WAVECC_ENTRY(vkCmdSetFrontFace, set<&State::frontFace>).in(kExtended),
    WAVECC_ENTRY(vkCmdSetPrimitiveTopology, set<&State::topology>).in(kExtended),
    WAVECC_ENTRY(vkCmdSetViewportWithCount, setFirst<&State::viewports>).in(kExtended),
    WAVECC_ENTRY(vkCmdSetScissorWithCount, setFirst<&State::scissors>).in(kExtended),
    WAVECC_ENTRY(vkCmdSetDepthTestEnable, set<&State::depthTest>).in(kExtended),
    WAVECC_ENTRY(vkCmdSetDepthWriteEnable, set<&State::depthWrite>).in(kExtended),
    WAVECC_ENTRY(vkCmdSetDepthCompareOp, set<&State::depthComparison>).in(kExtended),
    WAVECC_ENTRY(vkCmdSetDepthBoundsTestEnable, set<&State::depthBoundsTest>).in(kExtended),
    WAVECC_ENTRY(vkCmdSetStencilTestEnable, set<&State::stencilTest>).in(kExtended),
    WAVECC_ENTRY(vkCmdSetStencilOp, setStencilOperations).in(kExtended),
    WAVECC_ENTRY(vkCmdSetRasterizerDiscardEnable, set<&State::discard>).in(kExtended2),
    WAVECC_ENTRY(vkCmdSetDepthBiasEnable, set<&State::depthBiasEnable>).in(kExtended2),
    WAVECC_ENTRY(vkCmdSetPrimitiveRestartEnable, set<&State::primitiveRestart>).in(kExtended2),
    WAVECC_ENTRY(vkCmdSetLogicOpEXT, set<&State::logic>).in(kExtended2),
    WAVECC_ENTRY(vkCmdSetAlphaToCoverageEnableEXT, set<&State::alphaToCoverage>).in(kExtended3),
    WAVECC_ENTRY(vkCmdSetAlphaToOneEnableEXT, set<&State::alphaToOne>).in(kExtended3),
    WAVECC_ENTRY(vkCmdSetColorBlendEnableEXT, setSome<&State::blendEnable>).in(kExtended3),
    WAVECC_ENTRY(vkCmdSetColorBlendEquationEXT, setSome<&State::blendEquation>).in(kExtended3),
    WAVECC_ENTRY(vkCmdSetColorWriteMaskEXT, setSome<&State::writeMask>).in(kExtended3),
    WAVECC_ENTRY(vkCmdSetDepthClampEnableEXT, set<&State::depthClamp>).in(kExtended3),
    WAVECC_ENTRY(vkCmdSetDepthClipEnableEXT, set<&State::depthClip, VkBool32>).in(kExtended3),
    WAVECC_ENTRY(vkCmdSetDepthClipNegativeOneToOneEXT, set<&State::depthFromMinusOne>).in(kExtended3),
    WAVECC_ENTRY(vkCmdSetLogicOpEnableEXT, set<&State::logicEnable>).in(kExtended3),
    WAVECC_ENTRY(vkCmdSetPolygonModeEXT, set<&State::polygonMode>).in(kExtended3),
    WAVECC_ENTRY(vkCmdSetSampleMaskEXT, setSampleMask).in(kExtended3),
    WAVECC_ENTRY(vkCmdSetColorWriteEnableEXT, setFirst<&State::writeEnable>).in("VK_EXT_color_write_enable"),
    WAVECC_ENTRY(vkCmdSetVertexInputEXT, setVertexInput).in("VK_EXT_vertex_input_dynamic_state"),
};

}  // namespace

EntryPoints dynamicStateEntryPoints() { return kEntryPoints; }

}  // namespace wavecc::vulkan
