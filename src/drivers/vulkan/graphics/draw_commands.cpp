// The commands that draw, and those that bind the buffers which draws read and capture to.
#include <algorithm>

#include "drivers/vulkan/api/structures.h"
#include "drivers/vulkan/api/tables.h"
#include "drivers/vulkan/commands/command_buffer.h"
#include "drivers/vulkan/commands/execution.h"
#include "drivers/vulkan/resources/buffer.h"

namespace wavecc::vulkan {
namespace {

template <auto kList>
void bindBuffers(CommandBuffer& commands, uint32_t first, uint32_t count, const VkBuffer* buffers,
                 const VkDeviceSize* offsets, const VkDeviceSize* sizes) {
  for (uint32_t i = 0; i < count; ++i) {
    const GpuSpan range = Buffer::from(buffers[i])->range(offsets[i], sizes ? sizes[i] : VK_WHOLE_SIZE);
    commands.record(
        [binding = first + i, range](Execution& execution) { (execution.drawing.*kList).at(binding) = range; });
  }
}

void bindVertexBuffers2(CommandBuffer& commands, uint32_t first, uint32_t count, const VkBuffer* buffers,
                        const VkDeviceSize* offsets, const VkDeviceSize* sizes, const VkDeviceSize* strides) {
  bindBuffers<&Drawing::vertexBuffers>(commands, first, count, buffers, offsets, sizes);
  for (uint32_t i = 0; strides && i < count; ++i)
    commands.record([binding = first + i, stride = uint32_t(strides[i])](Execution& execution) {
      execution.drawing.state.strides.at(binding) = stride;
    });
}

void bindVertexBuffers(CommandBuffer& commands, uint32_t first, uint32_t count, const VkBuffer* buffers,
                       const VkDeviceSize* offsets) {
  bindBuffers<&Drawing::vertexBuffers>(commands, first, count, buffers, offsets, nullptr);
}

void bindIndexBuffer(CommandBuffer& commands, const Buffer& buffer, VkDeviceSize offset, VkIndexType type) {
  commands.record([range = buffer.range(offset), type](Execution& execution) {
    execution.drawing.indexBuffer = range;
    execution.drawing.indexType = type;
  });
}

DrawCall callOf(const VkDrawIndirectCommand& given, uint32_t index = 0) {
  return {given.vertexCount, given.instanceCount, std::nullopt, given.firstVertex, given.firstInstance, index};
}

DrawCall callOf(const VkDrawIndexedIndirectCommand& given, uint32_t index = 0) {
  return {given.indexCount,    given.instanceCount,
          given.firstIndex,    uint32_t(given.vertexOffset),
          given.firstInstance, index};
}

void recordDraw(CommandBuffer& commands, const DrawCall& call) {
  commands.record([call](Execution& execution) { draw(execution, call); });
}

void drawVertices(CommandBuffer& commands, uint32_t count, uint32_t instances, uint32_t first, uint32_t firstInstance) {
  recordDraw(commands, callOf(VkDrawIndirectCommand{count, instances, first, firstInstance}));
}

void drawIndices(CommandBuffer& commands, uint32_t count, uint32_t instances, uint32_t first, int32_t vertexOffset,
                 uint32_t firstInstance) {
  recordDraw(commands, callOf(VkDrawIndexedIndirectCommand{count, instances, first, vertexOffset, firstInstance}));
}

template <typename Command>
void drawIndirectCount(CommandBuffer& commands, const Buffer& buffer, VkDeviceSize offset, const Buffer* countBuffer,
                       VkDeviceSize countOffset, uint32_t most, uint32_t stride) {
  const std::byte* counter = countBuffer ? countBuffer->range(countOffset).bytes.data() : nullptr;
  commands.record([=, from = buffer.range(offset).bytes.data()](Execution& execution) {
    const uint32_t count = counter ? std::min(readAt<uint32_t>(counter), most) : most;
    for (uint32_t i = 0; i < count; ++i) draw(execution, callOf(readAt<Command>(from + size_t{i} * stride), i));
  });
}

template <typename Command>
void drawIndirect(CommandBuffer& commands, const Buffer& buffer, VkDeviceSize offset, uint32_t count, uint32_t stride) {
  drawIndirectCount<Command>(commands, buffer, offset, nullptr, 0, count, stride);
}

void drawCaptured(CommandBuffer& commands, uint32_t instances, uint32_t firstInstance, const Buffer& counter,
                  VkDeviceSize offset, uint32_t skipped, uint32_t stride) {
  commands.record([=, from = counter.range(offset).bytes.data()](Execution& execution) {
    const uint32_t count = (std::max(readAt<uint32_t>(from), skipped) - skipped) / stride;
    draw(execution, {count, instances, std::nullopt, 0, firstInstance});
  });
}

// A counter holds the offset in its buffer: beginning reads it, and ending writes it.
template <bool kBegins>
void switchCapture(CommandBuffer& commands, uint32_t first, uint32_t count, const VkBuffer* counters,
                   const VkDeviceSize* offsets) {
  commands.record([](Execution& execution) {
    execution.drawing.capturing = kBegins;
    if (kBegins) execution.drawing.feedbackOffsets = {};
  });
  for (uint32_t i = 0; counters && i < count; ++i) {
    if (!counters[i]) continue;
    std::byte* counter = Buffer::from(counters[i])->range(offsets ? offsets[i] : 0).bytes.data();
    commands.record([counter, binding = first + i](Execution& execution) {
      uint32_t& offset = execution.drawing.feedbackOffsets.at(binding);
      if (kBegins) offset = readAt<uint32_t>(counter);
      if (!kBegins) std::memcpy(counter, &offset, sizeof offset);
    });
  }
}

constexpr const char* kCount = VK_KHR_DRAW_INDIRECT_COUNT_EXTENSION_NAME;
constexpr const char* kFeedback = VK_EXT_TRANSFORM_FEEDBACK_EXTENSION_NAME;

const EntryPoint kEntryPoints[] = {
    WAVECC_ENTRY(vkCmdBindVertexBuffers, bindVertexBuffers),
    WAVECC_ENTRY(vkCmdBindVertexBuffers2, bindVertexBuffers2).in(VK_EXT_EXTENDED_DYNAMIC_STATE_EXTENSION_NAME),
    WAVECC_ENTRY(vkCmdBindIndexBuffer, bindIndexBuffer),
    WAVECC_ENTRY(vkCmdDraw, drawVertices),
    WAVECC_ENTRY(vkCmdDrawIndexed, drawIndices),
    WAVECC_ENTRY(vkCmdDrawIndirect, drawIndirect<VkDrawIndirectCommand>),
    WAVECC_ENTRY(vkCmdDrawIndexedIndirect, drawIndirect<VkDrawIndexedIndirectCommand>),
    WAVECC_ENTRY(vkCmdDrawIndirectCount, drawIndirectCount<VkDrawIndirectCommand>).in(kCount),
    WAVECC_ENTRY(vkCmdDrawIndexedIndirectCount, drawIndirectCount<VkDrawIndexedIndirectCommand>).in(kCount),
    WAVECC_ENTRY(vkCmdBindTransformFeedbackBuffersEXT, bindBuffers<&Drawing::feedbackBuffers>).in(kFeedback),
    WAVECC_ENTRY(vkCmdBeginTransformFeedbackEXT, switchCapture<true>).in(kFeedback),
    WAVECC_ENTRY(vkCmdEndTransformFeedbackEXT, switchCapture<false>).in(kFeedback),
    WAVECC_ENTRY(vkCmdDrawIndirectByteCountEXT, drawCaptured).in(kFeedback),
};

}  // namespace

EntryPoints drawEntryPoints() { return kEntryPoints; }

}  // namespace wavecc::vulkan
