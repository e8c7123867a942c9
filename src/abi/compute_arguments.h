// Chooses the arguments of a compute shader.
#pragma once

#include "abi/arguments.h"
#include "abi/usage.h"
#include "target/chip.h"

namespace wavecc::abi {

// In register order: user SGPRs, system SGPRs, VGPRs.
Arguments chooseComputeArguments(const ir::Shader& shader, const Usage& usage, const target::Chip& chip);

// The user SGPRs that the hardware must be told of, which may be more than the arguments fill.
uint32_t userSgprCount(const Arguments& arguments, uint32_t waveSize, const target::Chip& chip);

}  // namespace wavecc::abi
