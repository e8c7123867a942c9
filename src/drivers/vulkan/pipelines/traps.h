// With Debug::Traps, a wave that violates memory enters the compiler's trap handler, and the driver learns of the
// fault as it would on a GPU: only from what the handler saved.
#pragma once

#include "drivers/vulkan/pipelines/pipeline.h"
#include "emulator/dispatch.h"

namespace wavecc::vulkan {

struct Traps {
  Traps(const HostMemory& memory, Device& device);

  const HostMemory host;
  const Shader handler;
  const GpuAllocation record;
};

emulator::Settings emulatorSettings(const Device& device);

// If a wave has trapped, reports its shader and instruction, and throws.
void checkForTrap(Device& device, const Pipeline& pipeline);

}  // namespace wavecc::vulkan
