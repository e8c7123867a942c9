// Timestamps, which are the host's nanoseconds, and the growth of an execution's counters.
#include <algorithm>
#include <bit>

#include "drivers/vulkan/api/tables.h"
#include "drivers/vulkan/commands/command_buffer.h"
#include "drivers/vulkan/device/device.h"
#include "drivers/vulkan/queue/queue.h"
#include "drivers/vulkan/resources/buffer.h"

namespace wavecc::vulkan {
namespace {

struct Query {
  Counter available = 0;
  Counters values{};  // Its results come first. While it is active, these are the counters at its start.
};

struct QueryPool : Object<QueryPool, VkQueryPool> {
  QueryPool(const HostMemory& memory, Device& /*device*/, const VkQueryPoolCreateInfo& info)
      : Object(memory), queries(info.queryCount, host), counters(countersOf(info)) {}

  static uint32_t countersOf(const VkQueryPoolCreateInfo& info) {
    switch (info.queryType) {
      case VK_QUERY_TYPE_PIPELINE_STATISTICS: return info.pipelineStatistics << kStatisticCounters;
      case VK_QUERY_TYPE_TRANSFORM_FEEDBACK_STREAM_EXT: return 3 << kStreamCounters;
      default: return 1 << kSampleCounter;  // A timestamp is one number too.
    }
  }

  std::span<Query> range(uint32_t first, uint32_t count) { return std::span(queries).subspan(first, count); }

  HostVector<Query> queries;
  const uint32_t counters;  // A bit for each that is a result, with stream 0.
};

// Gives whether all were available.
bool writeResults(const QueryPool& pool, std::span<const Query> queries, std::byte* to, uint64_t stride,
                  VkQueryResultFlags flags) {
  const size_t width = flags & VK_QUERY_RESULT_64_BIT ? 8 : 4;
  const auto put = [&](uint32_t index, uint64_t value) { std::memcpy(to + index * width, &value, width); };
  const uint32_t valueCount = std::popcount(pool.counters);
  bool all = true;
  for (const Query& query : queries) {
    const bool available = query.available;
    if (available || (flags & VK_QUERY_RESULT_PARTIAL_BIT))
      for (uint32_t i = 0; i < valueCount; ++i) put(i, available ? query.values[i] : 0);
    if (flags & VK_QUERY_RESULT_WITH_AVAILABILITY_BIT) put(valueCount, available);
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

// With multiview, a query takes one place for each view. The first holds the total.
void finish(Execution& execution, QueryPool& pool, uint32_t index, const Counters& results) {
  const uint32_t places = std::max(std::popcount(execution.drawing.rendering.viewMask), 1);
  for (uint32_t i = 0; i < places; ++i) {
    Query& query = pool.queries.at(index + i);
    query.values = i == 0 ? results : Counters();
    execution.device.queue->set(query.available, 1);
  }
}

void recordBeginIndexed(CommandBuffer& commands, QueryPool& pool, uint32_t index, VkQueryControlFlags /*flags*/,
                        uint32_t /*stream*/) {
  commands.record([query = &pool.queries.at(index)](Execution& execution) { query->values = execution.counters; });
}

void recordEndIndexed(CommandBuffer& commands, QueryPool* pool, uint32_t index, uint32_t stream) {
  commands.record([=](Execution& execution) {
    Counters results{};
    for (uint32_t rest = pool->counters << 2 * stream, i = 0; rest; rest &= rest - 1) {
      const uint32_t counter = std::countr_zero(rest);
      results[i++] = execution.counters.at(counter) - pool->queries.at(index).values[counter];
    }
    finish(execution, *pool, index, results);
  });
}

void recordBegin(CommandBuffer& commands, QueryPool& pool, uint32_t index, VkQueryControlFlags flags) {
  recordBeginIndexed(commands, pool, index, flags, 0);
}

void recordEnd(CommandBuffer& commands, QueryPool* pool, uint32_t index) { recordEndIndexed(commands, pool, index, 0); }

template <typename Stage>
void recordTimestamp(CommandBuffer& commands, Stage /*stage*/, QueryPool* pool, uint32_t index) {
  commands.record([=](Execution& execution) {
    const std::chrono::nanoseconds now = std::chrono::steady_clock::now().time_since_epoch();
    finish(execution, *pool, index, {uint64_t(now.count())});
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
    WAVECC_ENTRY(vkCmdBeginQueryIndexedEXT, recordBeginIndexed).in("VK_EXT_transform_feedback"),
    WAVECC_ENTRY(vkCmdEndQueryIndexedEXT, recordEndIndexed).in("VK_EXT_transform_feedback"),
    WAVECC_ENTRY(vkCmdWriteTimestamp, recordTimestamp<VkPipelineStageFlagBits>),
    WAVECC_ENTRY(vkCmdWriteTimestamp2, recordTimestamp<VkPipelineStageFlags2>).in("VK_KHR_synchronization2"),
    WAVECC_ENTRY(vkCmdCopyQueryPoolResults, recordCopy),
};

}  // namespace

EntryPoints queryEntryPoints() { return kEntryPoints; }

}  // namespace wavecc::vulkan
