// Moves loads earlier so that their latency overlaps other work.
//
// A load takes along the few instructions that compute its address. It stops at the last load of its kind, so loads
// gather into clauses in their own order; at an access that may alias it; at the end of a window; and before register
// demand would pass the budget, so this pass never costs a wave.
#pragma once

#include "backend/registers/liveness.h"

namespace wavecc::backend {

// Liveness needs a refresh afterwards.
void hoistLoads(Function& function, const Liveness& liveness, const IdVector<Register, uint32_t>& useCounts,
                Demand budget);

}  // namespace wavecc::backend
