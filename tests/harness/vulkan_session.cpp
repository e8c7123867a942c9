#include "harness/vulkan_session.h"

#include <dlfcn.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <deque>
#include <filesystem>
#include <optional>

#include "harness/glsl.h"

namespace wavecc::vulkan {
namespace {

constexpr uint32_t kMostObjects = 256;

VkBool32 hear(VkDebugUtilsMessageSeverityFlagBitsEXT /*severity*/, VkDebugUtilsMessageTypeFlagsEXT type,
              const VkDebugUtilsMessengerCallbackDataEXT* data, void* user) {
  Session& session = *static_cast<Session*>(user);
  const std::string source = data->pMessageIdName ? data->pMessageIdName : "";
  if (source == "Loader Message") return VK_FALSE;
  const bool ours = source == "compiler" || source == "trap" || source == "emulator" || source == "unsupported";
  if (!ours && type == VK_DEBUG_UTILS_MESSAGE_TYPE_PERFORMANCE_BIT_EXT) return VK_FALSE;
  (ours ? session.messages : session.objections).push_back(source + ": " + data->pMessage);
  return VK_FALSE;
}

// A device gets those that it offers, with all their features.
constexpr struct {
  const char* name;
  std::optional<VkStructureType> features;
} kExtensions[] = {
#define FEATURES(name) VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_##name
    {"VK_AMD_shader_explicit_vertex_parameter"},
    {"VK_AMD_shader_info"},
    {"VK_EXT_color_write_enable", FEATURES(COLOR_WRITE_ENABLE_FEATURES_EXT)},
    {"VK_EXT_depth_clip_control", FEATURES(DEPTH_CLIP_CONTROL_FEATURES_EXT)},
    {"VK_EXT_depth_clip_enable", FEATURES(DEPTH_CLIP_ENABLE_FEATURES_EXT)},
    {"VK_EXT_extended_dynamic_state2", FEATURES(EXTENDED_DYNAMIC_STATE_2_FEATURES_EXT)},
    {"VK_EXT_extended_dynamic_state3", FEATURES(EXTENDED_DYNAMIC_STATE_3_FEATURES_EXT)},
    {"VK_EXT_index_type_uint8", FEATURES(INDEX_TYPE_UINT8_FEATURES_EXT)},
    {"VK_EXT_primitive_topology_list_restart", FEATURES(PRIMITIVE_TOPOLOGY_LIST_RESTART_FEATURES_EXT)},
    {"VK_EXT_provoking_vertex", FEATURES(PROVOKING_VERTEX_FEATURES_EXT)},
    {"VK_EXT_shader_stencil_export"},
    {"VK_EXT_shader_viewport_index_layer"},
    {"VK_EXT_transform_feedback", FEATURES(TRANSFORM_FEEDBACK_FEATURES_EXT)},
    {"VK_EXT_vertex_attribute_divisor", FEATURES(VERTEX_ATTRIBUTE_DIVISOR_FEATURES_EXT)},
    {"VK_EXT_vertex_input_dynamic_state", FEATURES(VERTEX_INPUT_DYNAMIC_STATE_FEATURES_EXT)},
    {"VK_KHR_fragment_shader_barycentric", FEATURES(FRAGMENT_SHADER_BARYCENTRIC_FEATURES_KHR)},
    {"VK_KHR_pipeline_executable_properties", FEATURES(PIPELINE_EXECUTABLE_PROPERTIES_FEATURES_KHR)},
    {"VK_KHR_swapchain"},
#undef FEATURES
};

// Room for any structure of features.
struct AnyFeatures {
  VkStructureType type;
  void* next;
  std::array<VkBool32, 64> fields;
};

std::vector<VkExtensionProperties> extensionsOf(VkPhysicalDevice physical) {
  uint32_t count = 0;
  check(vkEnumerateDeviceExtensionProperties(physical, nullptr, &count, nullptr));
  std::vector<VkExtensionProperties> offered(count);
  check(vkEnumerateDeviceExtensionProperties(physical, nullptr, &count, offered.data()));
  return offered;
}

void setEnvironment(const SessionOptions& options) {
  setenv("VK_DRIVER_FILES", manifestOf(options).c_str(), 1);
  setenv("LP_NUM_THREADS", "0", 1);
  setenv("MESA_SHADER_CACHE_DISABLE", "true", 1);
  setenv("VK_LOADER_LAYERS_DISABLE", "~implicit~", 1);
  setenv("VK_LAYER_DISABLES", "VK_VALIDATION_FEATURE_DISABLE_SHADER_VALIDATION_CACHE_EXT", 1);
  setenv("WAVECC_GPU", options.gpu, 1);
  setenv("WAVECC_WAVE", options.wave, 1);
  setenv("WAVECC_DEBUG", options.debug, 1);
  setenv("WAVECC_NO_CACHE", options.cacheHome ? "0" : "1", 1);
  if (options.cacheHome) setenv("XDG_CACHE_HOME", options.cacheHome, 1);
}

}  // namespace

std::string manifestOf(const SessionOptions& options) {
  if (!options.lavapipe) return WAVECC_ICD;
  for (const auto& file : std::filesystem::directory_iterator("/usr/share/vulkan/icd.d"))
    if (file.path().filename().string().starts_with("lvp_icd")) return file.path();
  throw std::runtime_error("lavapipe is not installed");
}

VkResult check(VkResult result) {
  if (result < 0) throw result;
  return result;
}

VkResult resultOf(const std::function<void()>& action) {
  try {
    action();
    return VK_SUCCESS;
  } catch (const VkResult& result) {
    return result;
  }
}

Words compute(const std::string& glsl) {
  return harness::compileGlsl(R"(#version 460
#extension GL_EXT_buffer_reference : enable
#extension GL_EXT_nonuniform_qualifier : enable
#extension GL_KHR_shader_subgroup_ballot : enable
layout(binding = 0) buffer Output { uint result[]; };
)" + glsl,
                              5);
}

