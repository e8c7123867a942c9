#include "drivers/vulkan/api/host_memory.h"

#include <new>

namespace wavecc::vulkan {

HostMemory HostMemory::child(const VkAllocationCallbacks* callbacks, VkSystemAllocationScope scope) const {
  HostMemory memory;
  memory.callbacks_ = callbacks ? *callbacks : callbacks_;
  memory.scope_ = scope;
  return memory;
}

void* HostMemory::allocate(size_t bytes) const {
  if (!callbacks_.pfnAllocation) return ::operator new(bytes);
  void* memory = callbacks_.pfnAllocation(callbacks_.pUserData, bytes ? bytes : 1, alignof(std::max_align_t), scope_);
  if (!memory) throw std::bad_alloc();
  return memory;
}

void HostMemory::release(void* memory) const {
  if (callbacks_.pfnFree) return callbacks_.pfnFree(callbacks_.pUserData, memory);
  ::operator delete(memory);
}

}  // namespace wavecc::vulkan
