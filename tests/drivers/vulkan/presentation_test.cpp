// Swapchains, with no display and on an X server of the test's own.
#include <dlfcn.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>
#include <xcb/xcb.h>

#include <csignal>
#include <cstdlib>
#include <fstream>
#include <set>

#include "formats/png.h"
#include "frontend/process.h"
#include "harness/vulkan_session.h"

struct Display;
using Window = unsigned long;
using VisualID = unsigned long;
#include <vulkan/vulkan_xlib.h>

namespace wavecc::vulkan {
namespace {

// It has one window, where vkcube puts its own. That has no background, so it keeps the last picture of a window that
// was above it.
class Screen {
 public:
  explicit Screen(uint16_t side) : side_(side) {
    int ends[2];
    if (pipe(ends) != 0) throw std::runtime_error("no pipe");
    const std::string announce = std::to_string(ends[1]);
    const std::string shape = std::to_string(kCorner + side) + "x" + std::to_string(kCorner + side) + "x24";
    const char* arguments[] = {"Xvfb",      "-displayfd", announce.c_str(), "-screen",    "0",   shape.c_str(),
                               "-nolisten", "tcp",        "-nocursor",      "-extension", "GLX", "-terminate",
                               nullptr};
    const int failure = posix_spawnp(&server_, arguments[0], nullptr, nullptr, const_cast<char**>(arguments), environ);
    close(ends[1]);
    for (char digit = 0; !failure && read(ends[0], &digit, 1) == 1 && digit != '\n';) name += digit;
    close(ends[0]);
    if (name == ":") throw std::runtime_error("Xvfb did not start");
    connection_ = xcb_connect(name.c_str(), nullptr);
    window = xcb_generate_id(connection_);
    xcb_create_window(connection_, XCB_COPY_FROM_PARENT, window,
                      xcb_setup_roots_iterator(xcb_get_setup(connection_)).data->root, kCorner, kCorner, side, side, 0,
                      XCB_WINDOW_CLASS_INPUT_OUTPUT, XCB_COPY_FROM_PARENT, 0, nullptr);
    std::free(xcb_request_check(connection_, xcb_map_window_checked(connection_, window)));
  }
  Screen(const Screen&) = delete;
  Screen& operator=(const Screen&) = delete;

  ~Screen() {
    xcb_disconnect(connection_);
    kill(server_, SIGTERM);
    waitpid(server_, nullptr, 0);
  }

  void closeWindow() { std::free(xcb_request_check(connection_, xcb_destroy_window_checked(connection_, window))); }

  formats::Picture picture() {
    xcb_get_image_reply_t* reply = xcb_get_image_reply(
        connection_, xcb_get_image(connection_, XCB_IMAGE_FORMAT_Z_PIXMAP, window, 0, 0, side_, side_, ~0U), nullptr);
    formats::Picture taken{side_, side_};
    const auto* from = reinterpret_cast<const char*>(xcb_get_image_data(reply));
    for (int i = 0; i < side_ * side_; ++i) taken.pixels += {from[4 * i + 2], from[4 * i + 1], from[4 * i], '\xff'};
    std::free(reply);
    return taken;
  }

  std::string name = ":";
  xcb_window_t window;

 private:
  static constexpr int16_t kCorner = 100;

  const uint16_t side_;
  pid_t server_ = 0;
  xcb_connection_t* connection_;
};

class Swapchain {
 public:
  Swapchain(Session& session, VkSurfaceKHR surface, uint32_t side) : session_(session), surface_(surface) {
    VkBool32 supported = VK_FALSE;
    check(vkGetPhysicalDeviceSurfaceSupportKHR(session.physical, 0, surface, &supported));
    EXPECT_TRUE(supported);
    handle_ = session.make(vkCreateSwapchainKHR, vkDestroySwapchainKHR,
                           {.sType = VK_STRUCTURE_TYPE_SWAPCHAIN_CREATE_INFO_KHR,
                            .surface = surface,
                            .minImageCount = 2,
                            .imageFormat = VK_FORMAT_B8G8R8A8_UNORM,
                            .imageExtent = {side, side},
                            .imageArrayLayers = 1,
                            .imageUsage = VK_IMAGE_USAGE_TRANSFER_DST_BIT,
                            .preTransform = VK_SURFACE_TRANSFORM_IDENTITY_BIT_KHR,
                            .compositeAlpha = VK_COMPOSITE_ALPHA_OPAQUE_BIT_KHR,
                            .presentMode = VK_PRESENT_MODE_FIFO_KHR});
    uint32_t count = 2;
    check(vkGetSwapchainImagesKHR(session.device, handle_, &count, nullptr));
    check(vkGetSwapchainImagesKHR(session.device, handle_, &count, images_));
  }
  Swapchain(const Swapchain&) = delete;
  Swapchain& operator=(const Swapchain&) = delete;

