// A C header that holds a code object and describes its kernels, for a driver or an engine to build in.
#pragma once

#include "runner/kernels.h"

namespace wavecc::cli {

// Every name in it starts with the stem of `path`, so that one program can include several.
std::string makeCHeader(const runner::KernelCompilation& compilation, const std::string& path);

}  // namespace wavecc::cli
