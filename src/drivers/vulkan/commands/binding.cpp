// Binds pipelines, descriptor sets and push constants, and gives the arguments that lead shaders to them.
#include "drivers/vulkan/api/tables.h"
#include "drivers/vulkan/commands/command_buffer.h"
#include "drivers/vulkan/commands/execution.h"
#include "drivers/vulkan/descriptors/set.h"
#include "drivers/vulkan/pipelines/pipeline.h"
#include "support/diagnostic.h"
#include "target/registers.h"

namespace wavecc::vulkan {
namespace {

void bindPipeline(CommandBuffer& commands, VkPipelineBindPoint /*point*/, const Pipeline* pipeline) {
  commands.record([pipeline](Execution& execution) {
    (pipeline->graphics ? execution.drawing.pipeline : execution.computePipeline) = pipeline;
    if (pipeline->graphics) pipeline->graphics->applyTo(execution.drawing.state);
  });
}

BufferDescriptor moved(BufferDescriptor words, uint32_t offset) {
  const BitField high = target::buffer_descriptor::kWord1AddressHigh;
  const uint64_t address = (uint64_t{high.get(words[1])} << 32 | words[0]) + offset;
  words[0] = uint32_t(address);
  words[1] = high.put(uint32_t(address >> 32));
  return words;
}

void bindSets(CommandBuffer& commands, VkPipelineBindPoint point, const PipelineLayout& layout, uint32_t firstSet,
              uint32_t count, const VkDescriptorSet* sets, uint32_t /*offsetCount*/, const uint32_t* offsets) {
  for (uint32_t number = firstSet; number < firstSet + count; ++number) {
    const DescriptorSet& set = *DescriptorSet::from(sets[number - firstSet]);
    commands.record([point, number, pointer = uint32_t(set.memory.address)](Execution& execution) {
      execution.bound(point).sets[number] = pointer;
    });
    uint32_t index = layout.firstDynamic.at(number);
    for (const BufferDescriptor& descriptor : set.dynamic)
      commands.record([point, place = index++, words = moved(descriptor, *offsets++)](Execution& execution) {
        execution.bound(point).dynamicDescriptors.at(place) = words;
      });
  }
}

void pushConstants(CommandBuffer& commands, VkPipelineLayout /*layout*/, VkShaderStageFlags stages, uint32_t offset,
                   uint32_t size, const void* values) {
  if (uint64_t{offset} + size > kPushConstantBytes) throw Failure{VK_ERROR_UNKNOWN};
  commands.record([stages, offset, bytes = commands.keep(std::span(static_cast<const std::byte*>(values), size))](
                      Execution& execution) {
    const auto push = [&](VkPipelineBindPoint point) {
      std::memcpy(&execution.bound(point).pushConstants[offset / 4], bytes.data(), bytes.size());
    };
    if (stages & VK_SHADER_STAGE_ALL_GRAPHICS) push(VK_PIPELINE_BIND_POINT_GRAPHICS);
    if (stages & VK_SHADER_STAGE_COMPUTE_BIT) push(VK_PIPELINE_BIND_POINT_COMPUTE);
  });
}

const EntryPoint kEntryPoints[] = {
    WAVECC_ENTRY(vkCmdBindPipeline, bindPipeline),
    WAVECC_ENTRY(vkCmdBindDescriptorSets, bindSets),
    WAVECC_ENTRY(vkCmdPushConstants, pushConstants),
};

}  // namespace

uint64_t Execution::resourceArgument(VkPipelineBindPoint point, const wavecc_argument& argument) const {
  const uint64_t start = tableMemory.address + offsetof(ShaderTables, bound) + point * sizeof(BoundState);
  switch (argument.kind) {
    case WAVECC_ARGUMENT_DESCRIPTOR_SET: return bound(point).sets.at(argument.index);
    case WAVECC_ARGUMENT_DESCRIPTOR_SET_TABLE: return start + offsetof(BoundState, sets);
    case WAVECC_ARGUMENT_DYNAMIC_DESCRIPTORS: return start + offsetof(BoundState, dynamicDescriptors);
    case WAVECC_ARGUMENT_PUSH_CONSTANT_POINTER: return start + offsetof(BoundState, pushConstants);
    case WAVECC_ARGUMENT_PUSH_CONSTANT: return bound(point).pushConstants.at(argument.index);
    default: failUnsupported(Origin::Unknown, "the shader takes an argument of unknown kind {}", argument.kind);
  }
}

EntryPoints bindingEntryPoints() { return kEntryPoints; }

}  // namespace wavecc::vulkan
