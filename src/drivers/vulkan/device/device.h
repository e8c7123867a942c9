// A logical device: one emulated GPU, one queue and one compiler.
#pragma once

#include "drivers/gpu.h"
#include "drivers/vulkan/device/instance.h"

struct wavecc_compiler;

namespace wavecc::vulkan {

class DecodedViews;
class Parts;
class Queue;
class Rings;
class SlabHeap;
struct Traps;

struct Device : Object<Device, VkDevice> {
  Device(const HostMemory& memory, PhysicalDevice& physicalDevice, const VkDeviceCreateInfo& info);
  ~Device();

  PhysicalDevice& physical;
  const target::Chip& chip;
  const ExtensionSet extensions;
  const bool robustBuffers;

  Gpu gpu;
  const std::unique_ptr<wavecc_compiler, void (*)(wavecc_compiler*)> compiler;
  const Owned<SlabHeap> code;
  const Owned<SlabHeap> descriptors;
  const Owned<DecodedViews> decodedViews;
  const Owned<Parts> parts;
  const Owned<Traps> traps;  // Null without Debug::Traps.
  Owned<Rings> rings;
  const Owned<Queue> queue;
  std::mutex privateDataMutex;
};

}  // namespace wavecc::vulkan
