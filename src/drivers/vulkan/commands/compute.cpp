// Dispatches: the steps of "Launching an executable" in docs/abi.md.
#include <optional>

#include "drivers/vulkan/api/tables.h"
#include "drivers/vulkan/commands/command_buffer.h"
#include "drivers/vulkan/commands/execution.h"
#include "drivers/vulkan/device/device.h"
#include "drivers/vulkan/images/decoded_views.h"
#include "drivers/vulkan/pipelines/traps.h"
#include "drivers/vulkan/resources/buffer.h"
#include "runner/launch.h"
#include "support/diagnostic.h"

namespace wavecc::vulkan {
namespace {

using emulator::Extent;

uint64_t valueOf(const wavecc_argument& argument, const Execution& execution, const emulator::Dispatch& dispatch) {
  switch (argument.kind) {
    case WAVECC_ARGUMENT_SCRATCH_BASE: return WAVECC_SCRATCH_BASE(dispatch.scratchAddress);
    case WAVECC_ARGUMENT_WORKGROUP_COUNT: return dispatch.groupCount.at(argument.index);
    default: return execution.resourceArgument(VK_PIPELINE_BIND_POINT_COMPUTE, argument);
  }
}

void launch(Execution& execution, Extent firstGroup, Extent groupCount) {
  if (!groupCount[0] || !groupCount[1] || !groupCount[2]) return;
  if (!execution.computePipeline) failInvalid(Origin::Unknown, "a dispatch has no pipeline");
  Device& device = execution.device;
  const Shader& loaded = *execution.computePipeline->shaders[0];
  const runner::Executable& shader = loaded.executable;
  emulator::Dispatch dispatch = runner::dispatchOf(shader, device.chip, loaded.code.address, groupCount);
  dispatch.firstGroup = firstGroup;

  std::optional<GpuAllocation> scratch;
  if (dispatch.scratchBytesPerWave)
    dispatch.scratchAddress =
        scratch.emplace(device.gpu, "scratch", emulator::scratchBytesNeeded(dispatch, {})).address;
  for (const wavecc_argument& argument : shader.arguments)
    if (argument.file == WAVECC_USER_SGPR)
      runner::setUserData(dispatch, argument, valueOf(argument, execution, dispatch));

  device.decodedViews->refresh();
  if (const std::optional<emulator::Fault> fault = device.gpu.run(dispatch, emulatorSettings(device)).fault)
    loseDevice(device, *execution.computePipeline, *fault, &loaded);
  checkForTrap(device, *execution.computePipeline);
  uint64_t invocations = 1;
  for (unsigned axis = 0; axis < 3; ++axis) invocations *= uint64_t{groupCount[axis]} * shader.workgroupSize[axis];
  execution.counters[kComputeCounter] += invocations;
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
    WAVECC_ENTRY(vkCmdDispatch, dispatch),
    WAVECC_ENTRY(vkCmdDispatchBase, dispatchBase).in("VK_KHR_device_group"),
    WAVECC_ENTRY(vkCmdDispatchIndirect, dispatchIndirect),
};

}  // namespace

EntryPoints computeEntryPoints() { return kEntryPoints; }

}  // namespace wavecc::vulkan
