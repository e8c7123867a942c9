// What `wavecc compile` and `wavecc batch` do with kernels. `first` is the first input, which has been read already.
#pragma once

#include "cli/batch/outcome.h"
#include "cli/kernels/kernel_sources.h"
#include "formats/manifest.h"

namespace wavecc::cli {

Status compileKernelsCommand(const frontend::Input& first, const Options& options);

Outcome processKernels(const frontend::Input& first, const formats::Pipeline& pipeline, const Options& options,
                       const runner::Compiler& compiler);

}  // namespace wavecc::cli
