// The code of a program's kernels, each under its name, as one text for llvm-mc.
#pragma once

#include "runner/kernels.h"

namespace wavecc::cli {

std::string assemblyOf(const runner::KernelCompilation& compilation);

}  // namespace wavecc::cli
