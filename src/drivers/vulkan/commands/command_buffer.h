// A command buffer is a list of closures, which the queue runs in order. So barriers have nothing to do.
//
//   commands.record([to = buffer.range(0), data = commands.keep(bytes)](Execution&) { ... });
#pragma once

#include <cstring>
#include <span>
#include <type_traits>

#include "drivers/vulkan/api/object.h"

namespace wavecc::vulkan {

struct Device;
struct Execution;

struct Command {
  void (*run)(const void* closure, Execution& execution);
  const void* closure;
};

class CommandBuffer : public Object<CommandBuffer, VkCommandBuffer> {
 public:
  CommandBuffer(const HostMemory& memory, Device& parent) : Object(memory), device(parent) {}
  ~CommandBuffer() { reset(); }

  // A closure that throws an Error loses the device, with that message.
  template <typename Closure>
  void record(const Closure& closure) {
    commands_.push_back(
        {[](const void* kept, Execution& execution) { (*static_cast<const Closure*>(kept))(execution); },
         keep(std::span(&closure, 1)).data()});
  }

  // A copy that lasts until the command buffer is reset.
  template <typename T>
  std::span<const T> keep(std::span<T> items) {
    static_assert(std::is_trivially_copy_constructible_v<T> && std::is_trivially_destructible_v<T>);
    return {static_cast<const T*>(keepBytes(static_cast<const void*>(items.data()), items.size_bytes())), items.size()};
  }

  // The other's closures stay its own.
  void append(const CommandBuffer& other);
  void reset();

  std::span<const Command> commands() const { return commands_; }

  Device& device;
  VkResult status = VK_SUCCESS;  // Of recording.

 private:
  const void* keepBytes(const void* bytes, size_t size);

  HostVector<Command> commands_{host};
  HostVector<void*> blocks_{host};
  std::span<std::byte> room_;  // What is left of the last block.
};

}  // namespace wavecc::vulkan
