// Orders straight code so that the latency of each instruction overlaps other work.
//
// Neither pass lets register demand pass its budget. Liveness needs a refresh after each.
#pragma once

#include "backend/registers/liveness.h"

namespace wavecc::backend {

// Moves loads far up, each with the few instructions that compute its address. A load stops at the last load of its
// kind, so loads gather into clauses in their own order; at an access that may alias it; and at the end of a window.
void hoistLoads(Function& function, const Liveness& liveness, const IdVector<Register, uint32_t>& useCounts,
                Demand budget);

// Fills the cycles in which an instruction would wait for its sources with independent ones from nearby.
void interleave(Function& function, const Liveness& liveness, Demand budget);

// Whether SCC is live just above `index`. Only moves ever stand between its writer and its reader.
inline bool isBeforeSccReader(const Function& function, uint32_t index) {
  const Vector<Instruction>& code = function.instructions;
  while (code[index].kind == Kind::Copy || code[index].opcode == isa::Opcode::v_readfirstlane_b32) ++index;
  return code[index].readsScc();
}

// The index of the last copy from the launch registers. Until it, the allocator does not know that they are in use.
inline uint32_t lastArgumentCopy(const Function& function) {
  constexpr uint32_t kLongestEntry = 7;  // Two copies, and what sets EXEC and M0 between them.
  uint32_t last = 0;
  for (uint32_t i = 0; i < function.instructions.size() && i < kLongestEntry; ++i) {
    const Instruction& instruction = function.instructions[i];
    if (instruction.kind == Kind::Copy && function.sources(instruction)[0].kind == Operand::Kind::Fixed) last = i;
  }
  return last;
}

}  // namespace wavecc::backend
