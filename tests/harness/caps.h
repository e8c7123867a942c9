// Runs work where running away fails a test, rather than the machine.
#pragma once

#include <functional>
#include <optional>

#include "support/diagnostic.h"

namespace wavecc::harness {

// Runs `work` in a process of its own, with 1 MiB of stack, 384 MiB more memory than this one has and 10 s of CPU time.
// A build that is not optimised has longer, and one with a sanitizer has any amount of memory.
// Gives the Error that `work` gives or throws, and throws std::runtime_error if it ends in any other way.
std::optional<Error> underCaps(const std::function<std::optional<Error>()>& work);

}  // namespace wavecc::harness
