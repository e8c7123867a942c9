// Vertex prologs and fragment epilogs. Each is compiled when a draw first needs it, and kept as long as the device.
#pragma once

#include <map>
#include <string>

#include "drivers/vulkan/pipelines/pipeline.h"

namespace wavecc::vulkan {

// Only the thread that runs the queue may use it.
class Parts {
 public:
  Parts(const HostMemory& memory, Device& device) : host(memory), device_(device) {}

  // Null if the shader wants none.
  const Shader* find(const Shader& shader, const Pipeline& pipeline, const GraphicsState& state);
  // The part whose code is at that address, or null.
  const Shader* holding(uint64_t address) const;

  const HostMemory host;

 private:
  Device& device_;
  std::map<std::pair<std::string, std::string>, Owned<Shader>> known_;  // By the shader's key, and the state.
};

}  // namespace wavecc::vulkan
