// Turns both forms of a submission into the queue's steps.
#include "drivers/vulkan/api/structures.h"
#include "drivers/vulkan/api/tables.h"
#include "drivers/vulkan/commands/command_buffer.h"
#include "drivers/vulkan/device/device.h"
#include "drivers/vulkan/queue/signals.h"

namespace wavecc::vulkan {
namespace {

using enum Step::Kind;

void addSemaphores(HostVector<Step>& steps, Step::Kind kind, std::span<const VkSemaphore> handles,
                   const uint64_t* values) {
  for (size_t i = 0; i < handles.size(); ++i)
    if (Semaphore& semaphore = *Semaphore::from(handles[i]); semaphore.timeline)
      steps.push_back({kind, &semaphore.value, values[i]});
}

void addSemaphores(HostVector<Step>& steps, Step::Kind kind, std::span<const VkSemaphoreSubmitInfo> infos) {
  for (const VkSemaphoreSubmitInfo& info : infos) addSemaphores(steps, kind, {&info.semaphore, 1}, &info.value);
}

void addBatch(HostVector<Step>& steps, const VkSubmitInfo& batch) {
  static constexpr VkTimelineSemaphoreSubmitInfo kNoValues{};
  const auto* values =
      findInChain<const VkTimelineSemaphoreSubmitInfo>(batch.pNext, VK_STRUCTURE_TYPE_TIMELINE_SEMAPHORE_SUBMIT_INFO);
  if (!values) values = &kNoValues;
  addSemaphores(steps, Wait, {batch.pWaitSemaphores, batch.waitSemaphoreCount}, values->pWaitSemaphoreValues);
  for (VkCommandBuffer commands : std::span(batch.pCommandBuffers, batch.commandBufferCount))
    steps.push_back({.kind = Run, .commands = CommandBuffer::from(commands)});
  addSemaphores(steps, Signal, {batch.pSignalSemaphores, batch.signalSemaphoreCount}, values->pSignalSemaphoreValues);
}

void addBatch(HostVector<Step>& steps, const VkSubmitInfo2& batch) {
  addSemaphores(steps, Wait, {batch.pWaitSemaphoreInfos, batch.waitSemaphoreInfoCount});
  for (const VkCommandBufferSubmitInfo& info : std::span(batch.pCommandBufferInfos, batch.commandBufferInfoCount))
    steps.push_back({.kind = Run, .commands = CommandBuffer::from(info.commandBuffer)});
  addSemaphores(steps, Signal, {batch.pSignalSemaphoreInfos, batch.signalSemaphoreInfoCount});
}

template <typename Batch>
VkResult submit(Queue& queue, uint32_t count, const Batch* batches, Fence* fence) {
  const HostMemory host = queue.host.child(nullptr, VK_SYSTEM_ALLOCATION_SCOPE_COMMAND);
  HostVector<Step> steps(host);
  for (const Batch& batch : std::span(batches, count)) addBatch(steps, batch);
  if (fence) steps.push_back({Signal, &fence->signalled, 1});
  return queue.submit(steps);
}

VkResult waitForQueue(Queue& queue) { return queue.waitIdle(); }
VkResult waitForDevice(Device& device) { return device.queue->waitIdle(); }

const EntryPoint kEntryPoints[] = {
    WAVECC_ENTRY(vkQueueSubmit, submit<VkSubmitInfo>),
    WAVECC_ENTRY(vkQueueSubmit2, submit<VkSubmitInfo2>).in("VK_KHR_synchronization2"),
    WAVECC_ENTRY(vkQueueWaitIdle, waitForQueue),
    WAVECC_ENTRY(vkDeviceWaitIdle, waitForDevice),
};

}  // namespace

EntryPoints submitEntryPoints() { return kEntryPoints; }

}  // namespace wavecc::vulkan
