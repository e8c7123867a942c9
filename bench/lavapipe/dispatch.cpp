#include "dispatch.h"

#include <algorithm>
#include <cstring>
#include <stdexcept>

#include "device.h"

namespace wavecc::bench {
namespace {

struct Buffer {
  VkDescriptorBufferInfo range = {};
  VkDeviceAddress address = 0;
  void* bytes = nullptr;
};

uint32_t hostMemoryType(const Device& device, uint32_t allowed) {
  constexpr VkMemoryPropertyFlags kWanted = VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT;
  VkPhysicalDeviceMemoryProperties memory{};
  vkGetPhysicalDeviceMemoryProperties(device.gpu, &memory);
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
  require(vkCreateBuffer(device.handle, &info, nullptr, &buffer.range.buffer), "creating a buffer");
  VkMemoryRequirements needs{};
  vkGetBufferMemoryRequirements(device.handle, buffer.range.buffer, &needs);
  const VkMemoryAllocateFlagsInfo flags{VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_FLAGS_INFO, nullptr,
                                        VK_MEMORY_ALLOCATE_DEVICE_ADDRESS_BIT};
  const VkMemoryAllocateInfo allocation{VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO, &flags, needs.size,
                                        hostMemoryType(device, needs.memoryTypeBits)};
  VkDeviceMemory memory = {};
  require(vkAllocateMemory(device.handle, &allocation, nullptr, &memory), "allocating memory");
  require(vkBindBufferMemory(device.handle, buffer.range.buffer, memory, 0), "binding memory");
  require(vkMapMemory(device.handle, memory, 0, VK_WHOLE_SIZE, 0, &buffer.bytes), "mapping memory");
  std::memcpy(buffer.bytes, contents.data(), contents.size());
  const VkBufferDeviceAddressInfo address{VK_STRUCTURE_TYPE_BUFFER_DEVICE_ADDRESS_INFO, nullptr, buffer.range.buffer};
  buffer.address = vkGetBufferDeviceAddress(device.handle, &address);
  return buffer;
}

std::vector<VkDescriptorSet> makeSets(const Device& device, const Layout& layout, const Interface& interface,
                                      const std::map<Slot, Buffer>& buffers) {
  const VkDescriptorPoolSize sizes[] = {{VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, 1024},
                                        {VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER, 1024}};
  const auto count = uint32_t(layout.sets.size());
  if (count == 0) return {};
  const VkDescriptorPoolCreateInfo poolInfo{VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO, nullptr, 0, count, 2, sizes};
  VkDescriptorPool pool = {};
  require(vkCreateDescriptorPool(device.handle, &poolInfo, nullptr, &pool), "creating a descriptor pool");
  const VkDescriptorSetAllocateInfo info{VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO, nullptr, pool, count,
                                         layout.sets.data()};
  std::vector<VkDescriptorSet> sets(count);
  require(vkAllocateDescriptorSets(device.handle, &info, sets.data()), "allocating descriptor sets");
  for (const auto& [slot, buffer] : buffers) {
    if (slot[0] >= count) continue;
    const auto binding = std::ranges::find(interface.sets[slot[0]], slot[1], &VkDescriptorSetLayoutBinding::binding);
    if (binding == interface.sets[slot[0]].end()) continue;
    const VkWriteDescriptorSet write{.sType = VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET,
                                     .dstSet = sets[slot[0]],
                                     .dstBinding = slot[1],
                                     .dstArrayElement = slot[2],
                                     .descriptorCount = 1,
                                     .descriptorType = binding->descriptorType,
                                     .pBufferInfo = &buffer.range};
    vkUpdateDescriptorSets(device.handle, 1, &write, 0, nullptr);
  }
  return sets;
}

VkPipeline makePipeline(const Device& device, const Layout& layout, const Dispatch& dispatch) {
  const VkShaderModuleCreateInfo moduleInfo{VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO, nullptr, 0,
                                            dispatch.module.size() * sizeof(uint32_t), dispatch.module.data()};
  VkShaderModule module = {};
  require(vkCreateShaderModule(device.handle, &moduleInfo, nullptr, &module), "creating the shader module");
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
                dispatch.interface.entryPoint.c_str(), &constants},
      .layout = layout.pipeline};
  VkPipeline pipeline = {};
  require(vkCreateComputePipelines(device.handle, {}, 1, &info, nullptr, &pipeline), "creating the pipeline");
  return pipeline;
}

