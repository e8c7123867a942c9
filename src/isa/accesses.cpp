#include "isa/accesses.h"

namespace wavecc::isa {
namespace {

void pushIfRegister(RegisterRanges& ranges, Operand operand, unsigned count) {
  if (count && (isVgpr(operand) || (isScalarRegister(operand) && operand != Operand::Null)))
    ranges.push({operand, uint16_t(count)});
}

RegisterRange laneMask(Operand first, unsigned waveSize) { return {first, uint16_t(waveSize / 32)}; }

RegisterRange execAccessed(const OpcodeInfo& opcode, unsigned waveSize) {
  if (opcode.encoding == Encoding::Sop1) return {Operand::ExecLo, uint16_t(dwords(opcode.results[0], waveSize))};
  return laneMask(Operand::ExecLo, waveSize);
}

bool keepsPartOfResult(const Instruction& instruction) {
  const Modifiers& modifiers = instruction.modifiers;
  switch (modifiers.extension) {
    case Extension::Dpp16:
      return isVgpr(instruction.results[0]) &&
             (!modifiers.boundControl || modifiers.rowMask != 0xf || modifiers.bankMask != 0xf);
    case Extension::Sdwa: return modifiers.resultUnused == kSdwaPreserve;
    default: return false;
  }
}

}  // namespace

RegisterRanges imageAddressRanges(const Instruction& instruction) {
  const ImageControl control = imageControl(instruction);
  const unsigned dwords = imageAddressDwords(instruction.opcode, control);
  const unsigned count = !control.isScattered ? 1 : dwords < kMostScatteredRanges ? dwords : kMostScatteredRanges;
  RegisterRanges ranges;
  for (unsigned i = 0; i < count; ++i) {
    const Operand first = i ? vgpr(uint8_t(instruction.literal >> 8 * (i - 1))) : instruction.sources[1];
    ranges.push({first, uint16_t(i + 1 < count ? 1 : dwords - i)});
  }
  return ranges;
}

RegisterRanges registersRead(const Instruction& instruction, unsigned waveSize) {
  const OpcodeInfo& opcode = info(instruction.opcode);
  RegisterRanges ranges;
  for (unsigned i = 0; i < opcode.sourceCount; ++i) {
    const Operand source = instruction.sources[i];
    if (source == Operand::Scc) ranges.push({Operand::Scc, 1});
    if (source == Operand::Vccz) ranges.push(laneMask(Operand::VccLo, waveSize));
    if (source == Operand::Execz) ranges.push(laneMask(Operand::ExecLo, waveSize));
    if (i == 1 && instruction.encoding == Encoding::Mimg) {
      for (const RegisterRange range : imageAddressRanges(instruction)) ranges.push(range);
    } else {
      pushIfRegister(ranges, source, sourceDwords(instruction, i, waveSize));
    }
  }
  if (opcode.has(Trait::ReadsResult) || keepsPartOfResult(instruction))
    pushIfRegister(ranges, instruction.results[0], resultDwords(instruction, 0, waveSize));
  if (opcode.has(Trait::ReadsExec)) ranges.push(execAccessed(opcode, waveSize));
  if (opcode.has(Trait::ReadsVcc)) ranges.push(laneMask(Operand::VccLo, waveSize));
  if (opcode.has(Trait::ReadsScc)) ranges.push({Operand::Scc, 1});
  const bool exportsRow = instruction.encoding == Encoding::Exp && instruction.modifiers.indexEnable;
  if (opcode.has(Trait::ReadsM0) || instruction.modifiers.gds || exportsRow) ranges.push({Operand::M0, 1});
  return ranges;
}

RegisterRanges registersWritten(const Instruction& instruction, unsigned waveSize) {
  const OpcodeInfo& opcode = info(instruction.opcode);
  RegisterRanges ranges;
  for (unsigned i = 0; i < instruction.results.size(); ++i)
    pushIfRegister(ranges, instruction.results[i], resultDwords(instruction, i, waveSize));
  if (opcode.has(Trait::WritesSource)) pushIfRegister(ranges, instruction.sources[0], 1);
  // v_cmpx names EXEC as its result.
  if (opcode.has(Trait::WritesExec) && opcode.encoding != Encoding::Vopc) ranges.push(execAccessed(opcode, waveSize));
  if (opcode.has(Trait::WritesScc)) ranges.push({Operand::Scc, 1});
  return ranges;
}

}  // namespace wavecc::isa
