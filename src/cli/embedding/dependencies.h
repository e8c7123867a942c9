// --depfile: tells Make or Ninja which files a compile has read.
#pragma once

#include "cli/options.h"

namespace wavecc::cli {

// Runs `compile` with a list for the included files, and writes the dependency file if it succeeds.
Status compileWithDependencies(const Options& options, Status (*compile)(const Options&));

}  // namespace wavecc::cli