VkCommandBuffer beginCommands(const Device& device) {
  const VkCommandPoolCreateInfo poolInfo{VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO, nullptr, 0, 0};
  VkCommandPool pool = {};
  require(vkCreateCommandPool(device.handle, &poolInfo, nullptr, &pool), "creating a command pool");
  const VkCommandBufferAllocateInfo info{VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO, nullptr, pool,
                                         VK_COMMAND_BUFFER_LEVEL_PRIMARY, 1};
  VkCommandBuffer commands = {};
  require(vkAllocateCommandBuffers(device.handle, &info, &commands), "allocating a command buffer");
  const VkCommandBufferBeginInfo begin{VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO};
  require(vkBeginCommandBuffer(commands, &begin), "beginning the command buffer");
  return commands;
}

void submitAndWait(const Device& device, VkCommandBuffer commands) {
  const VkMemoryBarrier toHost{VK_STRUCTURE_TYPE_MEMORY_BARRIER, nullptr, VK_ACCESS_SHADER_WRITE_BIT,
                               VK_ACCESS_HOST_READ_BIT};
  vkCmdPipelineBarrier(commands, VK_PIPELINE_STAGE_COMPUTE_SHADER_BIT, VK_PIPELINE_STAGE_HOST_BIT, 0, 1, &toHost, 0,
                       nullptr, 0, nullptr);
  require(vkEndCommandBuffer(commands), "ending the command buffer");
  VkQueue queue = {};
  vkGetDeviceQueue(device.handle, 0, 0, &queue);
  const VkSubmitInfo info{
      .sType = VK_STRUCTURE_TYPE_SUBMIT_INFO, .commandBufferCount = 1, .pCommandBuffers = &commands};
  require(vkQueueSubmit(queue, 1, &info, {}), "submitting");
  require(vkQueueWaitIdle(queue), "finishing the dispatch");
}

}  // namespace

void runOnVulkan(Dispatch& dispatch) {
  if (dispatch.push.size() > kPushConstantBytes) throw std::runtime_error("there are over 256 bytes of push constants");
  const Device device = Device::open(false);
  std::map<Slot, Buffer> buffers;
  for (const auto& [slot, contents] : dispatch.buffers) buffers[slot] = makeBuffer(device, contents);
  std::string push = dispatch.push;
  push.resize(kPushConstantBytes);
  for (const auto& [offset, slot] : dispatch.addresses) {
    const VkDeviceAddress& address = buffers.at(slot).address;
    push.replace(offset, sizeof address, reinterpret_cast<const char*>(&address), sizeof address);
  }
  const Layout layout = createLayout(device.handle, dispatch.interface);
  const std::vector<VkDescriptorSet> sets = makeSets(device, layout, dispatch.interface, buffers);

  VkCommandBuffer commands = beginCommands(device);
  vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_COMPUTE, makePipeline(device, layout, dispatch));
  if (!sets.empty()) {
    vkCmdBindDescriptorSets(commands, VK_PIPELINE_BIND_POINT_COMPUTE, layout.pipeline, 0, uint32_t(sets.size()),
                            sets.data(), 0, nullptr);
  }
  if (dispatch.interface.hasPushConstants) {
    vkCmdPushConstants(commands, layout.pipeline, VK_SHADER_STAGE_ALL, 0, kPushConstantBytes, push.data());
  }
  vkCmdDispatch(commands, dispatch.groups[0], dispatch.groups[1], dispatch.groups[2]);
  submitAndWait(device, commands);
  for (auto& [slot, contents] : dispatch.buffers) std::memcpy(contents.data(), buffers[slot].bytes, contents.size());
}

}  // namespace wavecc::bench
