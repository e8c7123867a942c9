// The two things that `wavecc run` can launch. Each throws if the launch is wrong or the code has a fault.
#pragma once

#include "cli/options.h"
#include "object/code_object.h"
#include "runner/executable.h"

namespace wavecc::cli {

// What a buffer or an image holds after the run.
struct Contents {
  std::string key;  // As --print names it.
  std::string bytes;
};

// They give the contents only where the back ends are being compared.
std::vector<Contents> runShader(runner::Executable executable, const Options& options);
std::vector<Contents> runKernel(const object::CodeObject& object, const Options& options);

}  // namespace wavecc::cli
