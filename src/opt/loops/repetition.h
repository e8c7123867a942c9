// Decides which of the loops that stay get several copies of their body in each iteration.
//
// Stepping a 64-bit pointer or counter takes two instructions. Copies share one step, and reach their data through the
// immediates of their accesses. Each copy keeps the exits that it may take, so no second loop does the remainder.
#pragma once

#include <optional>

#include "ir/function.h"

namespace wavecc::opt {

struct Repetition {
  uint32_t copies = 1;
  ir::Value exit;            // If set, an exit that lanes take in one known iteration,
  uint32_t exitingCopy = 0;  // and the copy that runs it.
};

// Gives one copy for a loop that gains nothing from more.
Repetition chooseRepetition(const ir::Function& function, const ir::Scope& loop);

}  // namespace wavecc::opt
