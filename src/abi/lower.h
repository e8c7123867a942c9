// Replaces what a shader asks of its stage and its driver by arguments and plain loads.
#pragma once

#include "abi/arguments.h"
#include "abi/layout.h"
#include "ir/builder.h"
#include "target/chip.h"

namespace wavecc::abi {

// Vulkan's limit on a dispatch in y and z, which bounds those workgroup ids.
constexpr uint32_t kMostWorkgroupsYz = 65535;

// The agreement between a shader and the driver that launches it.
struct Interface {
  Layout layout;
  uint32_t addressHigh;  // Completes every 32-bit pointer.
  Arguments arguments;
};

// Chooses the interface's arguments, and marks the bindings in use. It leaves no SystemValue, no descriptor or
// query of one, and no access to push constants or constant data. Each access whose descriptor may differ between lanes
// ends in a loop that serves one descriptor at a time.
ir::Function lower(const ir::Function& function, const target::Chip& chip, Interface& interface, ir::Effort effort);

// The same for a graphics stage, whose own arguments and system values are done with. The arguments that this adds
// have no registers yet.
ir::Function lowerResources(const ir::Function& function, const target::Chip& chip, Interface& interface,
                            ir::Effort effort, int freeUserSgprs);

}  // namespace wavecc::abi
