// The life of command buffers, and the commands that only order others.
#include <algorithm>

#include "drivers/vulkan/api/tables.h"
#include "drivers/vulkan/commands/command_buffer.h"
#include "drivers/vulkan/device/device.h"

namespace wavecc::vulkan {
namespace {

struct CommandPool : Object<CommandPool, VkCommandPool> {
  CommandPool(const HostMemory& memory, Device& /*device*/, const VkCommandPoolCreateInfo& /*info*/) : Object(memory) {}

  HostVector<Owned<CommandBuffer>> buffers{host};
};

void allocateBuffers(Device& device, const VkCommandBufferAllocateInfo& info, VkCommandBuffer* handles) {
  CommandPool& pool = *CommandPool::from(info.commandPool);
  const size_t before = pool.buffers.size();
  try {
    for (VkCommandBuffer& handle : std::span(handles, info.commandBufferCount))
      handle = pool.buffers.emplace_back(create<CommandBuffer>(pool.host, device))->handle();
  } catch (...) {
    pool.buffers.resize(before);
    std::fill_n(handles, info.commandBufferCount, VK_NULL_HANDLE);
    throw;
  }
}

void freeBuffers(VkDevice /*device*/, CommandPool& pool, uint32_t count, const VkCommandBuffer* handles) {
  for (VkCommandBuffer handle : std::span(handles, count))
    std::erase_if(pool.buffers, [&](const Owned<CommandBuffer>& each) { return each->handle() == handle; });
}

void resetPool(VkDevice /*device*/, CommandPool& pool, VkCommandPoolResetFlags /*flags*/) {
  for (const Owned<CommandBuffer>& buffer : pool.buffers) buffer->reset();
}

void resetBuffer(CommandBuffer& commands, VkCommandBufferResetFlags /*flags*/) { commands.reset(); }
void beginBuffer(CommandBuffer& commands, const VkCommandBufferBeginInfo& /*info*/) { commands.reset(); }
VkResult endBuffer(const CommandBuffer& commands) { return commands.status; }

void executeCommands(CommandBuffer& commands, uint32_t count, const VkCommandBuffer* secondaries) {
  for (VkCommandBuffer secondary : std::span(secondaries, count)) commands.append(*CommandBuffer::from(secondary));
}

const EntryPoint kEntryPoints[] = {
    WAVECC_ENTRY(vkCreateCommandPool, createObject<CommandPool, VkCommandPoolCreateInfo>),
    WAVECC_ENTRY(vkDestroyCommandPool, destroyObject<CommandPool>),
    WAVECC_ENTRY(vkResetCommandPool, resetPool),
    WAVECC_ENTRY(vkAllocateCommandBuffers, allocateBuffers),
    WAVECC_ENTRY(vkFreeCommandBuffers, freeBuffers),
    WAVECC_ENTRY(vkResetCommandBuffer, resetBuffer),
    WAVECC_ENTRY(vkBeginCommandBuffer, beginBuffer),
    WAVECC_ENTRY(vkEndCommandBuffer, endBuffer),
    WAVECC_ENTRY(vkCmdExecuteCommands, executeCommands),
    WAVECC_NO_EFFECT(vkTrimCommandPool).in("VK_KHR_maintenance1"),
    WAVECC_NO_EFFECT(vkCmdPipelineBarrier),
    WAVECC_NO_EFFECT(vkCmdPipelineBarrier2).in("VK_KHR_synchronization2"),
    WAVECC_NO_EFFECT(vkCmdSetDeviceMask).in("VK_KHR_device_group"),
};

}  // namespace

EntryPoints commandPoolEntryPoints() { return kEntryPoints; }

}  // namespace wavecc::vulkan