void Program::bind(VkCommandBuffer commands) const {
  vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_COMPUTE, pipeline);
  vkCmdBindDescriptorSets(commands, VK_PIPELINE_BIND_POINT_COMPUTE, layout, 0, sets.size(), sets.data(), 0, nullptr);
}

Session::Session(const SessionOptions& options) : robust_(options.robust) {
  setEnvironment(options);
  // Lavapipe leaks when it is unloaded, so it stays.
  if (options.lavapipe) dlopen("libvulkan_lvp.so", RTLD_LAZY);
  owned_.reserve(kMostObjects);  // So that taking ownership cannot fail.
  const VkApplicationInfo application{.sType = VK_STRUCTURE_TYPE_APPLICATION_INFO, .apiVersion = VK_API_VERSION_1_3};
  const char* layer = "VK_LAYER_KHRONOS_validation";
  const char* extensions[] = {VK_EXT_DEBUG_UTILS_EXTENSION_NAME, VK_EXT_DEBUG_REPORT_EXTENSION_NAME,
                              VK_KHR_SURFACE_EXTENSION_NAME, "VK_KHR_xlib_surface",
                              VK_EXT_HEADLESS_SURFACE_EXTENSION_NAME};
  const VkInstanceCreateInfo info{VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO,
                                  nullptr,
                                  0,
                                  &application,
                                  options.validate,
                                  &layer,
                                  options.lavapipe ? 4U : 5U,
                                  extensions};
  check(vkCreateInstance(&info, nullptr, &instance));

  const VkDebugUtilsMessengerCreateInfoEXT messenger{
      .sType = VK_STRUCTURE_TYPE_DEBUG_UTILS_MESSENGER_CREATE_INFO_EXT,
      .messageSeverity =
          VK_DEBUG_UTILS_MESSAGE_SEVERITY_WARNING_BIT_EXT | VK_DEBUG_UTILS_MESSAGE_SEVERITY_ERROR_BIT_EXT,
      .messageType = VK_DEBUG_UTILS_MESSAGE_TYPE_GENERAL_BIT_EXT | VK_DEBUG_UTILS_MESSAGE_TYPE_VALIDATION_BIT_EXT |
                     VK_DEBUG_UTILS_MESSAGE_TYPE_PERFORMANCE_BIT_EXT,
      .pfnUserCallback = hear,
      .pUserData = this};
  check(reinterpret_cast<PFN_vkCreateDebugUtilsMessengerEXT>(
      vkGetInstanceProcAddr(instance, "vkCreateDebugUtilsMessengerEXT"))(instance, &messenger, nullptr, &messenger_));
  uint32_t count = 1;
  check(vkEnumeratePhysicalDevices(instance, &count, &physical));
  openDevice(nullptr);
}

