// A surface is an X window, or nothing at all.
#pragma once

#include <optional>

#include "drivers/vulkan/api/object.h"
#include "drivers/vulkan/presentation/window.h"

namespace wavecc::vulkan {

struct Surface : Object<Surface, VkSurfaceKHR> {
  Surface(const HostMemory& memory, std::optional<XWindow> shown) : Object(memory), window(shown) {}

  const std::optional<XWindow> window;
};

}  // namespace wavecc::vulkan
