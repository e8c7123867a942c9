#include "llvm/whole_wave.h"

#include "isa/register_sets.h"

namespace wavecc::llvm {
namespace {

using enum isa::Opcode;

bool switchesAllLanesOn(const isa::Instruction& instruction) {
  return (instruction.opcode == s_or_saveexec_b32 || instruction.opcode == s_or_saveexec_b64) &&
         instruction.sources[0] == isa::Operand::MinusOne;
}

}  // namespace

bool movesValuesOfInactiveLanes(std::span<const isa::Instruction> code, uint32_t waveSize) {
  isa::Vgprs ordinary, moved;
  bool isWholeWave = false;
  for (const isa::Instruction& instruction : code) {
    const isa::RegisterRanges written = isa::registersWritten(instruction, waveSize);
    if (written.overlaps({isa::Operand::ExecLo, 2})) {
      isWholeWave = switchesAllLanesOn(instruction);
    } else if (isWholeWave) {
      moved |= vgprsIn(written);
      if (instruction.encoding == isa::Encoding::Mubuf || instruction.encoding == isa::Encoding::Scratch)
        moved |= vgprsIn(isa::registersRead(instruction, waveSize));
    } else if (instruction.opcode != v_writelane_b32) {  // Spilled SGPRs have VGPRs of their own too.
      ordinary |= vgprsIn(written);
    }
  }
  return (ordinary & moved).any();
}

}  // namespace wavecc::llvm
