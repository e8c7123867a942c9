// Executables in shader containers, so that one compiled earlier serves wherever a source does.
#pragma once

#include <string>

#include "cli/options.h"
#include "frontend/input.h"
#include "runner/executable.h"
#include "target/chip.h"

namespace wavecc::cli {

std::string saveExecutable(const runner::Executable& executable);

// Reads a container, or compiles a source with its source map.
runner::Executable loadExecutable(const frontend::Input& input, const Options& options);

// Throws an Error if the options ask for another target than the one that a binary was made for.
void requireTarget(const TargetOptions& target, const target::Chip& chip, uint32_t waveSize);

}  // namespace wavecc::cli
