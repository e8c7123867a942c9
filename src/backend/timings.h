// The cost of each opcode's plain form, from the table that the cycle estimate reads.
#pragma once

#include <cstring>

#include "analysis/costs.h"
#include "support/arena.h"

namespace wavecc::backend {

// As in analysis::Cost.
struct Timing {
  uint16_t latency;
  uint8_t issue;
  uint8_t busy;
  analysis::Unit unit;
};

class Timings {
 public:
  Timings(Arena& arena, const target::Chip& chip, unsigned waveSize)
      : chip_(chip), waveSize_(waveSize), known_(arena.allocate<Timing>(kOpcodes)) {
    // Clearing them one by one would be felt in a small shader.
    std::memset(static_cast<void*>(known_), 0, kOpcodes * sizeof(Timing));
  }

  Timing operator[](isa::Opcode opcode) {
    Timing& timing = known_[unsigned(opcode)];
    if (!timing.issue) {
      const isa::Instruction plain{.opcode = opcode, .encoding = isa::info(opcode).encoding};
      const analysis::Cost cost = analysis::costOf(chip_, waveSize_, plain);
      timing = {uint16_t(cost.latency), uint8_t(cost.issue), uint8_t(cost.busy), cost.unit};
    }
    return timing;
  }

 private:
  static constexpr auto kOpcodes = size_t(isa::Opcode::Count);

  const target::Chip& chip_;
  unsigned waveSize_;
  Timing* known_;
};

}  // namespace wavecc::backend
