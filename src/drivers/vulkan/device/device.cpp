#include "drivers/vulkan/device/device.h"

#include "drivers/vulkan/api/tables.h"
#include "drivers/vulkan/device/slab_heap.h"
#include "drivers/vulkan/graphics/parts.h"
#include "drivers/vulkan/graphics/rings.h"
#include "drivers/vulkan/images/decoded_views.h"
#include "drivers/vulkan/physical/features.h"
#include "drivers/vulkan/pipelines/traps.h"
#include "drivers/vulkan/queue/queue.h"
#include "isa/encoding/encode.h"
#include "wavecc/wavecc.h"

namespace wavecc::vulkan {
namespace {

constexpr SlabHeap::Kind kDescriptorSlabs = {"descriptor sets", emulator::Placement::Window, 1 << 16, 32};

// A wave that strays out of its code, or a prefetch, meets the end-of-code marker. Code lies in the window, since
// one part finds the next by a 32-bit pointer.
SlabHeap::Kind codeSlabs(const target::Chip& chip) {
  uint32_t marker[isa::kMaxInstructionWords];
  const isa::Opcode opcode =
      isa::hasOpcode(chip, isa::Opcode::s_code_end) ? isa::Opcode::s_code_end : isa::Opcode::s_endpgm;
  isa::encode(chip, 64, isa::Instruction{.opcode = opcode, .encoding = isa::Encoding::Sopp}, marker);
  return {"shader code", emulator::Placement::Window, 1 << 18, 256, marker[0]};
}

wavecc_compiler* createCompiler(const Settings& settings) {
  const wavecc_compiler_options options{sizeof options, settings.diskCache ? uint32_t{WAVECC_COMPILER_DISK_CACHE} : 0};
  wavecc_compiler* compiler = nullptr;
  if (wavecc_create_compiler(&options, &compiler) != WAVECC_OK) throw Failure{VK_ERROR_OUT_OF_HOST_MEMORY};
  return compiler;
}

void createDevice(PhysicalDevice& physical, const VkDeviceCreateInfo& info, const VkAllocationCallbacks* callbacks,
                  VkDevice& device) {
  device = create<Device>(physical.host.child(callbacks, VK_SYSTEM_ALLOCATION_SCOPE_DEVICE), physical, info)
               .release()
               ->handle();
}

void destroyDevice(Device* device, const VkAllocationCallbacks* /*callbacks*/) { Destroy()(device); }

void getQueue(Device& device, uint32_t /*family*/, uint32_t /*index*/, VkQueue& queue) {
  queue = device.queue->handle();
}

void getQueue2(Device& device, const VkDeviceQueueInfo2& info, VkQueue& queue) {
  queue = info.flags ? VK_NULL_HANDLE : device.queue->handle();
}

void getPeerMemoryFeatures(VkDevice /*device*/, uint32_t /*heap*/, uint32_t /*local*/, uint32_t /*remote*/,
                           VkPeerMemoryFeatureFlags& features) {
  features = VK_PEER_MEMORY_FEATURE_COPY_SRC_BIT | VK_PEER_MEMORY_FEATURE_COPY_DST_BIT |
             VK_PEER_MEMORY_FEATURE_GENERIC_SRC_BIT | VK_PEER_MEMORY_FEATURE_GENERIC_DST_BIT;
}

const EntryPoint kEntryPoints[] = {
    WAVECC_ENTRY(vkCreateDevice, createDevice),
    WAVECC_ENTRY(vkDestroyDevice, destroyDevice),
    WAVECC_ENTRY(vkGetDeviceQueue, getQueue),
    WAVECC_ENTRY(vkGetDeviceQueue2, getQueue2),
    WAVECC_ENTRY(vkGetDeviceGroupPeerMemoryFeatures, getPeerMemoryFeatures).in("VK_KHR_device_group"),
};

}  // namespace

Device::Device(const HostMemory& memory, PhysicalDevice& physicalDevice, const VkDeviceCreateInfo& info)
    : Object(memory),
      physical(physicalDevice),
      chip(physical.chip),
      extensions(&chip, {info.ppEnabledExtensionNames, info.enabledExtensionCount}),
      robustBuffers(requireFeatures(chip, info).robustBufferAccess),
      compiler(createCompiler(physical.instance.settings), wavecc_destroy_compiler),
      code(create<SlabHeap>(host, gpu, codeSlabs(chip))),
      descriptors(create<SlabHeap>(host, gpu, kDescriptorSlabs)),
      decodedViews(create<DecodedViews>(host, gpu)),
      parts(create<Parts>(host, *this)),
      traps(physical.instance.settings.debug.has(Debug::Traps) ? create<Traps>(host, *this) : nullptr),
      queue(create<Queue>(host, *this)) {}

Device::~Device() = default;

EntryPoints deviceEntryPoints() { return kEntryPoints; }

}  // namespace wavecc::vulkan
