// Makes all that feeds an Invariant output exact, before any of it is read, so that every shader computes it alike.
#pragma once

#include "spirv/module/module.h"

namespace wavecc::spirv {

// Marks those results NoContraction, and perhaps some others. Gives whether any output is invariant.
bool markInvariants(Module& module, Arena& arena);

}  // namespace wavecc::spirv
