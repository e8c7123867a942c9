// Counts over finished code, made as RADV makes the statistics of the same names.
#pragma once

#include <cstdint>
#include <span>

#include "isa/instruction.h"

namespace wavecc::analysis {

class Program;

struct Statistics {
  uint32_t instructions = 0;  // Waits and no-ops too, but not padding. A dual-issue pair is one, here and in `valu`.
  uint32_t valu = 0;
  uint32_t salu = 0;  // Without branches, waits and the rest of program control.
  uint32_t vmem = 0;  // Without LDS accesses and cache invalidations.
  uint32_t smem = 0;
  uint32_t lds = 0;
  uint32_t branches = 0;
  uint32_t dualIssues = 0;
  uint32_t sgprs = 0;  // One past the highest in use, apart from VCC and the other special registers.
  uint32_t vgprs = 0;

  void add(const isa::Instruction& instruction, unsigned waveSize);
};

Statistics statisticsOf(std::span<const isa::Instruction> instructions, unsigned waveSize);

// Of the code that a wave can reach.
Statistics statisticsOf(const Program& program);

}  // namespace wavecc::analysis
