#include "drivers/vulkan/commands/command_buffer.h"

#include <algorithm>

namespace wavecc::vulkan {

void CommandBuffer::append(const CommandBuffer& other) {
  commands_.insert(commands_.end(), other.commands_.begin(), other.commands_.end());
}

void CommandBuffer::reset() {
  for (void* block : blocks_) host.release(block);
  blocks_.clear();
  commands_.clear();
  room_ = {};
  status = VK_SUCCESS;
}

const void* CommandBuffer::keepBytes(const void* bytes, size_t size) {
  constexpr size_t kBlockBytes = 4096;
  constexpr size_t kAlignment = alignof(std::max_align_t);
  if (size == 0) return nullptr;
  const size_t taken = (size + kAlignment - 1) / kAlignment * kAlignment;
  if (taken > room_.size()) {
    const size_t blockBytes = std::max(taken, kBlockBytes);
    void*& block = blocks_.emplace_back();
    block = host.allocate(blockBytes);
    room_ = {static_cast<std::byte*>(block), blockBytes};
  }
  void* place = std::memcpy(room_.data(), bytes, size);
  room_ = room_.subspan(taken);
  return place;
}

}  // namespace wavecc::vulkan
