// The state of a command buffer while the queue runs it.
#pragma once

#include "drivers/gpu.h"
#include "drivers/vulkan/descriptors/layout.h"

namespace wavecc::vulkan {

struct Pipeline;

// What user SGPRs may point to, apart from sets. It lies in the address window.
struct BoundState {
  std::array<uint32_t, kPushConstantBytes / 4> pushConstants;
  std::array<BufferDescriptor, kMostDynamicBuffers> dynamicDescriptors;
  std::array<uint32_t, kMostSets> sets;  // The low halves of their addresses.
};

struct Execution {
  BoundState& bound() const { return *reinterpret_cast<BoundState*>(boundMemory.bytes.data()); }

  Device& device;
  const GpuSpan boundMemory;
  const Pipeline* pipeline = nullptr;
  uint64_t invocations = 0;  // Of compute shaders, so far.
  bool blocked = false;      // A command sets this to be run again once something has changed.
};

}  // namespace wavecc::vulkan