Session::~Session() {
  closeDevice();
  reinterpret_cast<PFN_vkDestroyDebugUtilsMessengerEXT>(
      vkGetInstanceProcAddr(instance, "vkDestroyDebugUtilsMessengerEXT"))(instance, messenger_, nullptr);
  vkDestroyInstance(instance, nullptr);
  for (const std::string& objection : objections) ADD_FAILURE() << objection;
}

void Session::destroyObjects() {
  for (; !owned_.empty(); owned_.pop_back()) owned_.back().first(device, owned_.back().second, callbacks_);
}

void Session::closeDevice() {
  destroyObjects();
  vkDestroyDevice(std::exchange(device, nullptr), callbacks_);
}

void Session::openDevice(const VkAllocationCallbacks* callbacks) {
  callbacks_ = callbacks;
  std::vector<const char*> extensions;
  std::deque<AnyFeatures> chain;
  void* link = nullptr;
  for (const VkExtensionProperties& offered : extensionsOf(physical))
    for (const auto& [name, features] : kExtensions) {
      if (std::string_view(name) != offered.extensionName) continue;
      extensions.push_back(name);
      if (features) link = &chain.emplace_back(AnyFeatures{*features, link});
    }
  VkPhysicalDeviceVulkan13Features version13{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_3_FEATURES, link};
  VkPhysicalDeviceVulkan12Features version12{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_2_FEATURES, &version13};
  VkPhysicalDeviceVulkan11Features version11{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_1_FEATURES, &version12};
  VkPhysicalDeviceFeatures2 features{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2, &version11};
  vkGetPhysicalDeviceFeatures2(physical, &features);
  features.features.robustBufferAccess = robust_;

  const float priority = 1;
  const VkDeviceQueueCreateInfo queues{VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO, nullptr, 0, 0, 1, &priority};
  const VkDeviceCreateInfo info{VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO, &features,        0, 1, &queues, 0, nullptr,
                                uint32_t(extensions.size()),          extensions.data()};
  VkDevice opened = nullptr;
  check(vkCreateDevice(physical, &info, callbacks, &opened));
  device = opened;
  vkGetDeviceQueue(device, 0, 0, &queue);
}

