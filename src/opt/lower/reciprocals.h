// Finds the divisions whose reciprocal should be made ahead of them: before a loop, or before branches that share it.
#pragma once

#include "ir/function.h"

namespace wavecc::opt {

struct EarlyReciprocal {
  ir::Value place;  // The first marker of a scope round the division, where the divisor is already known.
  ir::Value division;
};

// In order of place.
Vector<EarlyReciprocal> findEarlyReciprocals(const ir::Function& function);

}  // namespace wavecc::opt
