#include "device.h"

#include <vulkan/vulkan.h>

#include <algorithm>
#include <cstring>
#include <stdexcept>

namespace wavecc::bench {
namespace {

constexpr uint32_t kPushBytes = 256;

struct Device {
  VkPhysicalDevice physical = {};
  VkDevice handle = {};
  uint32_t queueFamily = 0;
};

struct Buffer {
  VkDescriptorBufferInfo range = {};
  VkDeviceAddress address = 0;
  void* bytes = nullptr;
};

struct Layout {
  std::vector<VkDescriptorSetLayout> sets;
  VkPipelineLayout pipeline = {};
};

void check(VkResult result, const std::string& action) {
  if (result < 0) throw std::runtime_error("cannot " + action + ": VkResult " + std::to_string(result));
}

// Calls one of Vulkan's functions that first count and then fill.
template <typename Element, typename Function, typename... Arguments>
std::vector<Element> enumerate(Function function, Arguments... arguments) {
  uint32_t count = 0;
  function(arguments..., &count, nullptr);
  std::vector<Element> elements(count);
  function(arguments..., &count, elements.data());
  return elements;
}

Device openDevice() {
  const VkApplicationInfo application{.sType = VK_STRUCTURE_TYPE_APPLICATION_INFO, .apiVersion = VK_API_VERSION_1_3};
  const VkInstanceCreateInfo instanceInfo{.sType = VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO,
                                          .pApplicationInfo = &application};
  VkInstance instance = {};
  check(vkCreateInstance(&instanceInfo, nullptr, &instance), "create an instance");
  const auto physicals = enumerate<VkPhysicalDevice>(vkEnumeratePhysicalDevices, instance);
  if (physicals.empty()) throw std::runtime_error("the Vulkan loader offers no device");
  Device device{physicals[0]};
  const auto families = enumerate<VkQueueFamilyProperties>(vkGetPhysicalDeviceQueueFamilyProperties, device.physical);
  while ((families.at(device.queueFamily).queueFlags & VK_QUEUE_COMPUTE_BIT) == 0) ++device.queueFamily;

  VkPhysicalDeviceVulkan13Features features13{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_3_FEATURES};
  VkPhysicalDeviceVulkan12Features features12{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_2_FEATURES, &features13};
  VkPhysicalDeviceVulkan11Features features11{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_1_FEATURES, &features12};
  VkPhysicalDeviceFeatures2 features{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2, &features11};
  vkGetPhysicalDeviceFeatures2(device.physical, &features);
  const float priority = 1;
  const VkDeviceQueueCreateInfo queue{
      VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO, nullptr, 0, device.queueFamily, 1, &priority};
  const VkDeviceCreateInfo info{VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO, &features, 0, 1, &queue};
  check(vkCreateDevice(device.physical, &info, nullptr, &device.handle), "create a device");
  return device;
}

uint32_t hostMemoryType(const Device& device, uint32_t allowed) {
  constexpr VkMemoryPropertyFlags kWanted = VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT;
  VkPhysicalDeviceMemoryProperties memory{};
  vkGetPhysicalDeviceMemoryProperties(device.physical, &memory);
  for (uint32_t type = 0; type < memory.memoryTypeCount; ++type) {
    if ((allowed >> type & 1) != 0 && (memory.memoryTypes[type].propertyFlags & kWanted) == kWanted) return type;
  }
  throw std::runtime_error("the device has no memory that the host can map");
}

Buffer makeBuffer(const Device& device, const std::string& contents) {
  Buffer buffer{.range = {.range = VK_WHOLE_SIZE}};
  const VkBufferCreateInfo info{.sType = VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO,
                                .size = contents.size(),
                                .usage = VK_BUFFER_USAGE_STORAGE_BUFFER_BIT | VK_BUFFER_USAGE_UNIFORM_BUFFER_BIT |
                                         VK_BUFFER_USAGE_SHADER_DEVICE_ADDRESS_BIT};
  check(vkCreateBuffer(device.handle, &info, nullptr, &buffer.range.buffer), "create a buffer");
  VkMemoryRequirements needs{};
  vkGetBufferMemoryRequirements(device.handle, buffer.range.buffer, &needs);
  const VkMemoryAllocateFlagsInfo flags{VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_FLAGS_INFO, nullptr,
                                        VK_MEMORY_ALLOCATE_DEVICE_ADDRESS_BIT};
  const VkMemoryAllocateInfo allocation{VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO, &flags, needs.size,
                                        hostMemoryType(device, needs.memoryTypeBits)};
  VkDeviceMemory memory = {};
  check(vkAllocateMemory(device.handle, &allocation, nullptr, &memory), "allocate memory");
  check(vkBindBufferMemory(device.handle, buffer.range.buffer, memory, 0), "bind memory");
  check(vkMapMemory(device.handle, memory, 0, VK_WHOLE_SIZE, 0, &buffer.bytes), "map memory");
  std::memcpy(buffer.bytes, contents.data(), contents.size());
  const VkBufferDeviceAddressInfo address{VK_STRUCTURE_TYPE_BUFFER_DEVICE_ADDRESS_INFO, nullptr, buffer.range.buffer};
  buffer.address = vkGetBufferDeviceAddress(device.handle, &address);
  return buffer;
}

VkDescriptorType descriptorType(const Interface::Binding& binding) {
  return binding.isUniform ? VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER : VK_DESCRIPTOR_TYPE_STORAGE_BUFFER;
}

Layout makeLayout(const Device& device, const Interface& interface) {
  constexpr uint32_t kUnsizedArrayLength = 64;
  std::vector<std::vector<VkDescriptorSetLayoutBinding>> sets(1);
  for (const auto& [place, binding] : interface.bindings) {
    sets.resize(std::max<size_t>(sets.size(), place.first + 1));
    sets[place.first].push_back({place.second, descriptorType(binding),
                                 binding.count != 0 ? binding.count : kUnsizedArrayLength,
                                 VK_SHADER_STAGE_COMPUTE_BIT});
  }
  Layout layout;
  for (const auto& bindings : sets) {
    const VkDescriptorSetLayoutCreateInfo info{VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO, nullptr, 0,
                                               uint32_t(bindings.size()), bindings.data()};
    check(vkCreateDescriptorSetLayout(device.handle, &info, nullptr, &layout.sets.emplace_back()), "lay out a set");
  }
  const VkPushConstantRange push{VK_SHADER_STAGE_COMPUTE_BIT, 0, kPushBytes};
  const VkPipelineLayoutCreateInfo info{
      VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO, nullptr, 0, uint32_t(sets.size()), layout.sets.data(), 1, &push};
  check(vkCreatePipelineLayout(device.handle, &info, nullptr, &layout.pipeline), "lay out the pipeline");
  return layout;
}

std::vector<VkDescriptorSet> makeSets(const Device& device, const Layout& layout, const Interface& interface,
                                      const std::map<Slot, Buffer>& buffers) {
  const VkDescriptorPoolSize sizes[] = {{VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, 1024},
                                        {VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER, 1024}};
  const auto count = uint32_t(layout.sets.size());
  const VkDescriptorPoolCreateInfo poolInfo{VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO, nullptr, 0, count, 2, sizes};
  VkDescriptorPool pool = {};
  check(vkCreateDescriptorPool(device.handle, &poolInfo, nullptr, &pool), "create a descriptor pool");
  const VkDescriptorSetAllocateInfo info{VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO, nullptr, pool, count,
                                         layout.sets.data()};
  std::vector<VkDescriptorSet> sets(count);
  check(vkAllocateDescriptorSets(device.handle, &info, sets.data()), "allocate descriptor sets");
  for (const auto& [slot, buffer] : buffers) {
    const auto binding = interface.bindings.find({slot[0], slot[1]});
    if (binding == interface.bindings.end()) continue;
    const VkWriteDescriptorSet write{.sType = VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET,
                                     .dstSet = sets[slot[0]],
                                     .dstBinding = slot[1],
                                     .dstArrayElement = slot[2],
                                     .descriptorCount = 1,
                                     .descriptorType = descriptorType(binding->second),
                                     .pBufferInfo = &buffer.range};
    vkUpdateDescriptorSets(device.handle, 1, &write, 0, nullptr);
  }
  return sets;
}

VkPipeline makePipeline(const Device& device, const Layout& layout, const Dispatch& dispatch) {
  const VkShaderModuleCreateInfo moduleInfo{VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO, nullptr, 0,
                                            dispatch.module.size() * sizeof(uint32_t), dispatch.module.data()};
  VkShaderModule module = {};
  check(vkCreateShaderModule(device.handle, &moduleInfo, nullptr, &module), "create the shader module");
  std::vector<VkSpecializationMapEntry> entries;
  std::vector<uint64_t> values;
  for (const auto& [id, bits] : dispatch.constants) {
    entries.push_back({id, uint32_t(values.size() * sizeof(uint64_t)), dispatch.interface.constants.at(id).bytes});
    values.push_back(bits);
  }
  const VkSpecializationInfo constants{uint32_t(entries.size()), entries.data(), values.size() * sizeof(uint64_t),
                                       values.data()};
  const VkComputePipelineCreateInfo info{
      .sType = VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO,
      .stage = {VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO, nullptr, 0, VK_SHADER_STAGE_COMPUTE_BIT, module,
                dispatch.interface.entry.c_str(), &constants},
      .layout = layout.pipeline};
  VkPipeline pipeline = {};
  check(vkCreateComputePipelines(device.handle, {}, 1, &info, nullptr, &pipeline), "create the pipeline");
  return pipeline;
}

VkCommandBuffer beginCommands(const Device& device) {
  const VkCommandPoolCreateInfo poolInfo{VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO, nullptr, 0, device.queueFamily};
  VkCommandPool pool = {};
  check(vkCreateCommandPool(device.handle, &poolInfo, nullptr, &pool), "create a command pool");
  const VkCommandBufferAllocateInfo info{VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO, nullptr, pool,
                                         VK_COMMAND_BUFFER_LEVEL_PRIMARY, 1};
  VkCommandBuffer commands = {};
  check(vkAllocateCommandBuffers(device.handle, &info, &commands), "allocate a command buffer");
  const VkCommandBufferBeginInfo begin{VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO};
  check(vkBeginCommandBuffer(commands, &begin), "begin the command buffer");
  return commands;
}

void submitAndWait(const Device& device, VkCommandBuffer commands) {
  const VkMemoryBarrier toHost{VK_STRUCTURE_TYPE_MEMORY_BARRIER, nullptr, VK_ACCESS_SHADER_WRITE_BIT,
                               VK_ACCESS_HOST_READ_BIT};
  vkCmdPipelineBarrier(commands, VK_PIPELINE_STAGE_COMPUTE_SHADER_BIT, VK_PIPELINE_STAGE_HOST_BIT, 0, 1, &toHost, 0,
                       nullptr, 0, nullptr);
  check(vkEndCommandBuffer(commands), "end the command buffer");
  VkQueue queue = {};
  vkGetDeviceQueue(device.handle, device.queueFamily, 0, &queue);
  const VkSubmitInfo info{
      .sType = VK_STRUCTURE_TYPE_SUBMIT_INFO, .commandBufferCount = 1, .pCommandBuffers = &commands};
  check(vkQueueSubmit(queue, 1, &info, {}), "submit");
  check(vkQueueWaitIdle(queue), "finish the dispatch");
}

}  // namespace

void runOnVulkan(Dispatch& dispatch) {
  if (dispatch.push.size() > kPushBytes) throw std::runtime_error("there are over 256 bytes of push constants");
  const Device device = openDevice();
  std::map<Slot, Buffer> buffers;
  for (const auto& [slot, contents] : dispatch.buffers) buffers[slot] = makeBuffer(device, contents);
  std::string push = dispatch.push;
  push.resize(kPushBytes);
  for (const auto& [offset, slot] : dispatch.addresses) {
    const VkDeviceAddress& address = buffers.at(slot).address;
    push.replace(offset, sizeof address, reinterpret_cast<const char*>(&address), sizeof address);
  }
  const Layout layout = makeLayout(device, dispatch.interface);
  const std::vector<VkDescriptorSet> sets = makeSets(device, layout, dispatch.interface, buffers);

  VkCommandBuffer commands = beginCommands(device);
  vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_COMPUTE, makePipeline(device, layout, dispatch));
  vkCmdBindDescriptorSets(commands, VK_PIPELINE_BIND_POINT_COMPUTE, layout.pipeline, 0, uint32_t(sets.size()),
                          sets.data(), 0, nullptr);
  vkCmdPushConstants(commands, layout.pipeline, VK_SHADER_STAGE_COMPUTE_BIT, 0, kPushBytes, push.data());
  vkCmdDispatch(commands, dispatch.groups[0], dispatch.groups[1], dispatch.groups[2]);
  submitAndWait(device, commands);
  for (auto& [slot, contents] : dispatch.buffers) std::memcpy(contents.data(), buffers[slot].bytes, contents.size());
}

}  // namespace wavecc::bench
