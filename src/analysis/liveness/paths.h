// The ways through finished code that a wave can take, and those that one of its lanes can.
//
// A lane that leaves EXEC skips all that the wave runs until it is back. So it passes through one arm of a divergent
// `if`, while its wave passes through both, or branches over both. To find where it comes back, the analysis follows
// that lane's bit of every mask through the scalar logic. It assumes no compiler's patterns, and where it cannot tell
// the bit, it takes both ways.
#pragma once

#include "analysis/budget.h"
#include "analysis/program.h"

namespace wavecc::analysis {

// Instructions that run together. Stretches lie in address order, and cover the blocks that a wave can reach.
struct Stretch {
  uint32_t first;
  uint32_t end;
  std::vector<uint32_t> successors;
  bool partsLanes = false;  // Its last instruction may keep some active lanes and drop others.
};

// A stretch for each block.
std::vector<Stretch> wavePaths(const Program& program);

// A stretch also ends where EXEC is written. Throws an Error if the budget runs out.
std::vector<Stretch> lanePaths(const Program& program, Budget budget = Budget(1 << 26));

// Whether the block ends in a branch that asks if any lane is left. Lanes that disagree make the wave run both ways.
bool branchesOnLanes(const Program& program, const Block& block);

}  // namespace wavecc::analysis
