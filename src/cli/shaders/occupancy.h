// --occupancy: compiles again with fewer registers, until each hardware shader gets the waves that were asked for.
#pragma once

#include "runner/kernels.h"
#include "target/occupancy.h"

namespace wavecc::cli {

// What decides the occupancy of a wave that is launched with these register values.
target::WaveResources resourcesOf(const target::Chip& chip, uint32_t waveSize, uint32_t workgroupLanes,
                                  const wavecc_registers& registers, bool isGraphics = false);
target::WaveResources resourcesOf(const runner::Executable& executable);

// Zero waves ask for nothing. These leave in `request` the limits that gave the result.
// They throw an Error that names the obstacle if no limit on registers is enough.
runner::Compilation compileForOccupancy(const runner::Compiler& compiler, runner::Request& request, uint32_t waves);
runner::KernelCompilation compileForOccupancy(const runner::Compiler& compiler, runner::KernelRequest& request,
                                              uint32_t waves);

}  // namespace wavecc::cli
