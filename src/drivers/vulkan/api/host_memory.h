// Host memory, from the application's callbacks where it gives any. Running out throws std::bad_alloc.
#pragma once

#include <vulkan/vulkan_core.h>

#include <cstddef>
#include <vector>

namespace wavecc::vulkan {

class HostMemory {
 public:
  HostMemory() = default;

  // For a child of this memory's owner, which may come with callbacks of its own.
  HostMemory child(const VkAllocationCallbacks* callbacks,
                   VkSystemAllocationScope scope = VK_SYSTEM_ALLOCATION_SCOPE_OBJECT) const;

  // Aligned for any ordinary type.
  void* allocate(size_t bytes) const;
  void release(void* memory) const;

 private:
  VkAllocationCallbacks callbacks_{};
  VkSystemAllocationScope scope_ = VK_SYSTEM_ALLOCATION_SCOPE_OBJECT;
};

template <typename T>
struct HostAllocator {
  using value_type = T;

  HostAllocator(const HostMemory& source) : memory(&source) {}
  template <typename Other>
  HostAllocator(const HostAllocator<Other>& other) : memory(other.memory) {}

  // NOLINTNEXTLINE(bugprone-sizeof-expression): T may well be a pointer.
  T* allocate(size_t count) { return static_cast<T*>(memory->allocate(count * sizeof(T))); }
  void deallocate(T* items, size_t /*count*/) { memory->release(static_cast<void*>(items)); }
  bool operator==(const HostAllocator&) const = default;

  const HostMemory* memory;
};

// Its HostMemory must outlive it. As a member of an object, it is declared `HostVector<T> items{host};`.
template <typename T>
using HostVector = std::vector<T, HostAllocator<T>>;

}  // namespace wavecc::vulkan
