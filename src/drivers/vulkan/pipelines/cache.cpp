#include "drivers/vulkan/pipelines/cache.h"

#include <algorithm>
#include <cstring>

#include "drivers/vulkan/api/tables.h"
#include "drivers/vulkan/device/device.h"
#include "drivers/vulkan/physical/properties.h"

namespace wavecc::vulkan {
namespace {

VkPipelineCacheHeaderVersionOne headerFor(const Device& device) {
  VkPipelineCacheHeaderVersionOne header{sizeof header, VK_PIPELINE_CACHE_HEADER_VERSION_ONE, kVendorId,
                                         device.chip.elfMachine};
  std::memcpy(header.pipelineCacheUUID, wavecc_build_id(), VK_UUID_SIZE);
  return header;
}

VkResult getData(VkDevice /*device*/, PipelineCache& cache, size_t& size, void* data) {
  return cache.save(size, static_cast<std::byte*>(data));
}

void mergeCaches(VkDevice /*device*/, PipelineCache& target, uint32_t count, const VkPipelineCache* sources) {
  for (VkPipelineCache source : std::span(sources, count)) target.merge(*PipelineCache::from(source));
}

const EntryPoint kEntryPoints[] = {
    WAVECC_ENTRY(vkCreatePipelineCache, createObject<PipelineCache, VkPipelineCacheCreateInfo>),
    WAVECC_ENTRY(vkDestroyPipelineCache, destroyObject<PipelineCache>),
    WAVECC_ENTRY(vkGetPipelineCacheData, getData),
    WAVECC_ENTRY(vkMergePipelineCaches, mergeCaches),
};

}  // namespace

PipelineCache::PipelineCache(const HostMemory& memory, Device& device, const VkPipelineCacheCreateInfo& info)
    : Object(memory.child(nullptr, VK_SYSTEM_ALLOCATION_SCOPE_CACHE)), header_(headerFor(device)) {
  std::span rest(static_cast<const std::byte*>(info.pInitialData), info.initialDataSize);
  if (rest.size() < sizeof header_ || std::memcmp(rest.data(), &header_, sizeof header_) != 0) return;
  rest = rest.subspan(sizeof header_);
  for (Label label; rest.size() >= sizeof label; rest = rest.subspan(label.bytes)) {
    std::memcpy(&label, rest.data(), sizeof label);
    rest = rest.subspan(sizeof label);
    if (label.bytes > rest.size()) return;
    insert({label.key, rest.first(label.bytes)});
  }
}

bool PipelineCache::lookUp(wavecc_cache_entry& entry) {
  const Key key = std::to_array(entry.key);
  const std::scoped_lock lock(mutex_);
  const auto found = std::ranges::lower_bound(entries_, key, {}, &Entry::key);
  if (found == entries_.end() || found->key != key) return false;
  entry.data = found->data.data();
  entry.bytes = found->data.size();
  return true;
}

void PipelineCache::store(const wavecc_cache_entry& entry) {
  const std::scoped_lock lock(mutex_);
  insert({std::to_array(entry.key), {static_cast<const std::byte*>(entry.data), entry.bytes}});
}

void PipelineCache::merge(PipelineCache& other) {
  const std::scoped_lock lock(mutex_, other.mutex_);
  for (const Entry& entry : other.entries_) insert(entry);
}

void PipelineCache::insert(const Entry& entry) {
  const auto place = std::ranges::lower_bound(entries_, entry.key, {}, &Entry::key);
  const bool known = place != entries_.end() && place->key == entry.key;
  if (known && std::ranges::equal(place->data, entry.data)) return;
  const std::span<const std::byte> copy = storage_.emplace_back(entry.data.begin(), entry.data.end(), host);
  if (known) {
    place->data = copy;
  } else {
    entries_.insert(place, {entry.key, copy});
  }
}

VkResult PipelineCache::save(size_t& size, std::byte* data) {
  const size_t room = data ? size : SIZE_MAX;
  size = 0;
  const auto write = [&](const void* from, size_t bytes) {
    if (data) std::copy_n(static_cast<const std::byte*>(from), bytes, data + size);
    size += bytes;
  };
  if (room < sizeof header_) return VK_INCOMPLETE;
  write(&header_, sizeof header_);
  const std::scoped_lock lock(mutex_);
  for (const Entry& entry : entries_) {
    const Label label{entry.key, entry.data.size()};
    if (room - size < sizeof label + label.bytes) return VK_INCOMPLETE;
    write(&label, sizeof label);
    write(entry.data.data(), label.bytes);
  }
  return VK_SUCCESS;
}

EntryPoints pipelineCacheEntryPoints() { return kEntryPoints; }

}  // namespace wavecc::vulkan
