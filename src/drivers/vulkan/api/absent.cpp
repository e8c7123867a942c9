// The core commands for what the device does not report: graphics, sparse binding and YCbCr conversion. They must
// exist, but no valid program reaches them, so each says what is wrong and fails.
#include <algorithm>

#include "drivers/vulkan/api/tables.h"
#include "drivers/vulkan/commands/command_buffer.h"
#include "drivers/vulkan/device/device.h"
#include "drivers/vulkan/device/messages.h"
#include "drivers/vulkan/queue/queue.h"

namespace wavecc::vulkan {
namespace {

Device& deviceOf(VkDevice device) { return *Device::from(device); }
Device& deviceOf(VkQueue queue) { return Queue::from(queue)->device; }
Device& deviceOf(VkCommandBuffer commands) { return CommandBuffer::from(commands)->device; }

[[noreturn]] void refuse(Device& device) {
  report(device.physical.instance, {Severity::Error, "unsupported",
                                    "the device has only compute and transfers, with no graphics, sparse binding or "
                                    "YCbCr conversion"});
  throw Failure{VK_ERROR_FEATURE_NOT_PRESENT};
}

template <typename Command>
struct Absent;

template <typename Result, typename First, typename... Rest>
struct Absent<Result (*)(First, Rest...)> {
  static void call(First first, Rest... /*unused*/) { refuse(deviceOf(first)); }
};

void createGraphicsPipelines(Device& device, VkPipelineCache /*cache*/, uint32_t count,
                             const VkGraphicsPipelineCreateInfo* /*infos*/, const VkAllocationCallbacks* /*callbacks*/,
                             VkPipeline* pipelines) {
  std::fill_n(pipelines, count, VK_NULL_HANDLE);
  refuse(device);
}

#define ABSENT(command) WAVECC_ENTRY(command, Absent<PFN_##command>::call)
const EntryPoint kEntryPoints[] = {
    ABSENT(vkCmdBeginRenderPass),
    ABSENT(vkCmdBeginRenderPass2),
    ABSENT(vkCmdBeginRendering),
    ABSENT(vkCmdBindIndexBuffer),
    ABSENT(vkCmdBindVertexBuffers),
    ABSENT(vkCmdBindVertexBuffers2),
    ABSENT(vkCmdClearAttachments),
    ABSENT(vkCmdDraw),
    ABSENT(vkCmdDrawIndexed),
    ABSENT(vkCmdDrawIndexedIndirect),
    ABSENT(vkCmdDrawIndexedIndirectCount),
    ABSENT(vkCmdDrawIndirect),
    ABSENT(vkCmdDrawIndirectCount),
    ABSENT(vkCmdEndRenderPass),
    ABSENT(vkCmdEndRenderPass2),
    ABSENT(vkCmdEndRendering),
    ABSENT(vkCmdNextSubpass),
    ABSENT(vkCmdNextSubpass2),
    ABSENT(vkCmdSetBlendConstants),
    ABSENT(vkCmdSetCullMode),
    ABSENT(vkCmdSetDepthBias),
    ABSENT(vkCmdSetDepthBiasEnable),
    ABSENT(vkCmdSetDepthBounds),
    ABSENT(vkCmdSetDepthBoundsTestEnable),
    ABSENT(vkCmdSetDepthCompareOp),
    ABSENT(vkCmdSetDepthTestEnable),
    ABSENT(vkCmdSetDepthWriteEnable),
    ABSENT(vkCmdSetFrontFace),
    ABSENT(vkCmdSetLineWidth),
    ABSENT(vkCmdSetPrimitiveRestartEnable),
    ABSENT(vkCmdSetPrimitiveTopology),
    ABSENT(vkCmdSetRasterizerDiscardEnable),
    ABSENT(vkCmdSetScissor),
    ABSENT(vkCmdSetScissorWithCount),
    ABSENT(vkCmdSetStencilCompareMask),
    ABSENT(vkCmdSetStencilOp),
    ABSENT(vkCmdSetStencilReference),
    ABSENT(vkCmdSetStencilTestEnable),
    ABSENT(vkCmdSetStencilWriteMask),
    ABSENT(vkCmdSetViewport),
    ABSENT(vkCmdSetViewportWithCount),
    ABSENT(vkCreateFramebuffer),
    ABSENT(vkCreateRenderPass),
    ABSENT(vkCreateRenderPass2),
    ABSENT(vkCreateSamplerYcbcrConversion),
    ABSENT(vkGetRenderAreaGranularity),
    ABSENT(vkQueueBindSparse),
    WAVECC_ENTRY(vkCreateGraphicsPipelines, createGraphicsPipelines),
    WAVECC_NOTHING_TO_DO(vkDestroyFramebuffer),
    WAVECC_NOTHING_TO_DO(vkDestroyRenderPass),
    WAVECC_NOTHING_TO_DO(vkDestroySamplerYcbcrConversion),
};
#undef ABSENT

}  // namespace

EntryPoints absentEntryPoints() { return kEntryPoints; }

}  // namespace wavecc::vulkan