  ~Swapchain() {
    session_.destroyObjects();
    vkDestroySurfaceKHR(session_.instance, surface_, nullptr);
  }

  VkResult acquire(uint32_t& index) {
    VkFence fence = session_.make(vkCreateFence, vkDestroyFence, {VK_STRUCTURE_TYPE_FENCE_CREATE_INFO});
    const VkResult result = vkAcquireNextImageKHR(session_.device, handle_, 0, nullptr, fence, &index);
    EXPECT_EQ(vkGetFenceStatus(session_.device, fence), result == VK_SUCCESS ? VK_SUCCESS : VK_NOT_READY);
    return result;
  }

  VkResult present(uint32_t index, VkClearColorValue colour = {}) {
    session_.run([&](VkCommandBuffer commands) {
      VkImageMemoryBarrier change{.sType = VK_STRUCTURE_TYPE_IMAGE_MEMORY_BARRIER,
                                  .image = images_[index],
                                  .subresourceRange = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 1, 0, 1}};
      const auto changeTo = [&](VkImageLayout layout) {
        change.oldLayout = std::exchange(change.newLayout, layout);
        vkCmdPipelineBarrier(commands, VK_PIPELINE_STAGE_TRANSFER_BIT, VK_PIPELINE_STAGE_TRANSFER_BIT, 0, 0, nullptr, 0,
                             nullptr, 1, &change);
      };
      changeTo(VK_IMAGE_LAYOUT_GENERAL);
      vkCmdClearColorImage(commands, change.image, change.newLayout, &colour, 1, &change.subresourceRange);
      changeTo(VK_IMAGE_LAYOUT_PRESENT_SRC_KHR);
    });
    const VkPresentInfoKHR info{VK_STRUCTURE_TYPE_PRESENT_INFO_KHR, nullptr, 0, nullptr, 1, &handle_, &index};
    return vkQueuePresentKHR(session_.queue, &info);
  }

