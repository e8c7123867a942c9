// The expected values: what the host's C compiler makes of the programs.
#pragma once

#include <memory>
#include <span>

#include "harness/job.h"
#include "random/program.h"

namespace wavecc::random {

// C text, compiled and loaded. Throws with the compiler's messages.
std::shared_ptr<void> loadOnHost(const std::string& source);

// The output buffer that each program leaves. They share one run of the compiler.
std::vector<harness::Bytes> runOnHost(std::span<const Program> programs);

}  // namespace wavecc::random
