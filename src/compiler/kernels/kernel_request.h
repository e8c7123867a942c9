// What the caller of wavecc_compile_kernels asked for, checked.
#pragma once

#include "backend/backend.h"
#include "spirv/kernel_program.h"
#include "wavecc/kernels.h"

namespace wavecc::compiler {

struct KernelRequest {
  const target::Chip* chip;
  std::span<const std::span<const uint32_t>> modules;
  spirv::KernelOptions reading;
  uint32_t waveSize;
  backend::Options backend;
  uint32_t outputs;         // WAVECC_OUTPUT_*.
  const char* mathsFolder;  // Either of these two may be null.
  const char* onlyKernel;
};

KernelRequest adoptKernelRequest(const wavecc_program& program, Arena& arena);

}  // namespace wavecc::compiler
