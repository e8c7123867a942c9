// A limit on an analysis's work. Code that anyone made may have paths that would take hours to follow.
#pragma once

#include <cstdint>

#include "support/diagnostic.h"

namespace wavecc::analysis {

// A step is about the work of looking at one instruction.
class Budget {
 public:
  explicit constexpr Budget(int64_t steps) : steps_(steps) {}

  bool isSpent() const { return steps_ <= 0; }

  // Says whether any steps are left.
  bool spend(uint64_t steps) {
    steps_ -= int64_t(steps);
    return !isSpent();
  }

  // For an analysis whose result is no use unless it is whole.
  void spendOrFail(uint64_t steps) {
    if (!spend(steps)) failUnsupported(Origin::Unknown, "the code has too many paths to follow");
  }

 private:
  int64_t steps_;
};

}  // namespace wavecc::analysis
