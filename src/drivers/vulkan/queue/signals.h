// Fences and semaphores.
#pragma once

#include "drivers/vulkan/queue/queue.h"

namespace wavecc::vulkan {

struct Fence : Object<Fence, VkFence> {
  Fence(const HostMemory& memory, Device& /*device*/, const VkFenceCreateInfo& info)
      : Object(memory), signalled(info.flags & VK_FENCE_CREATE_SIGNALED_BIT) {}

  Counter signalled;
};

struct Semaphore : Object<Semaphore, VkSemaphore> {
  Semaphore(const HostMemory& memory, Device& device, const VkSemaphoreCreateInfo& info);

  // A binary semaphore's signal is submitted before its wait, so on one queue that runs in order it needs no state.
  bool timeline = false;
  Counter value = 0;
};

}  // namespace wavecc::vulkan
