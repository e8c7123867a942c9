// A pipeline cache holds the compiler's own cache entries. They check themselves, so damaged data only costs a compile.
#pragma once

#include <array>
#include <mutex>
#include <span>

#include "drivers/vulkan/api/object.h"
#include "wavecc/wavecc.h"

namespace wavecc::vulkan {

struct Device;

class PipelineCache : public Object<PipelineCache, VkPipelineCache> {
 public:
  PipelineCache(const HostMemory& memory, Device& device, const VkPipelineCacheCreateInfo& info);

  // Gives whether it has set the entry's data, which lasts as long as the cache.
  bool lookUp(wavecc_cache_entry& entry);
  void store(const wavecc_cache_entry& entry);
  void merge(PipelineCache& other);
  // As vkGetPipelineCacheData.
  VkResult save(size_t& size, std::byte* data);

 private:
  using Key = std::array<uint8_t, WAVECC_KEY_BYTES>;

  // What comes before each entry's data in the saved form.
  struct Label {
    Key key;
    uint64_t bytes;
  };

  struct Entry {
    Key key;
    std::span<const std::byte> data;
  };

  void insert(const Entry& entry);

  const VkPipelineCacheHeaderVersionOne header_;
  std::mutex mutex_;
  HostVector<Entry> entries_{host};  // By key.
  // It keeps the data of replaced entries too, which another thread's compile may still be reading.
  HostVector<HostVector<std::byte>> storage_ = HostVector<HostVector<std::byte>>(host);
};

}  // namespace wavecc::vulkan