TestBuffer Session::buffer(const Words& contents) {
  constexpr VkBufferUsageFlags kUsage = VK_BUFFER_USAGE_STORAGE_BUFFER_BIT | VK_BUFFER_USAGE_UNIFORM_BUFFER_BIT |
                                        VK_BUFFER_USAGE_TRANSFER_SRC_BIT | VK_BUFFER_USAGE_TRANSFER_DST_BIT |
                                        VK_BUFFER_USAGE_INDIRECT_BUFFER_BIT | VK_BUFFER_USAGE_UNIFORM_TEXEL_BUFFER_BIT |
                                        VK_BUFFER_USAGE_SHADER_DEVICE_ADDRESS_BIT | VK_BUFFER_USAGE_VERTEX_BUFFER_BIT |
                                        VK_BUFFER_USAGE_INDEX_BUFFER_BIT;
  constexpr VkBufferUsageFlags kFeedback =
      VK_BUFFER_USAGE_TRANSFORM_FEEDBACK_BUFFER_BIT_EXT | VK_BUFFER_USAGE_TRANSFORM_FEEDBACK_COUNTER_BUFFER_BIT_EXT;
  VkBuffer handle = make(vkCreateBuffer, vkDestroyBuffer,
                         {VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO, nullptr, 0, 4 * contents.size(), kUsage | kFeedback});
  VkMemoryRequirements needs{};
  vkGetBufferMemoryRequirements(device, handle, &needs);
  // Not at the start of its memory, so that a forgotten offset shows.
  const VkDeviceSize offset = needs.alignment;
  const VkMemoryAllocateFlagsInfo flags{VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_FLAGS_INFO, nullptr,
                                        VK_MEMORY_ALLOCATE_DEVICE_ADDRESS_BIT};
  VkDeviceMemory memory =
      make(vkAllocateMemory, vkFreeMemory, {VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO, &flags, offset + needs.size});
  check(vkBindBufferMemory(device, handle, memory, offset));
  void* mapped = nullptr;
  check(vkMapMemory(device, memory, offset, VK_WHOLE_SIZE, 0, &mapped));
  std::ranges::copy(contents, static_cast<uint32_t*>(mapped));
  return {handle, {static_cast<uint32_t*>(mapped), contents.size()}};
}

VkDescriptorSetLayout Session::setLayout(const std::vector<VkDescriptorSetLayoutBinding>& bindings,
                                         const std::vector<VkDescriptorBindingFlags>& flags) {
  const VkDescriptorSetLayoutBindingFlagsCreateInfo chained{
      VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_BINDING_FLAGS_CREATE_INFO, nullptr, uint32_t(flags.size()), flags.data()};
  const VkDescriptorSetLayoutCreateFlags layoutFlags =
      flags.empty() ? 0 : VK_DESCRIPTOR_SET_LAYOUT_CREATE_UPDATE_AFTER_BIND_POOL_BIT;
  return make(vkCreateDescriptorSetLayout, vkDestroyDescriptorSetLayout,
              {VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO, &chained, layoutFlags, uint32_t(bindings.size()),
               bindings.data()});
}

VkPipelineLayout Session::pipelineLayout(const std::vector<VkDescriptorSetLayout>& sets, VkPushConstantRange range) {
  return make(
      vkCreatePipelineLayout, vkDestroyPipelineLayout,
      {VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO, nullptr, 0, uint32_t(sets.size()), sets.data(), 1, &range});
}

VkDescriptorSet Session::set(VkDescriptorSetLayout layout, uint32_t variableCount) {
  const VkDescriptorPoolSize sizes[] = {{kStorage, 32},
                                        {VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER, 8},
                                        {VK_DESCRIPTOR_TYPE_STORAGE_IMAGE, 8},
                                        {VK_DESCRIPTOR_TYPE_INPUT_ATTACHMENT, 8},
                                        {VK_DESCRIPTOR_TYPE_UNIFORM_TEXEL_BUFFER, 8},
                                        {VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER, 8},
                                        {VK_DESCRIPTOR_TYPE_STORAGE_BUFFER_DYNAMIC, 8},
                                        {VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER_DYNAMIC, 8},
                                        {VK_DESCRIPTOR_TYPE_INLINE_UNIFORM_BLOCK, 256}};
  const VkDescriptorPoolInlineUniformBlockCreateInfo blocks{
      VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_INLINE_UNIFORM_BLOCK_CREATE_INFO, nullptr, 4};
  VkDescriptorPool pool = make(vkCreateDescriptorPool, vkDestroyDescriptorPool,
                               {VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO, &blocks,
                                VK_DESCRIPTOR_POOL_CREATE_UPDATE_AFTER_BIND_BIT, 1, uint32_t(std::size(sizes)), sizes});
  const VkDescriptorSetVariableDescriptorCountAllocateInfo variable{
      VK_STRUCTURE_TYPE_DESCRIPTOR_SET_VARIABLE_DESCRIPTOR_COUNT_ALLOCATE_INFO, nullptr, 1, &variableCount};
  const VkDescriptorSetAllocateInfo info{VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO, &variable, pool, 1, &layout};
  VkDescriptorSet handle = nullptr;
  check(vkAllocateDescriptorSets(device, &info, &handle));
  return handle;
}

