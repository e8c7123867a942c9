// Device memory. There is one type, which the host can always see.
#pragma once

#include "drivers/gpu.h"
#include "drivers/vulkan/api/object.h"

namespace wavecc::vulkan {

struct Device;

constexpr uint64_t kLargestAllocation = uint64_t{1} << 31;

struct DeviceMemory : Object<DeviceMemory, VkDeviceMemory> {
  DeviceMemory(const HostMemory& memory, Device& device, const VkMemoryAllocateInfo& info);

  const GpuAllocation allocation;
};

// For any resource. It fills the chained structures too.
void describeRequirements(VkMemoryRequirements2& requirements, uint64_t size, uint64_t alignment);

}  // namespace wavecc::vulkan
