// What `wavecc compile` does with kernels.
#pragma once

#include "cli/kernels/kernel_sources.h"

namespace wavecc::cli {

// `first` is the first input, which has been read already.
Status compileKernelsCommand(const frontend::Input& first, const Options& options);

std::string assemblyOf(const runner::KernelCompilation& compilation);

}  // namespace wavecc::cli
