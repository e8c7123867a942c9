// How often a wave runs each block of finished code, as far as the code shows.
//
// A loop is the stretch of blocks from the target of a backward branch to that branch. Where its scalar counter starts
// at a constant and is compared with one, its trips are counted, so that unrolling it changes no weight. Both sides of
// every other branch count in full, as they do when lanes disagree.
#pragma once

#include "analysis/program.h"

namespace wavecc::analysis {

// For a loop whose trips are not known, unless a vector counter that starts at zero would reach its limit sooner.
constexpr uint32_t kAssumedTrips = 8;
// A loop that is known to have more gets this many.
constexpr uint32_t kMostCountedTrips = 128;
// Deep nests stop here, so that sums of cycles cannot overflow.
constexpr uint32_t kMostRuns = 1 << 24;

struct Frequency {
  uint32_t runs = 0;  // Zero for a block that no wave reaches.
  bool startsLoop = false;
};

// For each block.
std::vector<Frequency> frequenciesOf(const Program& program);

}  // namespace wavecc::analysis
