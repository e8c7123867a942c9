// A swapchain's images are ordinary ones. Presenting is a command of the queue, which copies one to the window.
#pragma once

#include "drivers/gpu.h"
#include "drivers/vulkan/api/object.h"

namespace wavecc::vulkan {

GpuSpan memoryOfSwapchain(VkSwapchainKHR swapchain, uint32_t index);

}  // namespace wavecc::vulkan
