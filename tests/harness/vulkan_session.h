// A Vulkan program's usual set-up, on our driver or on lavapipe, through the system's loader. It destroys all that it
// has made, and fails the test if Khronos's validation layer has said anything.
#pragma once

#include <gtest/gtest.h>
#include <vulkan/vulkan_core.h>

#include <functional>
#include <span>
#include <string>
#include <vector>

namespace wavecc::vulkan {

using Words = std::vector<uint32_t>;

// Throws the result if it is an error.
VkResult check(VkResult result);
// What the action throws, or else VK_SUCCESS.
VkResult resultOf(const std::function<void()>& action);

// The shader starts with the extensions that the tests use, and a buffer at binding 0 that holds `uint result[]`.
Words compute(const std::string& glsl);

struct SessionOptions {
  const char* gpu = "gfx1030";
  const char* wave = "64";
  const char* debug = "";
  const char* cacheHome = nullptr;  // With none, the disk cache is off.
  bool validate = true;
  bool robust = false;
  bool lavapipe = false;  // In place of our driver.
};

// For VK_DRIVER_FILES.
std::string manifestOf(const SessionOptions& options);

struct TestBuffer {
  Words read() const { return {words.begin(), words.end()}; }
  VkDescriptorBufferInfo range(VkDeviceSize offset = 0, VkDeviceSize size = VK_WHOLE_SIZE) const {
    return {handle, offset, size};
  }

  VkBuffer handle;
  std::span<uint32_t> words;
};

struct PipelineOptions {
  VkPipelineCreateFlags flags = 0;
  VkPipelineCache cache = nullptr;
  const VkSpecializationInfo* specialisation = nullptr;
  const void* stageChain = nullptr;
  const void* chain = nullptr;
};

struct Program {
  void bind(VkCommandBuffer commands) const;

  VkPipelineLayout layout;
  VkPipeline pipeline;
  std::vector<VkDescriptorSet> sets;
};

class Session {
 public:
  using Recorder = std::function<void(VkCommandBuffer)>;

  explicit Session(const SessionOptions& options = {});
  Session(const Session&) = delete;
  Session& operator=(const Session&) = delete;
  ~Session();

  // The constructor opens a device with every feature that the tests use. These replace it.
  void closeDevice();
  void openDevice(const VkAllocationCallbacks* callbacks);
  void destroyObjects();

  template <typename Handle, typename Info, typename Destroy>
  Handle make(VkResult (*create)(VkDevice, const Info*, const VkAllocationCallbacks*, Handle*), Destroy destroy,
              const std::type_identity_t<Info>& info) {
    Handle handle = nullptr;
    check(create(device, &info, callbacks_, &handle));
    return own(destroy, handle);
  }

  template <typename Destroy, typename Handle>
  Handle own(Destroy destroy, Handle handle) {
    owned_.emplace_back(reinterpret_cast<Destroyer>(destroy), handle);
    return handle;
  }

  template <typename Command>
  Command find(const char* name) const {
    return reinterpret_cast<Command>(vkGetDeviceProcAddr(device, name));
  }

  TestBuffer buffer(const Words& contents);
  VkShaderModule shader(const Words& module);
  VkDescriptorSetLayout setLayout(const std::vector<VkDescriptorSetLayoutBinding>& bindings,
                                  const std::vector<VkDescriptorBindingFlags>& flags = {});
  VkPipelineLayout pipelineLayout(const std::vector<VkDescriptorSetLayout>& sets,
                                  VkPushConstantRange range = {VK_SHADER_STAGE_COMPUTE_BIT, 0, 256});
  VkDescriptorSet set(VkDescriptorSetLayout layout, uint32_t variableCount = 0);
  void write(VkDescriptorSet set, uint32_t binding, VkDescriptorType type,
             const std::vector<VkDescriptorBufferInfo>& ranges, uint32_t element = 0) const;
  // Null if it would have to be compiled, and the flags forbid that.
  VkPipeline pipeline(const Words& module, VkPipelineLayout layout, const PipelineOptions& options = {});
  // Its set 0 holds `output` at binding 0.
  Program program(const Words& module, const TestBuffer& output, const PipelineOptions& options = {});

  VkCommandBuffer record(const Recorder& recorder, VkCommandBufferLevel level = VK_COMMAND_BUFFER_LEVEL_PRIMARY,
                         const VkCommandBufferInheritanceInfo& inheritance = {
                             VK_STRUCTURE_TYPE_COMMAND_BUFFER_INHERITANCE_INFO});
  VkResult submit(VkCommandBuffer commands, VkFence fence = nullptr) const;
  void run(const Recorder& recorder);
  void dispatch(const Program& program, uint32_t groups = 1);

  VkInstance instance = nullptr;
  VkPhysicalDevice physical = nullptr;
  VkDevice device = nullptr;
  VkQueue queue = nullptr;
  std::vector<std::string> messages;    // The driver's, each after its source and a colon.
  std::vector<std::string> objections;  // The validation layer's.

 private:
  using Destroyer = void (*)(VkDevice, void*, const VkAllocationCallbacks*);

  bool robust_;
  VkDebugUtilsMessengerEXT messenger_ = nullptr;
  const VkAllocationCallbacks* callbacks_ = nullptr;
  std::vector<std::pair<Destroyer, void*>> owned_;
};

// An extension's command: WAVECC_COMMAND(session, vkCmdSetLogicOpEXT)(commands, op).
#define WAVECC_COMMAND(session, name) (session).find<PFN_##name>(#name)

constexpr VkDescriptorSetLayoutBinding binding(uint32_t number, VkDescriptorType type, uint32_t count = 1) {
  return {number, type, count, VK_SHADER_STAGE_ALL};
}

constexpr VkDescriptorType kStorage = VK_DESCRIPTOR_TYPE_STORAGE_BUFFER;

}  // namespace wavecc::vulkan
