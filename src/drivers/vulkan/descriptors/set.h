// A descriptor set is the hardware's descriptors in GPU memory, which shaders read when they run.
#pragma once

#include "drivers/vulkan/descriptors/layout.h"
#include "drivers/vulkan/device/slab_heap.h"

namespace wavecc::vulkan {

struct DescriptorSet : Object<DescriptorSet, VkDescriptorSet> {
  // `size` is less than the layout's if a variable count cuts the last binding short.
  DescriptorSet(const HostMemory& hostMemory, Device& device, const SetLayout& layout, uint64_t size);

  const HostVector<Binding> bindings;
  const SlabHeap::Block memory;
  HostVector<BufferDescriptor> dynamic;  // Without their dynamic offsets.

  uint64_t poolBytes = 0;
  size_t poolIndex = 0;
};

}  // namespace wavecc::vulkan
