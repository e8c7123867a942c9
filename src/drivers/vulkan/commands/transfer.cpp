// Copies between buffers, fills and updates. The host does them.
#include "drivers/vulkan/api/tables.h"
#include "drivers/vulkan/commands/command_buffer.h"
#include "drivers/vulkan/resources/buffer.h"

namespace wavecc::vulkan {
namespace {

void recordCopy(CommandBuffer& commands, std::span<const std::byte> from, const GpuSpan& to) {
  commands.record([from, start = to.bytes.data()](Execution&) { std::memmove(start, from.data(), from.size()); });
}

template <typename Region>
void copyBuffer(CommandBuffer& commands, const Buffer& from, const Buffer& to, uint32_t count, const Region* regions) {
  for (const Region& region : std::span(regions, count))
    recordCopy(commands, from.range(region.srcOffset, region.size).bytes, to.range(region.dstOffset));
}

void copyBuffer2(CommandBuffer& commands, const VkCopyBufferInfo2& info) {
  copyBuffer(commands, *Buffer::from(info.srcBuffer), *Buffer::from(info.dstBuffer), info.regionCount, info.pRegions);
}

void updateBuffer(CommandBuffer& commands, const Buffer& buffer, VkDeviceSize offset, VkDeviceSize size,
                  const void* data) {
  recordCopy(commands, commands.keep(std::span(static_cast<const std::byte*>(data), size)), buffer.range(offset));
}

void fillBuffer(CommandBuffer& commands, const Buffer& buffer, VkDeviceSize offset, VkDeviceSize size, uint32_t word) {
  commands.record([bytes = buffer.range(offset, size).bytes, word](Execution&) {
    for (size_t at = 0; at + sizeof word <= bytes.size(); at += sizeof word)
      std::memcpy(&bytes[at], &word, sizeof word);
  });
}

const EntryPoint kEntryPoints[] = {
    WAVECC_ENTRY(vkCmdCopyBuffer, copyBuffer<VkBufferCopy>),
    WAVECC_ENTRY(vkCmdCopyBuffer2, copyBuffer2).in("VK_KHR_copy_commands2"),
    WAVECC_ENTRY(vkCmdUpdateBuffer, updateBuffer),
    WAVECC_ENTRY(vkCmdFillBuffer, fillBuffer),
};

}  // namespace

EntryPoints transferEntryPoints() { return kEntryPoints; }

}  // namespace wavecc::vulkan
