// An estimate of how long finished code takes, whoever made it.
//
// One wave, alone on its SIMD, issues the instructions in address order. It stalls for operands, for a busy unit, and
// where the code waits for memory. Each block counts as often as frequencies.h says. With enough waves the stalls
// overlap, and the busiest unit is the limit.
#pragma once

#include <array>
#include <vector>

#include "analysis/costs.h"

namespace wavecc::analysis {

class Program;

struct CycleEstimate {
  uint64_t latency = 0;                     // The statistic "Estimated cycles".
  std::array<uint64_t, kUnitCount> busy{};  // By Unit.
  std::vector<uint64_t> byInstruction;      // Its share of `latency`, with the stall before it.

  Unit busiestUnit() const;
  uint64_t busiestCycles() const { return busy[unsigned(busiestUnit())]; }
};

CycleEstimate estimateCycles(const Program& program);

}  // namespace wavecc::analysis
