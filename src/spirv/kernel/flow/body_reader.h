// Reads one inlined copy of a function, in the structure that flow_graph.h gives it. Merge instructions are ignored.
//
//   a node with joins J1, J2     Block Block  node  End J1 End J2
//   a loop with exits E1, E2     Block Loop Block  header  End End E1 End E2
//
// A branch to a join or an exit leaves the scope that ends before it, and a branch back leaves the loop's inner Block.
// A branch to whatever comes next anyway falls through. The builder drops a Block that nothing leaves, so a diamond
// ends as a plain If and Else.
#pragma once

#include "spirv/kernel/kernel_reader.h"

namespace wavecc::spirv {

// The parameters are bound. Gives the scalars of the result.
std::span<const Value> readBody(KernelScope& scope, const FunctionPlan& plan);

}  // namespace wavecc::spirv
