// Binds state and dispatches: the steps of "Launching an executable" in docs/embedding.md.
#include <optional>

#include "drivers/vulkan/api/tables.h"
#include "drivers/vulkan/commands/command_buffer.h"
#include "drivers/vulkan/commands/execution.h"
#include "drivers/vulkan/descriptors/set.h"
#include "drivers/vulkan/device/device.h"
#include "drivers/vulkan/device/messages.h"
#include "drivers/vulkan/pipelines/pipeline.h"
#include "drivers/vulkan/resources/buffer.h"
#include "runner/launch.h"
#include "support/diagnostic.h"
#include "target/registers.h"

namespace wavecc::vulkan {
namespace {

using emulator::Extent;

uint64_t valueOf(const wavecc_argument& argument, const Execution& execution, const emulator::Dispatch& dispatch) {
  const uint64_t bound = execution.boundMemory.address;
  switch (argument.kind) {
    case WAVECC_ARGUMENT_SCRATCH_BASE: return dispatch.scratchAddress;
    case WAVECC_ARGUMENT_DESCRIPTOR_SET: return execution.bound().sets.at(argument.index);
    case WAVECC_ARGUMENT_DESCRIPTOR_SET_TABLE: return bound + offsetof(BoundState, sets);
    case WAVECC_ARGUMENT_DYNAMIC_DESCRIPTORS: return bound + offsetof(BoundState, dynamicDescriptors);
    case WAVECC_ARGUMENT_PUSH_CONSTANT_POINTER: return bound + offsetof(BoundState, pushConstants);
    case WAVECC_ARGUMENT_PUSH_CONSTANT: return execution.bound().pushConstants.at(argument.index);
    case WAVECC_ARGUMENT_WORKGROUP_COUNT: return dispatch.groupCount.at(argument.index);
    default: failUnsupported(Origin::Unknown, "the shader takes an argument of unknown kind {}", argument.kind);
  }
}

void launch(Execution& execution, Extent firstGroup, Extent groupCount) {
  if (!groupCount[0] || !groupCount[1] || !groupCount[2]) return;
  if (!execution.pipeline) failInvalid(Origin::Unknown, "a dispatch has no pipeline");
  Device& device = execution.device;
  const runner::Executable& shader = execution.pipeline->executable;
  emulator::Dispatch dispatch = runner::dispatchOf(shader, device.chip, execution.pipeline->code.address, groupCount);
  dispatch.firstGroup = firstGroup;

  std::optional<GpuAllocation> scratch;
  if (dispatch.scratchBytesPerWave)
    dispatch.scratchAddress =
        scratch.emplace(device.gpu, "scratch", emulator::scratchBytesNeeded(dispatch, {})).address;
  for (const wavecc_argument& argument : shader.arguments)
    if (argument.file == WAVECC_USER_SGPR)
      runner::setUserData(dispatch, argument, valueOf(argument, execution, dispatch));

  if (const std::optional<emulator::Fault> fault = device.gpu.run(dispatch).fault) {
    const std::string text = runner::Outcome{.fault = fault, .location = shader.locate(fault->offset)}.message();
    report(device.physical.instance,
           {Severity::Error, "emulator", text.c_str(), VK_OBJECT_TYPE_PIPELINE, execution.pipeline});
    throw Failure{VK_ERROR_DEVICE_LOST};
  }
  uint64_t invocations = 1;
  for (unsigned axis = 0; axis < 3; ++axis) invocations *= uint64_t{groupCount[axis]} * shader.workgroupSize[axis];
  execution.invocations += invocations;
}

void bindPipeline(CommandBuffer& commands, VkPipelineBindPoint /*point*/, const Pipeline* pipeline) {
  commands.record([pipeline](Execution& execution) { execution.pipeline = pipeline; });
}

BufferDescriptor moved(BufferDescriptor words, uint32_t offset) {
  const BitField high = target::buffer_descriptor::kWord1AddressHigh;
  const uint64_t address = (uint64_t{high.get(words[1])} << 32 | words[0]) + offset;
  words[0] = uint32_t(address);
  words[1] = high.put(uint32_t(address >> 32));
  return words;
}

void bindSets(CommandBuffer& commands, VkPipelineBindPoint /*point*/, const PipelineLayout& layout, uint32_t firstSet,
              uint32_t count, const VkDescriptorSet* sets, uint32_t /*offsetCount*/, const uint32_t* offsets) {
  for (uint32_t number = firstSet; number < firstSet + count; ++number) {
    const DescriptorSet& set = *DescriptorSet::from(sets[number - firstSet]);
    commands.record([number, pointer = uint32_t(set.memory.address)](Execution& execution) {
      execution.bound().sets[number] = pointer;
    });
    uint32_t index = layout.firstDynamic.at(number);
    for (const BufferDescriptor& descriptor : set.dynamic)
      commands.record([place = index++, words = moved(descriptor, *offsets++)](Execution& execution) {
        execution.bound().dynamicDescriptors.at(place) = words;
      });
  }
}

void pushConstants(CommandBuffer& commands, VkPipelineLayout /*layout*/, VkShaderStageFlags stages, uint32_t offset,
                   uint32_t size, const void* values) {
  if (!(stages & VK_SHADER_STAGE_COMPUTE_BIT)) return;
  if (uint64_t{offset} + size > kPushConstantBytes) throw Failure{VK_ERROR_UNKNOWN};
  commands.record(
      [offset, bytes = commands.keep(std::span(static_cast<const std::byte*>(values), size))](Execution& execution) {
        std::memcpy(&execution.bound().pushConstants[offset / 4], bytes.data(), bytes.size());
      });
}

void dispatchBase(CommandBuffer& commands, uint32_t firstX, uint32_t firstY, uint32_t firstZ, uint32_t x, uint32_t y,
                  uint32_t z) {
  commands.record([=](Execution& execution) { launch(execution, {firstX, firstY, firstZ}, {x, y, z}); });
}

void dispatch(CommandBuffer& commands, uint32_t x, uint32_t y, uint32_t z) { dispatchBase(commands, 0, 0, 0, x, y, z); }

void dispatchIndirect(CommandBuffer& commands, const Buffer& buffer, VkDeviceSize offset) {
  commands.record([from = buffer.range(offset).bytes.data()](Execution& execution) {
    Extent groupCount;
    std::memcpy(groupCount.data(), from, sizeof groupCount);
    launch(execution, {}, groupCount);
  });
}

const EntryPoint kEntryPoints[] = {
    WAVECC_ENTRY(vkCmdBindPipeline, bindPipeline),
    WAVECC_ENTRY(vkCmdBindDescriptorSets, bindSets),
    WAVECC_ENTRY(vkCmdPushConstants, pushConstants),
    WAVECC_ENTRY(vkCmdDispatch, dispatch),
    WAVECC_ENTRY(vkCmdDispatchBase, dispatchBase).in("VK_KHR_device_group"),
    WAVECC_ENTRY(vkCmdDispatchIndirect, dispatchIndirect),
};

}  // namespace

EntryPoints computeEntryPoints() { return kEntryPoints; }

}  // namespace wavecc::vulkan
