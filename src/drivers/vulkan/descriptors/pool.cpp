// A pool owns its sets and counts their bytes. Their memory comes from the device's slabs.
#include <algorithm>
#include <cstring>

#include "drivers/vulkan/api/structures.h"
#include "drivers/vulkan/api/tables.h"
#include "drivers/vulkan/descriptors/set.h"
#include "drivers/vulkan/device/device.h"

namespace wavecc::vulkan {
namespace {

class DescriptorPool : public Object<DescriptorPool, VkDescriptorPool> {
 public:
  DescriptorPool(const HostMemory& memory, Device& device, const VkDescriptorPoolCreateInfo& info)
      : Object(memory), device_(device), mostSets_(info.maxSets) {
    for (const VkDescriptorPoolSize& size : std::span(info.pPoolSizes, info.poolSizeCount))
      freeBytes_ += uint64_t{size.descriptorCount} * descriptorTypeOf(size.type).stride;
  }

  VkDescriptorSet allocate(const SetLayout& layout, uint32_t variableCount) {
    uint64_t size = layout.bytes;
    uint64_t cost = 0;
    for (const Binding& binding : layout.bindings) cost += binding.bytes();
    if (layout.variableCount) {
      const Binding& last = layout.bindings.back();
      const uint64_t kept = uint64_t{variableCount} * last.type->stride;
      size = last.offset + kept;
      cost -= last.bytes() - kept;
    }
    if (sets_.size() == mostSets_ || cost > freeBytes_) throw Failure{VK_ERROR_OUT_OF_POOL_MEMORY};
    DescriptorSet& set = *sets_.emplace_back(create<DescriptorSet>(host, device_, layout, size));
    set.poolIndex = sets_.size() - 1;
    set.poolBytes = cost;
    freeBytes_ -= cost;
    return set.handle();
  }

  void free(const DescriptorSet& set) {
    freeBytes_ += set.poolBytes;
    sets_.back()->poolIndex = set.poolIndex;
    std::swap(sets_[set.poolIndex], sets_.back());
    sets_.pop_back();
  }

  void reset() {
    while (!sets_.empty()) free(*sets_.back());
  }

 private:
  Device& device_;
  uint32_t mostSets_;
  uint64_t freeBytes_ = 0;
  HostVector<Owned<DescriptorSet>> sets_{host};
};

void freeSets(VkDevice /*device*/, DescriptorPool& pool, uint32_t count, const VkDescriptorSet* sets) {
  for (VkDescriptorSet set : std::span(sets, count))
    if (set) pool.free(*DescriptorSet::from(set));
}

void allocateSets(VkDevice device, const VkDescriptorSetAllocateInfo& info, VkDescriptorSet* sets) {
  DescriptorPool& pool = *DescriptorPool::from(info.descriptorPool);
  const auto* variable = findInChain<const VkDescriptorSetVariableDescriptorCountAllocateInfo>(
      info.pNext, VK_STRUCTURE_TYPE_DESCRIPTOR_SET_VARIABLE_DESCRIPTOR_COUNT_ALLOCATE_INFO);
  uint32_t made = 0;
  try {
    for (; made < info.descriptorSetCount; ++made)
      sets[made] = pool.allocate(*SetLayout::from(info.pSetLayouts[made]),
                                 variable && variable->descriptorSetCount ? variable->pDescriptorCounts[made] : 0);
  } catch (...) {
    freeSets(device, pool, made, sets);
    std::fill_n(sets, info.descriptorSetCount, VK_NULL_HANDLE);
    throw;
  }
}

void resetPool(VkDevice /*device*/, DescriptorPool& pool, VkDescriptorPoolResetFlags /*flags*/) { pool.reset(); }

const EntryPoint kEntryPoints[] = {
    WAVECC_ENTRY(vkCreateDescriptorPool, createObject<DescriptorPool, VkDescriptorPoolCreateInfo>),
    WAVECC_ENTRY(vkDestroyDescriptorPool, destroyObject<DescriptorPool>),
    WAVECC_ENTRY(vkResetDescriptorPool, resetPool),
    WAVECC_ENTRY(vkAllocateDescriptorSets, allocateSets),
    WAVECC_ENTRY(vkFreeDescriptorSets, freeSets),
};

}  // namespace

// Code may load any descriptor of the layout before it knows that it needs it, so the block must reach that far.
DescriptorSet::DescriptorSet(const HostMemory& hostMemory, Device& device, const SetLayout& layout, uint64_t size)
    : Object(hostMemory),
      bindings(layout.bindings, host),
      memory(*device.descriptors, size, layout.bytes),
      dynamic(layout.dynamicCount, host) {
  for (const SetLayout::Sampler& sampler : layout.immutableSamplers)
    if (sampler.offset < size) std::memcpy(&memory.bytes[sampler.offset], &sampler.words, sizeof sampler.words);
}

EntryPoints descriptorPoolEntryPoints() { return kEntryPoints; }

}  // namespace wavecc::vulkan
