// What stands behind every Vulkan handle.
//
//   struct Buffer : Object<Buffer, VkBuffer> {
//     Buffer(const HostMemory& memory, const VkBufferCreateInfo& info) : Object(memory), size(info.size) {}
//   };
//   *handle = create<Buffer>(device.host.child(callbacks), info).release()->handle();
#pragma once

#include <cstdint>
#include <memory>
#include <utility>

#include "drivers/vulkan/api/host_memory.h"

namespace wavecc::drivers {}

namespace wavecc::vulkan {

using namespace drivers;

struct AnyObject {
  struct PrivateValue {
    uint64_t slot;
    uint64_t value;
  };
  static constexpr uintptr_t kLoaderMagic = 0x01cdc0de;

  explicit AnyObject(const HostMemory& memory) : host(memory) {}
  AnyObject(const AnyObject&) = delete;
  AnyObject& operator=(const AnyObject&) = delete;

  // For the commands that take a handle of any type.
  // NOLINTNEXTLINE(performance-no-int-to-ptr): that is how Vulkan passes one.
  static AnyObject& fromNumber(uint64_t handle) { return *reinterpret_cast<AnyObject*>(handle); }

  uintptr_t loaderData = kLoaderMagic;  // The loader overwrites the first word of a dispatchable object.
  const HostMemory host;
  HostVector<PrivateValue> privateData{host};
  HostVector<char> debugName{host};  // Empty, or ending in a zero.
};

template <typename Derived, typename Handle>
struct Object : AnyObject {
  // Null for VK_NULL_HANDLE.
  static Derived* from(Handle handle) { return static_cast<Derived*>(reinterpret_cast<AnyObject*>(handle)); }
  Handle handle() { return reinterpret_cast<Handle>(static_cast<AnyObject*>(this)); }

 private:
  friend Derived;
  explicit Object(const HostMemory& memory) : AnyObject(memory) {}
};

struct Destroy {
  template <typename T>
  void operator()(T* object) const {
    if (!object) return;
    const HostMemory host = object->host;
    object->~T();
    host.release(object);
  }
};

template <typename T>
using Owned = std::unique_ptr<T, Destroy>;

template <typename T, typename... Arguments>
Owned<T> create(const HostMemory& host, Arguments&&... arguments) {
  void* place = host.allocate(sizeof(T));
  try {
    return Owned<T>(new (place) T(host, std::forward<Arguments>(arguments)...));
  } catch (...) {
    host.release(place);
    throw;
  }
}

}  // namespace wavecc::vulkan
