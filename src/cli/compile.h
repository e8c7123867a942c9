// What `wavecc compile` does alike for shaders and for kernels.
#pragma once

#include "cli/options.h"
#include "formats/table.h"

namespace wavecc::cli {

// A sum of WAVECC_OUTPUT_*.
uint32_t outputsFor(const CompileOptions& wanted);

// Does nothing unless they are wanted.
void printStatistics(const formats::Table& table, const CompileOptions& wanted);

}  // namespace wavecc::cli
