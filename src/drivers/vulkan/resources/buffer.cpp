#include "drivers/vulkan/resources/buffer.h"

#include "drivers/vulkan/api/tables.h"
#include "drivers/vulkan/device/device.h"
#include "drivers/vulkan/physical/limits.h"

namespace wavecc::vulkan {
namespace {

constexpr const char* kAddresses = "VK_KHR_buffer_device_address";

void getRequirements(VkDevice /*device*/, const Buffer& buffer, VkMemoryRequirements& requirements) {
  VkMemoryRequirements2 all{};
  describeRequirements(all, buffer.size, kBufferAlignment);
  requirements = all.memoryRequirements;
}

void getRequirements2(VkDevice /*device*/, const VkBufferMemoryRequirementsInfo2& info,
                      VkMemoryRequirements2& requirements) {
  describeRequirements(requirements, Buffer::from(info.buffer)->size, kBufferAlignment);
}

void foreseeRequirements(VkDevice /*device*/, const VkDeviceBufferMemoryRequirements& info,
                         VkMemoryRequirements2& requirements) {
  describeRequirements(requirements, info.pCreateInfo->size, kBufferAlignment);
}

void bindMemory(VkDevice /*device*/, Buffer& buffer, const DeviceMemory& memory, VkDeviceSize offset) {
  buffer.bound = memory.allocation.slice(offset, buffer.size);
}

void bindMemory2(VkDevice device, uint32_t count, const VkBindBufferMemoryInfo* infos) {
  for (const VkBindBufferMemoryInfo& info : std::span(infos, count))
    bindMemory(device, *Buffer::from(info.buffer), *DeviceMemory::from(info.memory), info.memoryOffset);
}

VkDeviceAddress getAddress(VkDevice /*device*/, const VkBufferDeviceAddressInfo& info) {
  return Buffer::from(info.buffer)->bound.address;
}

// Zero says that an address cannot be replayed.
template <typename Info>
uint64_t getCaptureAddress(VkDevice /*device*/, const Info& /*info*/) {
  return 0;
}

const EntryPoint kEntryPoints[] = {
    WAVECC_ENTRY(vkCreateBuffer, createObject<Buffer, VkBufferCreateInfo>),
    WAVECC_ENTRY(vkDestroyBuffer, destroyObject<Buffer>),
    WAVECC_ENTRY(vkGetBufferMemoryRequirements, getRequirements),
    WAVECC_ENTRY(vkGetBufferMemoryRequirements2, getRequirements2).in("VK_KHR_get_memory_requirements2"),
    WAVECC_ENTRY(vkGetDeviceBufferMemoryRequirements, foreseeRequirements).in("VK_KHR_maintenance4"),
    WAVECC_ENTRY(vkBindBufferMemory, bindMemory),
    WAVECC_ENTRY(vkBindBufferMemory2, bindMemory2).in("VK_KHR_bind_memory2"),
    WAVECC_ENTRY(vkGetBufferDeviceAddress, getAddress).in(kAddresses),
    WAVECC_ENTRY(vkGetBufferOpaqueCaptureAddress, getCaptureAddress<VkBufferDeviceAddressInfo>).in(kAddresses),
    WAVECC_ENTRY(vkGetDeviceMemoryOpaqueCaptureAddress, getCaptureAddress<VkDeviceMemoryOpaqueCaptureAddressInfo>)
        .in(kAddresses),
};

}  // namespace

EntryPoints bufferEntryPoints() { return kEntryPoints; }

}  // namespace wavecc::vulkan
