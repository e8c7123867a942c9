// Cuts a failing program down to one that a person can read.
#pragma once

#include <functional>

#include "random/program.h"
#include "random/trial.h"

namespace wavecc::random {

// Drops statements and simplifies expressions for as long as the predicate holds. It may be given invalid programs.
Program shrink(Program program, const std::function<bool(const Program&)>& isInteresting);

// Whether the program is valid, and fails in that configuration with a message that begins the same way.
bool failsAlike(const Program& program, const Failure& failure);

}  // namespace wavecc::random
