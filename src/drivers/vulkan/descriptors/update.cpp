// Writes descriptors into sets: one by one, by copying, or from a template.
#include <algorithm>
#include <cstring>

#include "drivers/vulkan/api/structures.h"
#include "drivers/vulkan/api/tables.h"
#include "drivers/vulkan/descriptors/set.h"
#include "drivers/vulkan/device/device.h"
#include "drivers/vulkan/images/descriptors.h"
#include "drivers/vulkan/resources/buffer.h"
#include "target/registers.h"

namespace wavecc::vulkan {
namespace {

constexpr uint32_t kChromaOffset = 48;  // In an element that converts Y'CbCr.
constexpr const char* kTemplates = "VK_KHR_descriptor_update_template";

// Walks over the elements of a set. Past the end of a binding, it goes on with the next.
class Cursor {
 public:
  Cursor(DescriptorSet& set, uint32_t number, uint32_t element)
      : set_(set), binding_(std::ranges::lower_bound(set.bindings, number, {}, &Binding::number)), element_(element) {}

  std::byte* next() {
    for (; element_ >= binding_->count; ++binding_) element_ -= binding_->count;
    std::byte* base =
        binding_->type->dynamic ? reinterpret_cast<std::byte*>(set_.dynamic.data()) : set_.memory.bytes.data();
    return base + binding_->offset + size_t{element_++} * binding_->type->stride;
  }

  // That of the element that next() last gave.
  const Binding& binding() const { return *binding_; }