void Session::write(VkDescriptorSet set, uint32_t binding, VkDescriptorType type,
                    const std::vector<VkDescriptorBufferInfo>& ranges, uint32_t element) const {
  const VkWriteDescriptorSet info{VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET,
                                  nullptr,
                                  set,
                                  binding,
                                  element,
                                  uint32_t(ranges.size()),
                                  type,
                                  nullptr,
                                  ranges.data()};
  vkUpdateDescriptorSets(device, 1, &info, 0, nullptr);
}

VkShaderModule Session::shader(const Words& module) {
  return make(vkCreateShaderModule, vkDestroyShaderModule,
              {VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO, nullptr, 0, 4 * module.size(), module.data()});
}

VkPipeline Session::pipeline(const Words& module, VkPipelineLayout layout, const PipelineOptions& options) {
  const VkComputePipelineCreateInfo info{VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO,
                                         options.chain,
                                         options.flags,
                                         {VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO, options.stageChain, 0,
                                          VK_SHADER_STAGE_COMPUTE_BIT, shader(module), "main", options.specialisation},
                                         layout};
  VkPipeline handle = nullptr;
  check(vkCreateComputePipelines(device, options.cache, 1, &info, callbacks_, &handle));
  return own(vkDestroyPipeline, handle);
}

Program Session::program(const Words& module, const TestBuffer& output, const PipelineOptions& options) {
  VkDescriptorSetLayout bindings = setLayout({binding(0, kStorage)});
  VkPipelineLayout layout = pipelineLayout({bindings});
  Program made{layout, pipeline(module, layout, options), {set(bindings)}};
  write(made.sets[0], 0, kStorage, {output.range()});
  return made;
}

VkCommandBuffer Session::record(const Recorder& recorder, VkCommandBufferLevel level,
                                const VkCommandBufferInheritanceInfo& inheritance) {
  VkCommandPool pool = make(vkCreateCommandPool, vkDestroyCommandPool, {VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO});
  const VkCommandBufferAllocateInfo info{VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO, nullptr, pool, level, 1};
  VkCommandBuffer commands = nullptr;
  check(vkAllocateCommandBuffers(device, &info, &commands));
  const VkCommandBufferUsageFlags usage = inheritance.renderPass ? VK_COMMAND_BUFFER_USAGE_RENDER_PASS_CONTINUE_BIT : 0;
  const VkCommandBufferBeginInfo begin{VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO, nullptr, usage, &inheritance};
  check(vkBeginCommandBuffer(commands, &begin));
  recorder(commands);
  check(vkEndCommandBuffer(commands));
  return commands;
}

VkResult Session::submit(VkCommandBuffer commands, VkFence fence) const {
  const VkSubmitInfo info{
      .sType = VK_STRUCTURE_TYPE_SUBMIT_INFO, .commandBufferCount = 1, .pCommandBuffers = &commands};
  return vkQueueSubmit(queue, 1, &info, fence);
}

void Session::run(const Recorder& recorder) {
  check(submit(record(recorder)));
  check(vkQueueWaitIdle(queue));
}

void Session::dispatch(const Program& program, uint32_t groups) {
  run([&](VkCommandBuffer commands) {
    program.bind(commands);
    vkCmdDispatch(commands, groups, 1, 1);
  });
}

}  // namespace wavecc::vulkan
