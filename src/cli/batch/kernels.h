// Compiles one program of kernels in a batch.
#pragma once

#include "cli/batch/outcome.h"
#include "cli/kernels/kernel_sources.h"
#include "formats/manifest.h"

namespace wavecc::cli {

// `first` is the first input, which has been read already.
Outcome processKernels(const frontend::Input& first, const formats::Pipeline& pipeline, const Options& options,
                       const runner::Compiler& compiler);

}  // namespace wavecc::cli