 private:
  Session& session_;
  VkSurfaceKHR surface_;
  VkSwapchainKHR handle_;
  VkImage images_[2];
};

TEST(Presentation, AHeadlessImageIsFreeOnceItIsPresented) {
  Session session;
  const VkHeadlessSurfaceCreateInfoEXT info{VK_STRUCTURE_TYPE_HEADLESS_SURFACE_CREATE_INFO_EXT};
  VkSurfaceKHR surface = nullptr;
  check(vkCreateHeadlessSurfaceEXT(session.instance, &info, nullptr, &surface));
  Swapchain swapchain(session, surface, 20);
  uint32_t indices[3];
  EXPECT_EQ(swapchain.acquire(indices[0]), VK_SUCCESS);
  EXPECT_EQ(swapchain.acquire(indices[1]), VK_SUCCESS);
  EXPECT_NE(indices[0], indices[1]);
  EXPECT_EQ(swapchain.acquire(indices[2]), VK_NOT_READY);
  EXPECT_EQ(swapchain.present(indices[1]), VK_SUCCESS);
  EXPECT_EQ(swapchain.acquire(indices[2]), VK_SUCCESS);
  EXPECT_EQ(indices[2], indices[1]);
}

TEST(Presentation, AnXlibWindowShowsThePictureUntilItCloses) {
  Screen screen(20);
  void* xlib = dlopen("libX11.so.6", RTLD_LAZY);
  ASSERT_TRUE(xlib);
  const std::unique_ptr<Display, int (*)(Display*)> display(
      reinterpret_cast<Display* (*)(const char*)>(dlsym(xlib, "XOpenDisplay"))(screen.name.c_str()),
      reinterpret_cast<int (*)(Display*)>(dlsym(xlib, "XCloseDisplay")));
  Session session;
  const VkXlibSurfaceCreateInfoKHR info{VK_STRUCTURE_TYPE_XLIB_SURFACE_CREATE_INFO_KHR, nullptr, 0, display.get(),
                                        screen.window};
  VkSurfaceKHR surface = nullptr;
  check(vkCreateXlibSurfaceKHR(session.instance, &info, nullptr, &surface));
  Swapchain swapchain(session, surface, 20);
  uint32_t index = 0;
  check(swapchain.acquire(index));
  EXPECT_EQ(swapchain.present(index, {{1, 0.2F, 0, 1}}), VK_SUCCESS);
  std::string expected;
  for (int i = 0; i < 20 * 20; ++i) expected.append("\xff\x33\x00\xff", 4);
  EXPECT_EQ(screen.picture().pixels, expected);

  screen.closeWindow();
  check(swapchain.acquire(index));
  EXPECT_EQ(swapchain.present(index), VK_ERROR_SURFACE_LOST_KHR);
}

TEST(Presentation, TheDriverLoadsWithoutTheXLibraries) {
  const std::string library =
      std::string(WAVECC_ICD)
          .replace(std::string(WAVECC_ICD).rfind("share/"), std::string::npos, "lib/libvulkan_wavecc.so");
  const std::string needed = frontend::runProgram({frontend::findProgram("ldd").value(), {library}}).output;
  EXPECT_NE(needed.find("libwavecc"), std::string::npos);
  for (const char* name : {"libxcb", "libX11"}) EXPECT_EQ(needed.find(name), std::string::npos) << needed;
}

// Vkcube turns by a fixed angle for each frame.
formats::Picture vkcubeOn(const SessionOptions& options, uint16_t side) {
  Screen screen(side);
  const std::string size = std::to_string(side);
  const frontend::Outcome outcome = frontend::runProgram(
      {frontend::findProgram("env").value(),
       {"DISPLAY=" + screen.name, "VK_DRIVER_FILES=" + manifestOf(options), std::string("WAVECC_GPU=") + options.gpu,
        "WAVECC_NO_CACHE=1", "MESA_SHADER_CACHE_DISABLE=true", "vkcube", "--c", "5", "--width", size, "--height",
        size}});
  EXPECT_EQ(outcome.status, 0) << outcome.output << outcome.errors;
  return screen.picture();
}

TEST(Presentation, VkcubeDrawsWhatItDoesOnLavapipe) {
  constexpr uint16_t kSide = 320;
  constexpr int kTolerance = 2;  // Of 255.
  constexpr size_t kMostWrongPixels = kSide * kSide / 1000;
  // On a busy machine, the X server may drop the last frame of a program that has ended.
  constexpr int kAttempts = 5;
  for (const char* gpu : {"gfx1030", "gfx1100"}) {
    std::set<size_t> wrong;
    for (int attempt = 0; attempt == 0 || (attempt < kAttempts && wrong.size() > kMostWrongPixels); ++attempt) {
      const formats::Picture expected = vkcubeOn({.lavapipe = true}, kSide);
      ASSERT_GT(std::set(expected.pixels.begin(), expected.pixels.end()).size(), 100U);
      const formats::Picture got = vkcubeOn({.gpu = gpu}, kSide);
      wrong.clear();
      for (size_t i = 0; i < got.pixels.size(); ++i)
        if (std::abs(uint8_t(got.pixels[i]) - uint8_t(expected.pixels[i])) > kTolerance) wrong.insert(i / 4);
      if (const char* path = std::getenv("WAVECC_VKCUBE_PNG")) std::ofstream(path) << formats::encodePng(got);
    }
    EXPECT_LE(wrong.size(), kMostWrongPixels) << gpu;
  }
}

}  // namespace
}  // namespace wavecc::vulkan
