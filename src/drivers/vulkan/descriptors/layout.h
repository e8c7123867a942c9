// Where descriptors lie. A set's bindings are packed in order of number, so one of variable count comes last.
#pragma once

#include <array>
#include <span>

#include "drivers/vulkan/api/object.h"
#include "drivers/vulkan/physical/limits.h"
#include "runner/vulkan_state.h"
#include "wavecc/wavecc.h"

namespace wavecc::vulkan {

struct Device;

using BufferDescriptor = std::array<uint32_t, 4>;

using runner::DescriptorType;

const DescriptorType& descriptorTypeOf(VkDescriptorType type);

struct Binding {
  uint64_t bytes() const { return uint64_t{count} * type->stride; }

  uint32_t number;
  const DescriptorType* type;
  uint32_t count;  // Never zero in a layout.
  uint32_t offset;
  bool immutableSamplers;
  wavecc_ycbcr_conversion conversion;  // Of size zero for none.
};

// It may end before the objects that are made from it, so those take copies.
struct SetLayout : Object<SetLayout, VkDescriptorSetLayout> {
  struct Sampler {
    uint32_t offset;
    std::array<uint32_t, 4> words;
  };

  SetLayout(const HostMemory& memory, Device& device, const VkDescriptorSetLayoutCreateInfo& info);

  HostVector<Binding> bindings{host};  // In order of number.
  HostVector<Sampler> immutableSamplers{host};
  uint64_t bytes = 0;
  uint32_t dynamicCount = 0;
  bool variableCount = false;  // Of the last binding.
};

struct PipelineLayout : Object<PipelineLayout, VkPipelineLayout> {
  PipelineLayout(const HostMemory& memory, Device& device, const VkPipelineLayoutCreateInfo& info);

  HostVector<wavecc_binding> bindings{host};
  HostVector<wavecc_ycbcr_conversion> conversions{host};  // One for each of those.
  HostVector<const wavecc_binding*> pointers{host};       // To each of those.
  std::array<uint32_t, kMostSets> firstDynamic{};         // Of each set, among the dynamic descriptors of all.
};

}  // namespace wavecc::vulkan
