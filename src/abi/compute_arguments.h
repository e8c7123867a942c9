// Chooses the arguments of a compute shader or a kernel.
#pragma once

#include "abi/arguments.h"
#include "abi/usage.h"
#include "target/chip.h"

namespace wavecc::abi {

// In register order: user SGPRs, system SGPRs, VGPRs.
Arguments chooseComputeArguments(const ir::Shader& shader, const Usage& usage, const target::Chip& chip);

// The same as AMDHSA orders them. There, ScratchBase is a whole descriptor, which starts with the 48-bit address.
Arguments chooseKernelArguments(const ir::Shader& shader, const Usage& usage, const target::Chip& chip,
                                bool hasArgumentBlock);

// The user SGPRs that the hardware must be told of, which may be more than the arguments fill.
uint32_t userSgprCount(const Arguments& arguments, uint32_t waveSize, const target::Chip& chip);

}  // namespace wavecc::abi
