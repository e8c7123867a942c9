#include "drivers/vulkan/descriptors/layout.h"

#include <algorithm>
#include <cstring>

#include "drivers/vulkan/api/structures.h"
#include "drivers/vulkan/api/tables.h"
#include "drivers/vulkan/device/device.h"
#include "drivers/vulkan/device/messages.h"
#include "drivers/vulkan/images/descriptors.h"

namespace wavecc::vulkan {
namespace {

// The compiler takes one for all the elements of a binding.
wavecc_ycbcr_conversion conversionOf(Device& device, const VkDescriptorSetLayoutBinding& binding) {
  if (binding.descriptorType != VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER || !binding.pImmutableSamplers) return {};
  const wavecc_ycbcr_conversion first = vulkan::conversionOf(binding.pImmutableSamplers[0]);
  for (VkSampler sampler : std::span(binding.pImmutableSamplers, binding.descriptorCount)) {
    const wavecc_ycbcr_conversion own = vulkan::conversionOf(sampler);
    if (std::memcmp(&own, &first, sizeof own) == 0) continue;
    report(device.physical.instance,
           {Severity::Error, "unsupported", "the samplers of a binding differ in their Y'CbCr conversions"});
    throw Failure{VK_ERROR_FEATURE_NOT_PRESENT};
  }
  return first;
}

const VkDescriptorSetLayoutBinding* variableBindingOf(const VkDescriptorSetLayoutCreateInfo& info) {
  const auto* flags = findInChain<const VkDescriptorSetLayoutBindingFlagsCreateInfo>(
      info.pNext, VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_BINDING_FLAGS_CREATE_INFO);
  for (uint32_t i = 0; flags && i < flags->bindingCount; ++i)
    if (flags->pBindingFlags[i] & VK_DESCRIPTOR_BINDING_VARIABLE_DESCRIPTOR_COUNT_BIT) return &info.pBindings[i];
  return nullptr;
}

void getLayoutSupport(VkDevice /*device*/, const VkDescriptorSetLayoutCreateInfo& info,
                      VkDescriptorSetLayoutSupport& support) {
  const VkDescriptorSetLayoutBinding* variable = variableBindingOf(info);
  const auto isInline = [](const auto& binding) {
    return binding.descriptorType == VK_DESCRIPTOR_TYPE_INLINE_UNIFORM_BLOCK;
  };
  int64_t room = kMostDescriptors;
  for (const VkDescriptorSetLayoutBinding& binding : std::span(info.pBindings, info.bindingCount))
    room -= isInline(binding) ? 1 : binding.descriptorCount;
  support.supported = room >= 0;
  if (auto* most = findInChain<VkDescriptorSetVariableDescriptorCountLayoutSupport>(
          support.pNext, VK_STRUCTURE_TYPE_DESCRIPTOR_SET_VARIABLE_DESCRIPTOR_COUNT_LAYOUT_SUPPORT)) {
    most->maxVariableDescriptorCount = 0;
    if (variable && support.supported)
      most->maxVariableDescriptorCount = isInline(*variable) ? kLargestInlineBlock : room + variable->descriptorCount;
  }
}

const EntryPoint kEntryPoints[] = {
    WAVECC_ENTRY(vkCreateDescriptorSetLayout, createObject<SetLayout, VkDescriptorSetLayoutCreateInfo>),
    WAVECC_ENTRY(vkDestroyDescriptorSetLayout, destroyObject<SetLayout>),
    WAVECC_ENTRY(vkGetDescriptorSetLayoutSupport, getLayoutSupport).in("VK_KHR_maintenance3"),
    WAVECC_ENTRY(vkCreatePipelineLayout, createObject<PipelineLayout, VkPipelineLayoutCreateInfo>),
    WAVECC_ENTRY(vkDestroyPipelineLayout, destroyObject<PipelineLayout>),
};

}  // namespace

const DescriptorType& descriptorTypeOf(VkDescriptorType type) {
  const DescriptorType* row = runner::findDescriptorType(type);
  if (!row || type == VK_DESCRIPTOR_TYPE_MUTABLE_EXT) throw Failure{VK_ERROR_FEATURE_NOT_PRESENT};
  return *row;
}

SetLayout::SetLayout(const HostMemory& memory, Device& device, const VkDescriptorSetLayoutCreateInfo& info)
    : Object(memory) {
  HostVector<VkDescriptorSetLayoutBinding> sorted(info.pBindings, info.pBindings + info.bindingCount, host);
  std::ranges::sort(sorted, {}, &VkDescriptorSetLayoutBinding::binding);
  for (const VkDescriptorSetLayoutBinding& given : sorted) {
    if (!given.descriptorCount) continue;
    const wavecc_ycbcr_conversion conversion = conversionOf(device, given);
    const DescriptorType& type =
        conversion.size ? runner::kConvertingDescriptor : descriptorTypeOf(given.descriptorType);
    const Binding binding = {given.binding,
                             &type,
                             given.descriptorCount,
                             uint32_t(type.dynamic ? dynamicCount * type.stride : bytes),
                             type.samplerOffset >= 0 && given.pImmutableSamplers,
                             conversion};
    if (type.dynamic) {
      dynamicCount += binding.count;
    } else {
      bytes +=
          (binding.bytes() + runner::kBindingAlignment - 1) / runner::kBindingAlignment * runner::kBindingAlignment;
    }
    if (bytes > INT32_MAX) throw Failure{VK_ERROR_OUT_OF_DEVICE_MEMORY};
    for (uint32_t i = 0; binding.immutableSamplers && i < binding.count; ++i)
      immutableSamplers.push_back(
          {binding.offset + i * type.stride + type.samplerOffset, descriptorOf(given.pImmutableSamplers[i])});
    bindings.push_back(binding);
  }
  const VkDescriptorSetLayoutBinding* variable = variableBindingOf(info);
  variableCount = variable && variable->descriptorCount;
}

PipelineLayout::PipelineLayout(const HostMemory& memory, Device& /*device*/, const VkPipelineLayoutCreateInfo& info)
    : Object(memory) {
  uint32_t dynamicCount = 0;
  for (uint32_t set = 0; set < info.setLayoutCount; ++set) {
    const SetLayout& layout = *SetLayout::from(info.pSetLayouts[set]);
    firstDynamic.at(set) = dynamicCount;
    for (const Binding& each : layout.bindings)
      bindings.push_back(
          {.size = sizeof(wavecc_binding),
           .set = set,
           .binding = each.number,
           .type = each.type->compilerType,
           .count = each.type->type == VK_DESCRIPTOR_TYPE_INLINE_UNIFORM_BLOCK ? each.count / 4 : each.count,
           .offset = each.offset + (each.type->dynamic ? dynamicCount * each.type->stride : 0)});
    for (const Binding& each : layout.bindings) conversions.push_back(each.conversion);
    dynamicCount += layout.dynamicCount;
  }
  if (dynamicCount > kMostDynamicBuffers) throw Failure{VK_ERROR_OUT_OF_DEVICE_MEMORY};
  for (size_t i = 0; i < bindings.size(); ++i) {
    if (conversions[i].size) bindings[i].conversion = &conversions[i];
    pointers.push_back(&bindings[i]);
  }
}

EntryPoints layoutEntryPoints() { return kEntryPoints; }

}  // namespace wavecc::vulkan
