#include "drivers/vulkan/queue/signals.h"

#include "drivers/vulkan/api/structures.h"
#include "drivers/vulkan/api/tables.h"
#include "drivers/vulkan/device/device.h"

namespace wavecc::vulkan {
namespace {

constexpr const char* kTimelines = "VK_KHR_timeline_semaphore";

// Waits until `reached` holds for any index below `count`, or for all.
template <typename Test>
VkResult waitFor(Device& device, uint32_t count, bool any, uint64_t nanoseconds, const Test& reached) {
  return device.queue->waitUntil(nanoseconds, [&] {
    for (uint32_t i = 0; i < count; ++i)
      if (reached(i) == any) return any;
    return !any;
  });
}

void resetFences(VkDevice /*device*/, uint32_t count, const VkFence* fences) {
  for (VkFence fence : std::span(fences, count)) Fence::from(fence)->signalled = 0;
}

VkResult getFenceStatus(Device& device, const Fence& fence) {
  if (device.queue->lost()) return VK_ERROR_DEVICE_LOST;
  return fence.signalled ? VK_SUCCESS : VK_NOT_READY;
}

VkResult waitForFences(Device& device, uint32_t count, const VkFence* fences, VkBool32 all, uint64_t nanoseconds) {
  return waitFor(device, count, !all, nanoseconds, [&](uint32_t i) { return Fence::from(fences[i])->signalled != 0; });
}

VkResult getSemaphoreValue(Device& device, const Semaphore& semaphore, uint64_t& value) {
  value = semaphore.value;
  return device.queue->lost() ? VK_ERROR_DEVICE_LOST : VK_SUCCESS;
}

void signalSemaphore(Device& device, const VkSemaphoreSignalInfo& info) {
  device.queue->set(Semaphore::from(info.semaphore)->value, info.value);
}

VkResult waitSemaphores(Device& device, const VkSemaphoreWaitInfo& info, uint64_t nanoseconds) {
  return waitFor(device, info.semaphoreCount, info.flags & VK_SEMAPHORE_WAIT_ANY_BIT, nanoseconds,
                 [&](uint32_t i) { return Semaphore::from(info.pSemaphores[i])->value >= info.pValues[i]; });
}

const EntryPoint kEntryPoints[] = {
    WAVECC_ENTRY(vkCreateFence, createObject<Fence, VkFenceCreateInfo>),
    WAVECC_ENTRY(vkDestroyFence, destroyObject<Fence>),
    WAVECC_ENTRY(vkResetFences, resetFences),
    WAVECC_ENTRY(vkGetFenceStatus, getFenceStatus),
    WAVECC_ENTRY(vkWaitForFences, waitForFences),
    WAVECC_ENTRY(vkCreateSemaphore, createObject<Semaphore, VkSemaphoreCreateInfo>),
    WAVECC_ENTRY(vkDestroySemaphore, destroyObject<Semaphore>),
    WAVECC_ENTRY(vkGetSemaphoreCounterValue, getSemaphoreValue).in(kTimelines),
    WAVECC_ENTRY(vkSignalSemaphore, signalSemaphore).in(kTimelines),
    WAVECC_ENTRY(vkWaitSemaphores, waitSemaphores).in(kTimelines),
};

}  // namespace

Semaphore::Semaphore(const HostMemory& memory, Device& /*device*/, const VkSemaphoreCreateInfo& info) : Object(memory) {
  if (const auto* type =
          findInChain<const VkSemaphoreTypeCreateInfo>(info.pNext, VK_STRUCTURE_TYPE_SEMAPHORE_TYPE_CREATE_INFO)) {
    timeline = type->semaphoreType == VK_SEMAPHORE_TYPE_TIMELINE;
    value = type->initialValue;
  }
}

EntryPoints signalEntryPoints() { return kEntryPoints; }

}  // namespace wavecc::vulkan
