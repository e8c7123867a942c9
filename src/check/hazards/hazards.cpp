#include "check/hazards/hazards.h"

#include "isa/graphics.h"

namespace wavecc::check {
namespace {

using isa::Encoding;
using isa::Instruction;
using isa::Opcode;
using isa::Operand;
using isa::RegisterRange;
using isa::Trait;
using target::Erratum;

constexpr RegisterRange kPlainSgprs = {Operand::Sgpr0, uint16_t(Operand::VccLo)};

constexpr struct {
  Erratum erratum;
  void (*check)(Inspection&);
  bool isWave64Only = false;
} kHazards[] = {
    {Erratum::VcczAfterScalarLoad, checkVcczAfterScalarLoad},
    {Erratum::PartialVccWrite, checkPartialVccWrite},
    {Erratum::VmemToScalarWrite, checkVmemToScalarWrite},
    {Erratum::SmemToVectorWrite, checkSmemToVectorWrite},
    {Erratum::VcmpxExecWar, checkVcmpxExecWar},
    {Erratum::LdsBranchVmemWar, checkLdsBranchVmemWar},
    {Erratum::VcmpxPermlane, checkVcmpxPermlane},
    {Erratum::FloatAtomicDenormalMode, checkFloatAtomicDenormalMode},
    {Erratum::EarlyDeallocation, checkEarlyDeallocation},
    {Erratum::ValuTransUse, checkValuTransUse},
    {Erratum::ValuPartialForwarding, checkValuPartialForwarding, true},
    {Erratum::ValuMaskWrite, checkValuMaskWrite, true},
    {Erratum::LdsDirectValu, checkLdsDirectValu},
    {Erratum::LdsDirectMemory, checkLdsDirectMemory},
    {Erratum::MatrixResultUse, checkMatrixResultUse},
    {Erratum::ExportPriority, checkExportPriority},
    {Erratum::ValuReadSgpr, checkValuReadSgpr},
};

}  // namespace

isa::DependencyWait dependenciesOf(const Inspection& inspection, uint32_t index) {
  const Instruction& instruction = inspection[index];
  if (instruction.opcode == Opcode::s_waitcnt_depctr) return explicitDependencies(instruction);
  isa::DependencyWait wait;
  if (instruction.encoding >= Encoding::Exp) wait.valuVgprWrites = 0;
  if (instruction.encoding == Encoding::LdsDirect) wait.valuVgprWrites = isa::parameterControl(instruction).valuWait;
  if (isVectorMemory(instruction.encoding) || instruction.encoding == Encoding::Smem) {
    wait.saluSgprWrites = wait.valuSgprWrites = wait.valuVccWrites = 0;
  } else if (isValu(instruction)) {
    if (inspection.writes(index).overlaps(kAllSgprs) || instruction.results[1] == Operand::Null)
      wait.saluSgprWrites = 0;
  } else if (instruction.encoding <= Encoding::Sopp) {
    if (inspection.touches(index, kPlainSgprs)) wait.valuSgprWrites = 0;
    if (inspection.touches(index, kVcc)) wait.valuVccWrites = 0;
    const isa::OpcodeInfo& opcode = info(instruction.opcode);
    if (opcode.has(Trait::Branch) && opcode.traits.hasAny({Trait::ReadsScc, Trait::ReadsVcc})) wait.saluSgprWrites = 0;
  }
  return wait;
}

void checkHazards(Inspection& inspection) {
  checkWaitStates(inspection);
  for (const auto& hazard : kHazards)
    if (inspection.chip().has(hazard.erratum) && (!hazard.isWave64Only || inspection.waveSize() == 64))
      hazard.check(inspection);
}

}  // namespace wavecc::check
