#include "analysis/statistics.h"

#include <algorithm>

#include "analysis/program.h"
#include "isa/accesses.h"

namespace wavecc::analysis {
namespace {

using isa::Encoding;
using isa::Opcode;

bool isCounterWait(Opcode opcode) {
  return opcode == Opcode::s_waitcnt_vscnt || opcode == Opcode::s_waitcnt_vmcnt || opcode == Opcode::s_waitcnt_expcnt ||
         opcode == Opcode::s_waitcnt_lgkmcnt;
}

void countRegisters(Statistics& statistics, isa::Operand first, unsigned count) {
  if (isa::isVgpr(first)) statistics.vgprs = std::max(statistics.vgprs, isa::vgprIndex(first) + count);
  if (first < isa::Operand::VccLo) statistics.sgprs = std::max(statistics.sgprs, unsigned(first) + count);
}

}  // namespace

void Statistics::add(const isa::Instruction& instruction, unsigned waveSize) {
  const isa::OpcodeInfo& opcode = info(instruction.opcode);
  for (unsigned i = 0; i < instruction.results.size(); ++i)
    countRegisters(*this, instruction.results[i], isa::resultDwords(instruction, i, waveSize));
  for (unsigned i = 0; i < opcode.sourceCount; ++i)
    countRegisters(*this, instruction.sources[i], isa::sourceDwords(instruction, i, waveSize));
  if (isa::hasScatteredAddress(instruction))
    for (const isa::RegisterRange range : isa::imageAddressRanges(instruction))
      countRegisters(*this, range.first, range.count);

  dualIssues += instruction.dual == isa::DualSlot::Y;
  if (instruction.dual == isa::DualSlot::Y || instruction.opcode == Opcode::s_code_end) return;
  const Encoding encoding = instruction.encoding;
  ++instructions;
  valu += isa::isVectorAlu(encoding);
  salu += isa::isScalarAlu(encoding) && !isCounterWait(instruction.opcode);
  vmem += isa::isVectorMemory(encoding) && opcode.sourceCount;
  smem += encoding == Encoding::Smem && opcode.sourceCount;
  lds += encoding == Encoding::Ds;
  branches += encoding == Encoding::Sopp && opcode.has(isa::Trait::Branch);
}

Statistics statisticsOf(std::span<const isa::Instruction> instructions, unsigned waveSize) {
  Statistics statistics;
  for (const isa::Instruction& instruction : instructions) statistics.add(instruction, waveSize);
  return statistics;
}

Statistics statisticsOf(const Program& program) {
  Statistics statistics;
  for (const Block& block : program.blocks())
    for (uint32_t i = block.first; i < block.end && block.isReachable; ++i)
      statistics.add(program.instructions()[i], program.waveSize());
  return statistics;
}

}  // namespace wavecc::analysis
