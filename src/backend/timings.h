// The cost of each opcode's plain form, from the table that the cycle estimate reads.
#pragma once

#include "analysis/costs.h"
#include "support/vector.h"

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
      : chip_(chip), waveSize_(waveSize), known_(arena, unsigned(isa::Opcode::Count)) {}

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
  const target::Chip& chip_;
  unsigned waveSize_;
  Vector<Timing> known_;
};

}  // namespace wavecc::backend
