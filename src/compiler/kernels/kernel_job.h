// One kernel on its way from a program to machine code.
#pragma once

#include "abi/kernel/lower_kernel.h"
#include "compiler/job.h"
#include "compiler/kernels/kernel_request.h"

namespace wavecc::compiler {

struct CompiledKernel {
  Compiled compiled;
  abi::KernelInterface interface;
};

// An error or a warning names the kernel. The caller owns `shader`, as it does for a stage.
CompiledKernel compileKernel(const KernelRequest& request, spirv::KernelProgram& program, uint32_t index,
                             ir::Shader& shader, Observer& observer);

}  // namespace wavecc::compiler
