// What a kernel declares: its workgroup size, its hints and its parameters.
#pragma once

#include "spirv/kernel/kernel_reader.h"

namespace wavecc::spirv {

// Fills in the shader and its ir::Kernel, and gives the arguments to call the kernel's function with.
std::span<const Argument> readKernelInterface(KernelScope& scope, const KernelEntryPoint& entry);

bool hasAttribute(const Module& module, const Instruction& parameter, spv::FunctionParameterAttribute attribute);

}  // namespace wavecc::spirv
