// Moves values out of a bank until what is live fits in it.
//
// A spilled value changes its bank to slots and is otherwise a register like any other: liveness follows it, the
// allocator gives it a slot, and copies and edges move it. Only machine instructions cannot read a slot, so each gets a
// copy before or after it. A whole group is spilled at once, and for its whole life.
#pragma once

#include "backend/registers/liveness.h"

namespace wavecc::backend {

struct Spills {
  uint32_t dwords = 0;
  Origin first = Origin::Unknown;  // Where the demand was first too high.
};

// Liveness is stale afterwards, unless nothing was spilled.
Spills spill(Function& function, const Liveness& liveness, Bank bank, uint32_t limit);

}  // namespace wavecc::backend
