#include "drivers/vulkan/resources/memory.h"

#include "drivers/vulkan/api/structures.h"
#include "drivers/vulkan/api/tables.h"
#include "drivers/vulkan/device/device.h"

namespace wavecc::vulkan {
namespace {

// The GPU may read the rest of a dword that it reads a part of.
uint64_t sizeFor(const VkMemoryAllocateInfo& info) {
  if (info.allocationSize > kLargestAllocation) throw Failure{VK_ERROR_OUT_OF_DEVICE_MEMORY};
  return roundUp(uint32_t(info.allocationSize), 4);
}

void mapMemory(VkDevice /*device*/, const DeviceMemory& memory, VkDeviceSize offset, VkDeviceSize /*size*/,
               VkMemoryMapFlags /*flags*/, void*& data) {
  data = memory.allocation.bytes.data() + offset;
}

void getCommitment(VkDevice /*device*/, const DeviceMemory& memory, VkDeviceSize& bytes) {
  bytes = memory.allocation.bytes.size();
}

const EntryPoint kEntryPoints[] = {
    WAVECC_ENTRY(vkAllocateMemory, createObject<DeviceMemory, VkMemoryAllocateInfo>),
    WAVECC_ENTRY(vkFreeMemory, destroyObject<DeviceMemory>),
    WAVECC_ENTRY(vkMapMemory, mapMemory),
    WAVECC_ENTRY(vkGetDeviceMemoryCommitment, getCommitment),
    WAVECC_NO_EFFECT(vkUnmapMemory),
    WAVECC_NO_EFFECT(vkFlushMappedMemoryRanges),
    WAVECC_NO_EFFECT(vkInvalidateMappedMemoryRanges),
};

}  // namespace

DeviceMemory::DeviceMemory(const HostMemory& memory, Device& device, const VkMemoryAllocateInfo& info)
    : Object(memory), allocation(device.gpu, "device memory", sizeFor(info)) {}

void describeRequirements(VkMemoryRequirements2& requirements, uint64_t size, uint64_t alignment) {
  requirements.memoryRequirements = {(size + alignment - 1) / alignment * alignment, alignment, 1};
  if (auto* dedicated = findInChain<VkMemoryDedicatedRequirements>(requirements.pNext,
                                                                   VK_STRUCTURE_TYPE_MEMORY_DEDICATED_REQUIREMENTS))
    dedicated->prefersDedicatedAllocation = dedicated->requiresDedicatedAllocation = VK_FALSE;
}

EntryPoints memoryEntryPoints() { return kEntryPoints; }

}  // namespace wavecc::vulkan
