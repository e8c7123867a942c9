// Executables in shader containers, so that one compiled earlier serves wherever a source does.
#pragma once

#include <string>

#include "cli/options.h"
#include "frontend/input.h"
#include "runner/executable.h"
#include "target/chip.h"

namespace wavecc::cli {

std::string saveExecutables(const std::vector<runner::Executable>& executables);

// Reads a container, or compiles sources with their source map. `first` is the first of the options' inputs.
std::vector<runner::Executable> loadExecutables(const frontend::Input& first, const Options& options);

// A container or a code object.
bool isMachineCode(const frontend::Input& input);

// For machine code. Throws an Error if an option would have changed what it does.
void refuseLateOptions(const CompilerOptions& options);

// Throws an Error if the options ask for another target than the one that a binary was made for.
void requireTarget(const TargetOptions& target, const target::Chip& chip, uint32_t waveSize);

}  // namespace wavecc::cli
