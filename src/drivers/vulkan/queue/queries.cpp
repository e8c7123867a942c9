// Timestamps, which are the host's nanoseconds, and counts of compute invocations.
#include <bit>

#include "drivers/vulkan/api/tables.h"
#include "drivers/vulkan/commands/command_buffer.h"
#include "drivers/vulkan/device/device.h"
#include "drivers/vulkan/queue/queue.h"
#include "drivers/vulkan/resources/buffer.h"

namespace wavecc::vulkan {
namespace {

constexpr VkQueryPipelineStatisticFlags kInvocations = VK_QUERY_PIPELINE_STATISTIC_COMPUTE_SHADER_INVOCATIONS_BIT;

struct Query {
  Counter available = 0;
  uint64_t value = 0;
};

struct QueryPool : Object<QueryPool, VkQueryPool> {
  QueryPool(const HostMemory& memory, Device& /*device*/, const VkQueryPoolCreateInfo& info)
      : Object(memory), queries(info.queryCount, host) {
    if (info.queryType != VK_QUERY_TYPE_PIPELINE_STATISTICS) return;
    valueCount = std::popcount(info.pipelineStatistics);
    valueIndex = info.pipelineStatistics & kInvocations ? std::popcount(info.pipelineStatistics & (kInvocations - 1))
                                                        : valueCount;
  }

  std::span<Query> range(uint32_t first, uint32_t count) { return std::span(queries).subspan(first, count); }

  HostVector<Query> queries;
  // A result is several numbers, and all but this one are statistics of graphics, which stay zero.
  uint32_t valueIndex = 0;
  uint32_t valueCount = 1;
};

// Gives whether all were available.
bool writeResults(const QueryPool& pool, std::span<const Query> queries, std::byte* to, uint64_t stride,
                  VkQueryResultFlags flags) {
  const size_t width = flags & VK_QUERY_RESULT_64_BIT ? 8 : 4;
  const auto put = [&](uint32_t index, uint64_t value) { std::memcpy(to + index * width, &value, width); };
  bool all = true;
  for (const Query& query : queries) {
    const bool available = query.available;
    if (available || (flags & VK_QUERY_RESULT_PARTIAL_BIT))
      for (uint32_t i = 0; i < pool.valueCount; ++i) put(i, available && i == pool.valueIndex ? query.value : 0);
    if (flags & VK_QUERY_RESULT_WITH_AVAILABILITY_BIT) put(pool.valueCount, available);
    all &= available;
    to += stride;
  }
  return all;
}

VkResult getResults(Device& device, QueryPool& pool, uint32_t first, uint32_t count, size_t /*size*/, void* data,
                    VkDeviceSize stride, VkQueryResultFlags flags) {
  if (flags & VK_QUERY_RESULT_WAIT_BIT)
    for (const Query& query : pool.range(first, count))
      device.queue->waitUntil(UINT64_MAX, [&] { return query.available != 0; });
  if (device.queue->lost()) return VK_ERROR_DEVICE_LOST;
  return writeResults(pool, pool.range(first, count), static_cast<std::byte*>(data), stride, flags) ? VK_SUCCESS
                                                                                                    : VK_NOT_READY;
}

void resetQueries(VkDevice /*device*/, QueryPool& pool, uint32_t first, uint32_t count) {
  for (Query& query : pool.range(first, count)) query.available = 0;
}

void recordReset(CommandBuffer& commands, QueryPool* pool, uint32_t first, uint32_t count) {
  commands.record([=](Execution&) { resetQueries(VK_NULL_HANDLE, *pool, first, count); });
}

void finish(Execution& execution, Query& query, uint64_t value) {
  query.value = value;
  execution.device.queue->set(query.available, 1);
}

void recordBegin(CommandBuffer& commands, QueryPool& pool, uint32_t index, VkQueryControlFlags /*flags*/) {
  commands.record([query = &pool.queries.at(index)](Execution& execution) { query->value = execution.invocations; });
}

void recordEnd(CommandBuffer& commands, QueryPool& pool, uint32_t index) {
  commands.record([query = &pool.queries.at(index)](Execution& execution) {
    finish(execution, *query, execution.invocations - query->value);
  });
}

template <typename Stage>
void recordTimestamp(CommandBuffer& commands, Stage /*stage*/, QueryPool& pool, uint32_t index) {
  commands.record([query = &pool.queries.at(index)](Execution& execution) {
    finish(execution, *query, std::chrono::nanoseconds(std::chrono::steady_clock::now().time_since_epoch()).count());
  });
}

void recordCopy(CommandBuffer& commands, QueryPool* pool, uint32_t first, uint32_t count, const Buffer& buffer,
                VkDeviceSize offset, VkDeviceSize stride, VkQueryResultFlags flags) {
  commands.record([=, to = buffer.range(offset).bytes.data()](Execution&) {
    writeResults(*pool, pool->range(first, count), to, stride, flags);
  });
}

const EntryPoint kEntryPoints[] = {
    WAVECC_ENTRY(vkCreateQueryPool, createObject<QueryPool, VkQueryPoolCreateInfo>),
    WAVECC_ENTRY(vkDestroyQueryPool, destroyObject<QueryPool>),
    WAVECC_ENTRY(vkGetQueryPoolResults, getResults),
    WAVECC_ENTRY(vkResetQueryPool, resetQueries).in("VK_EXT_host_query_reset"),
    WAVECC_ENTRY(vkCmdResetQueryPool, recordReset),
    WAVECC_ENTRY(vkCmdBeginQuery, recordBegin),
    WAVECC_ENTRY(vkCmdEndQuery, recordEnd),
    WAVECC_ENTRY(vkCmdWriteTimestamp, recordTimestamp<VkPipelineStageFlagBits>),
    WAVECC_ENTRY(vkCmdWriteTimestamp2, recordTimestamp<VkPipelineStageFlags2>).in("VK_KHR_synchronization2"),
    WAVECC_ENTRY(vkCmdCopyQueryPoolResults, recordCopy),
};

}  // namespace

EntryPoints queryEntryPoints() { return kEntryPoints; }

}  // namespace wavecc::vulkan
