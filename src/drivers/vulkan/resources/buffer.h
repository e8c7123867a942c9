// A buffer is a run of device memory.
#pragma once

#include "drivers/vulkan/resources/memory.h"

namespace wavecc::vulkan {

struct Buffer : Object<Buffer, VkBuffer> {
  Buffer(const HostMemory& memory, Device& /*device*/, const VkBufferCreateInfo& info)
      : Object(memory), size(info.size) {}

  // Once it is bound. `length` may be VK_WHOLE_SIZE.
  GpuSpan range(uint64_t offset, uint64_t length = VK_WHOLE_SIZE) const {
    return bound.slice(offset, length == VK_WHOLE_SIZE ? size - offset : length);
  }

  const uint64_t size;
  GpuSpan bound;
};

}  // namespace wavecc::vulkan
