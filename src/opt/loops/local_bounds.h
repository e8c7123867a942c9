// Bounds a loop by a local array that it walks through: an access outside the array is undefined, so the loop must have
// ended by then. This is how `for (i = 0; i < count; ++i) sums[i] += ...` unrolls, and leaves `sums` in registers.
#pragma once

#include "opt/loops/trip_count.h"

namespace wavecc::opt {

// Tells the trips of the loops inside another.
class InnerLoops {
 public:
  virtual ~InnerLoops() = default;
  virtual const std::optional<TripCount>& fixedCount(ir::ScopeId loop) const = 0;
};

std::optional<TripCount> boundByLocals(const ir::Function& function, const ir::Scope& loop, const InnerLoops& inner);

}  // namespace wavecc::opt
