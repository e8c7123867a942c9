#include "llvm/whole_wave.h"

#include <bitset>

#include "isa/accesses.h"

namespace wavecc::llvm {
namespace {

using enum isa::Opcode;
using Vgprs = std::bitset<256>;

void addVgprs(Vgprs& set, const isa::RegisterRanges& ranges) {
  for (const isa::RegisterRange range : ranges)
    if (isa::isVgpr(range.first))
      for (unsigned i = 0; i < range.count; ++i) set[isa::vgprIndex(range.first) + i] = true;
}

bool switchesAllLanesOn(const isa::Instruction& instruction) {
  return (instruction.opcode == s_or_saveexec_b32 || instruction.opcode == s_or_saveexec_b64) &&
         instruction.sources[0] == isa::Operand::MinusOne;
}

}  // namespace

bool movesValuesOfInactiveLanes(std::span<const isa::Instruction> code, uint32_t waveSize) {
  Vgprs ordinary, moved;
  bool isWholeWave = false;
  for (const isa::Instruction& instruction : code) {
    const isa::RegisterRanges written = isa::registersWritten(instruction, waveSize);
    if (written.overlaps({isa::Operand::ExecLo, 2})) {
      isWholeWave = switchesAllLanesOn(instruction);
    } else if (isWholeWave) {
      addVgprs(moved, written);
      if (instruction.encoding == isa::Encoding::Mubuf || instruction.encoding == isa::Encoding::Scratch)
        addVgprs(moved, isa::registersRead(instruction, waveSize));
    } else if (instruction.opcode != v_writelane_b32) {  // Spilled SGPRs have VGPRs of their own too.
      addVgprs(ordinary, written);
    }
  }
  return (ordinary & moved).any();
}

}  // namespace wavecc::llvm
