// Chooses the arguments of a compute shader.
#pragma once

#include "abi/arguments.h"
#include "abi/usage.h"
#include "target/chip.h"

namespace wavecc::abi {

// In register order: user SGPRs, system SGPRs, VGPRs.
Arguments chooseComputeArguments(const ir::Shader& shader, const Usage& usage, const target::Chip& chip);

}  // namespace wavecc::abi
