// A window of an X server. The X libraries are loaded when first needed, so the driver works where they are absent.
#pragma once

#include <vulkan/vulkan_core.h>

#include <cstdint>

struct xcb_connection_t;

namespace wavecc::vulkan {

struct TexelBox;

// Each throws a Failure if the libraries, the connection or the window have gone.
struct XWindow {
  // Takes Xlib's Display.
  static xcb_connection_t* connectionOf(void* display);
  // Whether the pixels of a visual are bytes of blue, green and red, and one more.
  static bool takesVisual(xcb_connection_t* connection, uint32_t visual);

  bool takesPictures() const;
  VkExtent2D size() const;
  // Gives its size once the server has the picture.
  VkExtent2D show(const TexelBox& picture) const;

  xcb_connection_t* connection;
  uint32_t id;
};

}  // namespace wavecc::vulkan
