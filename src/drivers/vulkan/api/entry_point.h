// Turns plain C++ functions into Vulkan commands. Each file lists its own in a table:
//
//   void getSize(Device& device, const Buffer& buffer, const VkSomeInfo& info, VkDeviceSize& size);
//   const EntryPoint kEntryPoints[] = {WAVECC_ENTRY(vkGetSize, getSize).in("VK_KHR_size")};
//
// A function may take a handle as a reference or pointer to its object, and a pointer as a reference. It may return
// void for VK_SUCCESS, and may throw Failure or std::bad_alloc. A vkCmd function's failure comes back from
// vkEndCommandBuffer.
#pragma once

#include <span>
#include <type_traits>

#include "drivers/vulkan/api/object.h"

namespace wavecc::vulkan {

struct Device;

struct Failure {
  VkResult result;
};

struct EntryPoint {
  // The extension that has this command. A core command is in it under its name plus the extension's vendor.
  EntryPoint in(const char* extensionName) const noexcept { return {name, function, onDevice, extensionName}; }

  const char* name;
  PFN_vkVoidFunction function;
  bool onDevice;
  const char* extension = nullptr;
};

using EntryPoints = std::span<const EntryPoint>;

// The result that stands for the exception being handled.
VkResult resultOfException() noexcept;
void failRecording(VkCommandBuffer commandBuffer, VkResult result) noexcept;

template <typename Parameter, typename Raw>
Parameter adaptArgument(Raw raw) {
  using Target = std::remove_cv_t<std::remove_pointer_t<std::remove_reference_t<Parameter>>>;
  if constexpr (std::is_same_v<Raw, Parameter>) {
    return raw;
  } else if constexpr (std::is_pointer_v<Parameter>) {
    return Target::from(raw);
  } else if constexpr (std::is_same_v<Raw, std::remove_reference_t<Parameter>*>) {
    return *raw;
  } else {
    return *Target::from(raw);
  }
}

template <typename Command, auto kFunction>
struct Trampoline;

template <typename Result, typename First, typename... Rest, typename Returned, typename... Parameters,
          Returned (*kFunction)(Parameters...)>
struct Trampoline<Result (*)(First, Rest...), kFunction> {
  template <typename... Raw>
  static Returned forward(Raw... raw) {
    return kFunction(adaptArgument<Parameters>(raw)...);
  }

  static Result call(First first, Rest... rest) noexcept {
    try {
      if constexpr (std::is_same_v<Returned, Result>) {
        return forward(first, rest...);
      } else {
        static_assert(std::is_void_v<Returned> && std::is_same_v<Result, VkResult>);
        forward(first, rest...);
        return VK_SUCCESS;
      }
    } catch (...) {
      if constexpr (std::is_same_v<Result, VkResult>) {
        return resultOfException();
      } else {
        if constexpr (std::is_same_v<First, VkCommandBuffer>) failRecording(first, resultOfException());
        return Result();
      }
    }
  }

  static EntryPoint named(const char* name) noexcept {
    return {
        name, reinterpret_cast<PFN_vkVoidFunction>(&call),
        std::is_same_v<First, VkDevice> || std::is_same_v<First, VkQueue> || std::is_same_v<First, VkCommandBuffer>};
  }
};

#define WAVECC_ENTRY(command, ...) ::wavecc::vulkan::Trampoline<PFN_##command, __VA_ARGS__>::named(#command)

// The commands that make and end an object whose constructor takes (const HostMemory&, Device&, const Info&).
template <typename T, typename Info>
void createObject(VkDevice device, const Info& info, const VkAllocationCallbacks* callbacks,
                  decltype(std::declval<T>().handle())& handle) {
  // Naming the device through T delays the need for its definition.
  using Parent = std::conditional_t<std::is_class_v<T>, Device, T>;
  Parent& parent = *Parent::from(device);
  handle = create<T>(parent.host.child(callbacks), parent, info).release()->handle();
}

template <typename T>
void destroyObject(VkDevice /*device*/, T* object, const VkAllocationCallbacks* /*callbacks*/) {
  Destroy()(object);
}

}  // namespace wavecc::vulkan
