// The values of the registers that launch a compute shader, and the limits on what they can ask for.
#pragma once

#include "abi/arguments.h"
#include "ir/shader.h"
#include "target/chip.h"

namespace wavecc::abi {

// What a back end's code needs.
struct Demand {
  uint32_t sgprs;  // Apart from VCC and the flat scratch base.
  uint32_t vgprs;
  uint32_t sharedVgprs;   // Numbered from the allocated VGPRs on.
  uint32_t scratchBytes;  // Per lane.
  uint32_t executableBytes;
  bool traps = false;
};

struct ProgramRegisters {
  uint32_t rsrc1;
  uint32_t rsrc2;
  uint32_t rsrc3;
  // As allocated.
  uint32_t vgprs;
  uint32_t sharedVgprs;
  uint32_t ldsBytes;
  uint32_t scratchBytesPerWave;
  uint32_t allocatedSgprs;  // Zero where every wave has them all.
};

// Fails unless the chip can launch a workgroup of the shader.
void checkLaunchable(const ir::Shader& shader, const target::Chip& chip);

// For any stage: the resources, and RSRC1 as a compute shader has it.
ProgramRegisters allocateResources(const ir::Shader& shader, const Demand& demand, const target::Chip& chip);

ProgramRegisters computeProgramRegisters(const ir::Shader& shader, const Arguments& arguments, const Demand& demand,
                                         const target::Chip& chip);

}  // namespace wavecc::abi
