#include "drivers/vulkan/presentation/window.h"

#include <dlfcn.h>
#include <xcb/xcb.h>

#include <cstdlib>
#include <memory>

#include "drivers/vulkan/api/entry_point.h"
#include "drivers/vulkan/images/texel_box.h"

namespace wavecc::vulkan {
namespace {

// The library stays loaded, since the application's connection is its own.
template <typename Function>
Function* load(const char* library, const char* name) {
  void* handle = dlopen(library, RTLD_LAZY | RTLD_NODELETE);
  void* function = handle ? dlsym(handle, name) : nullptr;
  if (handle) dlclose(handle);
  if (!function) throw Failure{VK_ERROR_SURFACE_LOST_KHR};
  return reinterpret_cast<Function*>(function);
}

#define XCB(name) load<decltype(xcb_##name)>("libxcb.so.1", "xcb_" #name)

// An error that is not taken here would reach the application as an event.
template <typename Reply, typename Cookie>
Reply await(xcb_connection_t* connection, Reply* (*receive)(xcb_connection_t*, Cookie, xcb_generic_error_t**),
            Cookie cookie) {
  xcb_generic_error_t* error = nullptr;
  const std::unique_ptr<Reply, void (*)(void*)> reply(receive(connection, cookie, &error), std::free);
  std::free(error);
  if (!reply) throw Failure{VK_ERROR_SURFACE_LOST_KHR};
  return *reply;
}

xcb_get_geometry_reply_t geometryOf(const XWindow& window) {
  return await(window.connection, XCB(get_geometry_reply), XCB(get_geometry)(window.connection, window.id));
}

}  // namespace

xcb_connection_t* XWindow::connectionOf(void* display) {
  return load<xcb_connection_t*(void*)>("libX11-xcb.so.1", "XGetXCBConnection")(display);
}

bool XWindow::takesVisual(xcb_connection_t* connection, uint32_t visual) {
  const xcb_setup_t* setup = XCB(get_setup)(connection);
  if (!setup || setup->image_byte_order != XCB_IMAGE_ORDER_LSB_FIRST) return false;
  for (auto screen = XCB(setup_roots_iterator)(setup); screen.rem; XCB(screen_next)(&screen))
    for (auto depth = XCB(screen_allowed_depths_iterator)(screen.data); depth.rem; XCB(depth_next)(&depth))
      for (const xcb_visualtype_t& each : std::span(XCB(depth_visuals)(depth.data), depth.data->visuals_len))
        if (each.visual_id == visual)
          return each.red_mask == 0xff0000 && each.green_mask == 0xff00 && each.blue_mask == 0xff;
  return false;
}

bool XWindow::takesPictures() const {
  return takesVisual(
      connection,
      await(connection, XCB(get_window_attributes_reply), XCB(get_window_attributes)(connection, id)).visual);
}

VkExtent2D XWindow::size() const {
  const xcb_get_geometry_reply_t geometry = geometryOf(*this);
  return {geometry.width, geometry.height};
}

// A row always fits in a request, and needs no copy to drop its padding.
VkExtent2D XWindow::show(const TexelBox& picture) const {
  const uint8_t depth = geometryOf(*this).depth;
  const auto put = XCB(put_image_checked);
  const auto forget = XCB(discard_reply);
  const xcb_gcontext_t context = XCB(generate_id)(connection);
  forget(connection, XCB(create_gc_checked)(connection, context, id, 0, nullptr).sequence);
  for (uint32_t y = 0; y < picture.size[1]; ++y)
    forget(connection, put(connection, XCB_IMAGE_FORMAT_Z_PIXMAP, id, context, picture.size[0], 1, 0, int16_t(y), 0,
                           depth, 4 * picture.size[0], reinterpret_cast<const uint8_t*>(picture.at(0, y, 0)))
                           .sequence);
  forget(connection, XCB(free_gc_checked)(connection, context).sequence);
  return size();
}

#undef XCB

}  // namespace wavecc::vulkan
