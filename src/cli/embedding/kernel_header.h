// A C header that holds a code object and describes its kernels, for a driver or an engine to build in.
#pragma once

#include "runner/kernels.h"

namespace wavecc::cli {

std::string makeKernelHeader(const runner::KernelCompilation& compilation, const std::string& path);

}  // namespace wavecc::cli
