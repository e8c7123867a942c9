#include "drivers/vulkan/presentation/swapchain.h"

#include <algorithm>

#include "drivers/vulkan/api/structures.h"
#include "drivers/vulkan/api/tables.h"
#include "drivers/vulkan/commands/command_buffer.h"
#include "drivers/vulkan/device/device.h"
#include "drivers/vulkan/images/image.h"
#include "drivers/vulkan/presentation/surface.h"
#include "drivers/vulkan/queue/signals.h"

namespace wavecc::vulkan {
namespace {

struct Slot {
  Slot(const HostMemory& hostMemory, Device& device, const VkImageCreateInfo& info)
      : host(hostMemory),
        image(host, device, info),
        memory(device.gpu, "swapchain image", image.bytes()),
        showing(host, device) {
    image.bound = memory;
  }

  const HostMemory host;
  Image image;
  const GpuAllocation memory;
  CommandBuffer showing;
  Counter free = 1;
};

struct Swapchain : Object<Swapchain, VkSwapchainKHR> {
  Swapchain(const HostMemory& memory, Device& device, const VkSwapchainCreateInfoKHR& info)
      : Object(memory), window(Surface::from(info.surface)->window) {
    const VkImageCreateInfo image{.imageType = VK_IMAGE_TYPE_2D,
                                  .format = info.imageFormat,
                                  .extent = {info.imageExtent.width, info.imageExtent.height, 1},
                                  .mipLevels = 1,
                                  .arrayLayers = 1,
                                  .samples = VK_SAMPLE_COUNT_1_BIT};
    for (uint32_t i = 0; i < info.minImageCount; ++i) {
      Slot* slot = slots.emplace_back(create<Slot>(host, device, image)).get();
      if (window) slot->showing.record([this, slot](Execution&) { show(slot->image); });
    }
  }

  // A window that has gone loses the surface, and not the device.
  void show(const Image& image) {
    try {
      const VkExtent2D size = window->show(image.box(VK_IMAGE_ASPECT_COLOR_BIT, 0, 0, 1));
      status = size.width == image.shape.size[0] && size.height == image.shape.size[1] ? VK_SUCCESS : VK_SUBOPTIMAL_KHR;
    } catch (const Failure& failure) {
      status = failure.result;
    }
  }

  const std::optional<XWindow> window;
  HostVector<Owned<Slot>> slots{host};
  uint32_t next = 0;
  std::atomic<VkResult> status = VK_SUCCESS;
};

VkResult getImages(VkDevice /*device*/, const Swapchain& swapchain, uint32_t& count, VkImage* images) {
  Enumeration list(count, images);
  for (const Owned<Slot>& slot : swapchain.slots) list.add(slot->image.handle());
  return list.result();
}

// The image is ready at once, so the semaphore has nothing to hold back.
VkResult acquire(Device& device, Swapchain& swapchain, uint64_t timeout, VkSemaphore /*semaphore*/, Fence* fence,
                 uint32_t& index) {
  if (swapchain.status < 0) return swapchain.status;
  const VkResult waited = device.queue->waitUntil(timeout, [&] {
    for (size_t tries = swapchain.slots.size(); tries > 0; --tries) {
      index = swapchain.next++ % swapchain.slots.size();
      if (swapchain.slots[index]->free.exchange(0)) return true;
    }
    return false;
  });
  if (waited != VK_SUCCESS) return waited == VK_TIMEOUT && timeout == 0 ? VK_NOT_READY : waited;
  if (fence) device.queue->set(fence->signalled, 1);
  return swapchain.status;
}

VkResult acquire2(Device& device, const VkAcquireNextImageInfoKHR& info, uint32_t& index) {
  return acquire(device, *Swapchain::from(info.swapchain), info.timeout, info.semaphore, Fence::from(info.fence),
                 index);
}

VkResult present(Queue& queue, const VkPresentInfoKHR& info) {
  VkResult worst = VK_SUCCESS;
  for (uint32_t i = 0; i < info.swapchainCount; ++i) {
    const Swapchain& swapchain = *Swapchain::from(info.pSwapchains[i]);
    Slot& slot = *swapchain.slots.at(info.pImageIndices[i]);
    const Step steps[] = {{.kind = Step::Kind::Run, .commands = &slot.showing}, {Step::Kind::Signal, &slot.free, 1}};
    VkResult result = queue.submit(steps);
    if (result == VK_SUCCESS) result = swapchain.status;
    if (info.pResults) info.pResults[i] = result;
    if (worst == VK_SUCCESS || (worst > 0 && result < 0)) worst = result;
  }
  return worst;
}

void getGroupCapabilities(VkDevice /*device*/, VkDeviceGroupPresentCapabilitiesKHR& capabilities) {
  capabilities = {capabilities.sType, capabilities.pNext, {1}, VK_DEVICE_GROUP_PRESENT_MODE_LOCAL_BIT_KHR};
}

void getGroupModes(VkDevice /*device*/, VkSurfaceKHR /*surface*/, VkDeviceGroupPresentModeFlagsKHR& modes) {
  modes = VK_DEVICE_GROUP_PRESENT_MODE_LOCAL_BIT_KHR;
}

constexpr const char* kExtension = VK_KHR_SWAPCHAIN_EXTENSION_NAME;

const EntryPoint kEntryPoints[] = {
    WAVECC_ENTRY(vkCreateSwapchainKHR, createObject<Swapchain, VkSwapchainCreateInfoKHR>).in(kExtension),
    WAVECC_ENTRY(vkDestroySwapchainKHR, destroyObject<Swapchain>).in(kExtension),
    WAVECC_ENTRY(vkGetSwapchainImagesKHR, getImages).in(kExtension),
    WAVECC_ENTRY(vkAcquireNextImageKHR, acquire).in(kExtension),
    WAVECC_ENTRY(vkAcquireNextImage2KHR, acquire2).in(kExtension),
    WAVECC_ENTRY(vkQueuePresentKHR, present).in(kExtension),
    WAVECC_ENTRY(vkGetDeviceGroupPresentCapabilitiesKHR, getGroupCapabilities).in(kExtension),
    WAVECC_ENTRY(vkGetDeviceGroupSurfacePresentModesKHR, getGroupModes).in(kExtension),
};

}  // namespace

GpuSpan memoryOfSwapchain(VkSwapchainKHR swapchain, uint32_t index) {
  return Swapchain::from(swapchain)->slots.at(index)->memory;
}

EntryPoints swapchainEntryPoints() { return kEntryPoints; }

}  // namespace wavecc::vulkan