 private:
  DescriptorSet& set_;
  HostVector<Binding>::const_iterator binding_;
  uint32_t element_;
};

template <size_t kWords>
void put(std::byte* to, const std::array<uint32_t, kWords>& words) {
  std::memcpy(to, words.data(), sizeof words);
}

BufferDescriptor describe(const target::Chip& chip, const VkDescriptorBufferInfo& info) {
  const GpuSpan range = Buffer::from(info.buffer)->range(info.offset, info.range);
  return target::shaderBufferDescriptor(chip, range.address, range.bytes.size());
}

void writeElement(const target::Chip& chip, const Binding& binding, std::byte* to, const std::byte* from) {
  const DescriptorType& type = *binding.type;
  switch (type.type) {
    case VK_DESCRIPTOR_TYPE_INLINE_UNIFORM_BLOCK: *to = *from; break;
    case VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER:
    case VK_DESCRIPTOR_TYPE_STORAGE_BUFFER:
    case VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER_DYNAMIC:
    case VK_DESCRIPTOR_TYPE_STORAGE_BUFFER_DYNAMIC:
      put(to, describe(chip, readAt<VkDescriptorBufferInfo>(from)));
      break;
    case VK_DESCRIPTOR_TYPE_UNIFORM_TEXEL_BUFFER:
    case VK_DESCRIPTOR_TYPE_STORAGE_TEXEL_BUFFER: put(to, descriptorOf(readAt<VkBufferView>(from))); break;
    default: {
      const auto image = readAt<VkDescriptorImageInfo>(from);
      if (type.type != VK_DESCRIPTOR_TYPE_SAMPLER) put(to, descriptorOf(image.imageView, type.type));
      if (binding.conversion.size) put(to + kChromaOffset, chromaDescriptorsOf(image.imageView));
      if (type.samplerOffset >= 0 && !binding.immutableSamplers)
        put(to + type.samplerOffset, descriptorOf(image.sampler));
    }
  }
}

void apply(const Device& device, DescriptorSet& set, const VkDescriptorUpdateTemplateEntry& entry, const void* data) {
  const size_t stride = entry.descriptorType == VK_DESCRIPTOR_TYPE_INLINE_UNIFORM_BLOCK ? 1 : entry.stride;
  Cursor cursor(set, entry.dstBinding, entry.dstArrayElement);
  for (uint32_t i = 0; i < entry.descriptorCount; ++i) {
    std::byte* to = cursor.next();
    writeElement(device.chip, cursor.binding(), to, static_cast<const std::byte*>(data) + entry.offset + i * stride);
  }
}

// The array that a write takes its descriptors from, and its stride.
std::pair<const void*, size_t> sourceOf(const VkWriteDescriptorSet& write) {
  switch (write.descriptorType) {
    case VK_DESCRIPTOR_TYPE_INLINE_UNIFORM_BLOCK:
      return {findInChain<const VkWriteDescriptorSetInlineUniformBlock>(
                  write.pNext, VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET_INLINE_UNIFORM_BLOCK)
                  ->pData,
              1};
    case VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER:
    case VK_DESCRIPTOR_TYPE_STORAGE_BUFFER:
    case VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER_DYNAMIC:
    case VK_DESCRIPTOR_TYPE_STORAGE_BUFFER_DYNAMIC: return {write.pBufferInfo, sizeof(VkDescriptorBufferInfo)};
    case VK_DESCRIPTOR_TYPE_UNIFORM_TEXEL_BUFFER:
    case VK_DESCRIPTOR_TYPE_STORAGE_TEXEL_BUFFER:
      return {static_cast<const void*>(write.pTexelBufferView), sizeof(VkBufferView)};
    default: return {write.pImageInfo, sizeof(VkDescriptorImageInfo)};
  }
}

void copyDescriptors(const VkCopyDescriptorSet& copy) {
  Cursor source(*DescriptorSet::from(copy.srcSet), copy.srcBinding, copy.srcArrayElement);
  Cursor target(*DescriptorSet::from(copy.dstSet), copy.dstBinding, copy.dstArrayElement);
  for (uint32_t i = 0; i < copy.descriptorCount; ++i) {
    std::byte* to = target.next();
    const Binding& binding = target.binding();
    const std::byte* from = source.next();
    const uint32_t bytes = std::min(binding.type->stride, source.binding().type->stride);
    std::memcpy(to, from, binding.immutableSamplers ? binding.type->samplerOffset : bytes);
    if (bytes > kChromaOffset) std::memcpy(to + kChromaOffset, from + kChromaOffset, bytes - kChromaOffset);
  }
}

void updateSets(const Device& device, uint32_t writeCount, const VkWriteDescriptorSet* writes, uint32_t copyCount,
                const VkCopyDescriptorSet* copies) {
  for (const VkWriteDescriptorSet& write : std::span(writes, writeCount)) {
    const auto [data, stride] = sourceOf(write);
    apply(device, *DescriptorSet::from(write.dstSet),
          {write.dstBinding, write.dstArrayElement, write.descriptorCount, write.descriptorType, 0, stride}, data);
  }
  for (const VkCopyDescriptorSet& copy : std::span(copies, copyCount)) copyDescriptors(copy);
}

struct Template : Object<Template, VkDescriptorUpdateTemplate> {
  Template(const HostMemory& memory, Device& /*device*/, const VkDescriptorUpdateTemplateCreateInfo& info)
      : Object(memory),
        entries(info.pDescriptorUpdateEntries, info.pDescriptorUpdateEntries + info.descriptorUpdateEntryCount, host) {}

  const HostVector<VkDescriptorUpdateTemplateEntry> entries;
};

void updateFromTemplate(const Device& device, DescriptorSet& set, const Template& plan, const void* data) {
  for (const VkDescriptorUpdateTemplateEntry& entry : plan.entries) apply(device, set, entry, data);
}

const EntryPoint kEntryPoints[] = {
    WAVECC_ENTRY(vkUpdateDescriptorSets, updateSets),
    WAVECC_ENTRY(vkCreateDescriptorUpdateTemplate, createObject<Template, VkDescriptorUpdateTemplateCreateInfo>)
        .in(kTemplates),
    WAVECC_ENTRY(vkDestroyDescriptorUpdateTemplate, destroyObject<Template>).in(kTemplates),
    WAVECC_ENTRY(vkUpdateDescriptorSetWithTemplate, updateFromTemplate).in(kTemplates),
};

}  // namespace

EntryPoints descriptorUpdateEntryPoints() { return kEntryPoints; }

}  // namespace wavecc::vulkan
