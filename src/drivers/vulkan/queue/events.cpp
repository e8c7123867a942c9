// Events. A wait for one that is not set stops the queue until the host sets it.
#include "drivers/vulkan/api/tables.h"
#include "drivers/vulkan/commands/command_buffer.h"
#include "drivers/vulkan/device/device.h"
#include "drivers/vulkan/queue/queue.h"

namespace wavecc::vulkan {
namespace {

constexpr const char* kSynchronization2 = "VK_KHR_synchronization2";

struct Event : Object<Event, VkEvent> {
  Event(const HostMemory& memory, Device& /*device*/, const VkEventCreateInfo& /*info*/) : Object(memory) {}

  Counter isSet = 0;
};

VkResult getStatus(Device& device, const Event& event) {
  if (device.queue->lost()) return VK_ERROR_DEVICE_LOST;
  return event.isSet ? VK_EVENT_SET : VK_EVENT_RESET;
}

template <bool kValue>
void change(Device& device, Event& event) {
  device.queue->set(event.isSet, kValue);
}

template <bool kValue, typename Scope>
void recordChange(CommandBuffer& commands, Event* event, Scope /*scope*/) {
  commands.record([event](Execution& execution) { change<kValue>(execution.device, *event); });
}

template <typename... Barriers>
void recordWait(CommandBuffer& commands, uint32_t count, const VkEvent* events, Barriers... /*barriers*/) {
  for (VkEvent handle : std::span(events, count))
    commands.record([event = Event::from(handle)](Execution& execution) { execution.blocked = !event->isSet; });
}

const EntryPoint kEntryPoints[] = {
    WAVECC_ENTRY(vkCreateEvent, createObject<Event, VkEventCreateInfo>),
    WAVECC_ENTRY(vkDestroyEvent, destroyObject<Event>),
    WAVECC_ENTRY(vkGetEventStatus, getStatus),
    WAVECC_ENTRY(vkSetEvent, change<true>),
    WAVECC_ENTRY(vkResetEvent, change<false>),
    WAVECC_ENTRY(vkCmdSetEvent, recordChange<true, VkPipelineStageFlags>),
    WAVECC_ENTRY(vkCmdSetEvent2, recordChange<true, const VkDependencyInfo*>).in(kSynchronization2),
    WAVECC_ENTRY(vkCmdResetEvent, recordChange<false, VkPipelineStageFlags>),
    WAVECC_ENTRY(vkCmdResetEvent2, recordChange<false, VkPipelineStageFlags2>).in(kSynchronization2),
    WAVECC_ENTRY(vkCmdWaitEvents,
                 recordWait<VkPipelineStageFlags, VkPipelineStageFlags, uint32_t, const VkMemoryBarrier*, uint32_t,
                            const VkBufferMemoryBarrier*, uint32_t, const VkImageMemoryBarrier*>),
    WAVECC_ENTRY(vkCmdWaitEvents2, recordWait<const VkDependencyInfo*>).in(kSynchronization2),
};

}  // namespace

EntryPoints eventEntryPoints() { return kEntryPoints; }

}  // namespace wavecc::vulkan
