// The state of a command buffer while the queue runs it.
#pragma once

#include "drivers/gpu.h"
#include "drivers/vulkan/descriptors/layout.h"
#include "drivers/vulkan/graphics/drawing.h"
#include "wavecc/graphics.h"

namespace wavecc::vulkan {

// Of one bind point.
struct BoundState {
  std::array<uint32_t, kPushConstantBytes / 4> pushConstants;
  std::array<BufferDescriptor, kMostDynamicBuffers> dynamicDescriptors;
  std::array<uint32_t, kMostSets> sets;  // The low halves of their addresses.
};

// What user SGPRs may point to, apart from sets. It lies in the address window.
struct ShaderTables {
  std::array<BoundState, 2> bound;  // By VkPipelineBindPoint.
  std::array<BufferDescriptor, kVertexBindings> vertexBuffers;
  std::array<BufferDescriptor, kFeedbackBuffers> feedbackBuffers;
  std::array<uint32_t, WAVECC_FEEDBACK_COUNTER_BYTES / 4> feedbackCounters;  // Or the global data share.
};

// Running totals, of which a query takes the difference.
constexpr uint32_t kStatisticCounters = 0;  // In the order of Vulkan's pipeline statistics.
constexpr uint32_t kComputeCounter = 10;
constexpr uint32_t kSampleCounter = 11;
constexpr uint32_t kStreamCounters = 12;  // For each stream, the primitives written and those needed.
using Counters = std::array<uint64_t, kStreamCounters + 2 * kStreams>;

struct Execution {
  ShaderTables& tables() const { return *reinterpret_cast<ShaderTables*>(tableMemory.bytes.data()); }
  BoundState& bound(VkPipelineBindPoint point) const { return tables().bound.at(point); }
  // The value of an argument that leads to descriptors or push constants.
  uint64_t resourceArgument(VkPipelineBindPoint point, const wavecc_argument& argument) const;

  Device& device;
  const GpuSpan tableMemory;
  const Pipeline* computePipeline = nullptr;
  Drawing drawing{};
  Counters counters{};
  bool blocked = false;  // A command sets this to be run again once something has changed.
};

}  // namespace wavecc::vulkan
