// The two things that `wavecc run` can launch. Each throws if the launch is wrong or the code has a fault.
#pragma once

#include "cli/options.h"
#include "object/code_object.h"
#include "runner/executable.h"

namespace wavecc::cli {

void runShader(runner::Executable executable, const Options& options);
void runKernel(const object::CodeObject& object, const Options& options);

}  // namespace wavecc::cli
