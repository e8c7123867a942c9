#include "drivers/vulkan/presentation/surface.h"

#include <xcb/xcb.h>

#include "drivers/vulkan/api/structures.h"
#include "drivers/vulkan/api/tables.h"
#include "drivers/vulkan/device/instance.h"
#include "target/image_layout.h"

// Vulkan's headers need these types first. Xlib's own header would also define such words as None and Always.
struct Display;
using Window = unsigned long;
using VisualID = unsigned long;
#include <vulkan/vulkan_xcb.h>
#include <vulkan/vulkan_xlib.h>

namespace wavecc::vulkan {
namespace {

constexpr VkExtent2D kLargest = {target::kLargestImageSide, target::kLargestImageSide};

std::optional<XWindow> windowOf(const VkHeadlessSurfaceCreateInfoEXT& /*info*/) { return std::nullopt; }
std::optional<XWindow> windowOf(const VkXcbSurfaceCreateInfoKHR& info) { return XWindow{info.connection, info.window}; }
std::optional<XWindow> windowOf(const VkXlibSurfaceCreateInfoKHR& info) {
  return XWindow{XWindow::connectionOf(info.dpy), uint32_t(info.window)};
}

template <typename Info>
void createSurface(Instance& instance, const Info& info, const VkAllocationCallbacks* callbacks,
                   VkSurfaceKHR& surface) {
  surface = create<Surface>(instance.host.child(callbacks), windowOf(info)).release()->handle();
}

void destroySurface(VkInstance /*instance*/, Surface* surface, const VkAllocationCallbacks* /*callbacks*/) {
  Destroy()(surface);
}

VkBool32 getXcbSupport(VkPhysicalDevice /*device*/, uint32_t /*family*/, xcb_connection_t* connection,
                       xcb_visualid_t visual) {
  return XWindow::takesVisual(connection, visual);
}

VkBool32 getXlibSupport(VkPhysicalDevice /*device*/, uint32_t /*family*/, Display* display, VisualID visual) {
  return XWindow::takesVisual(XWindow::connectionOf(display), visual);
}

void getSupport(VkPhysicalDevice /*device*/, uint32_t /*family*/, const Surface& surface, VkBool32& supported) {
  supported = !surface.window || surface.window->takesPictures();
}

void getCapabilities(VkPhysicalDevice /*device*/, const Surface& surface, VkSurfaceCapabilitiesKHR& capabilities) {
  const VkExtent2D size = surface.window ? surface.window->size() : VkExtent2D{UINT32_MAX, UINT32_MAX};
  capabilities = {.minImageCount = 1,
                  .currentExtent = size,
                  .minImageExtent = surface.window ? size : VkExtent2D{1, 1},
                  .maxImageExtent = surface.window ? size : kLargest,
                  .maxImageArrayLayers = 1,
                  .supportedTransforms = VK_SURFACE_TRANSFORM_IDENTITY_BIT_KHR,
                  .currentTransform = VK_SURFACE_TRANSFORM_IDENTITY_BIT_KHR,
                  .supportedCompositeAlpha = VK_COMPOSITE_ALPHA_OPAQUE_BIT_KHR | VK_COMPOSITE_ALPHA_INHERIT_BIT_KHR,
                  .supportedUsageFlags = VK_IMAGE_USAGE_TRANSFER_SRC_BIT | VK_IMAGE_USAGE_TRANSFER_DST_BIT |
                                         VK_IMAGE_USAGE_SAMPLED_BIT | VK_IMAGE_USAGE_STORAGE_BIT |
                                         VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT | VK_IMAGE_USAGE_INPUT_ATTACHMENT_BIT};
}

VkResult getFormats(VkPhysicalDevice /*device*/, VkSurfaceKHR /*surface*/, uint32_t& count,
                    VkSurfaceFormatKHR* formats) {
  Enumeration list(count, formats);
  for (const VkFormat format : {VK_FORMAT_B8G8R8A8_SRGB, VK_FORMAT_B8G8R8A8_UNORM})
    list.add({format, VK_COLOR_SPACE_SRGB_NONLINEAR_KHR});
  return list.result();
}

// They all show a picture at once.
VkResult getModes(VkPhysicalDevice /*device*/, VkSurfaceKHR /*surface*/, uint32_t& count, VkPresentModeKHR* modes) {
  Enumeration list(count, modes);
  for (const VkPresentModeKHR mode :
       {VK_PRESENT_MODE_IMMEDIATE_KHR, VK_PRESENT_MODE_MAILBOX_KHR, VK_PRESENT_MODE_FIFO_KHR})
    list.add(mode);
  return list.result();
}

VkResult getRectangles(VkPhysicalDevice /*device*/, const Surface& surface, uint32_t& count, VkRect2D* rectangles) {
  Enumeration list(count, rectangles);
  list.add({{0, 0}, surface.window ? surface.window->size() : kLargest});
  return list.result();
}

const EntryPoint kEntryPoints[] = {
    WAVECC_ENTRY(vkCreateHeadlessSurfaceEXT, createSurface<VkHeadlessSurfaceCreateInfoEXT>),
    WAVECC_ENTRY(vkCreateXcbSurfaceKHR, createSurface<VkXcbSurfaceCreateInfoKHR>),
    WAVECC_ENTRY(vkCreateXlibSurfaceKHR, createSurface<VkXlibSurfaceCreateInfoKHR>),
    WAVECC_ENTRY(vkDestroySurfaceKHR, destroySurface),
    WAVECC_ENTRY(vkGetPhysicalDeviceXcbPresentationSupportKHR, getXcbSupport),
    WAVECC_ENTRY(vkGetPhysicalDeviceXlibPresentationSupportKHR, getXlibSupport),
    WAVECC_ENTRY(vkGetPhysicalDeviceSurfaceSupportKHR, getSupport),
    WAVECC_ENTRY(vkGetPhysicalDeviceSurfaceCapabilitiesKHR, getCapabilities),
    WAVECC_ENTRY(vkGetPhysicalDeviceSurfaceFormatsKHR, getFormats),
    WAVECC_ENTRY(vkGetPhysicalDeviceSurfacePresentModesKHR, getModes),
    WAVECC_ENTRY(vkGetPhysicalDevicePresentRectanglesKHR, getRectangles),
};

}  // namespace

EntryPoints surfaceEntryPoints() { return kEntryPoints; }

}  // namespace wavecc::vulkan
