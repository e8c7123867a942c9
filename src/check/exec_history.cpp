#include "check/exec_history.h"

namespace wavecc::check {

using isa::Opcode;
using isa::Operand;

namespace {

bool isAndNot(Opcode opcode) { return opcode == Opcode::s_and_not1_b32 || opcode == Opcode::s_and_not1_b64; }

bool isAndNotExec(Opcode opcode) {
  return opcode == Opcode::s_and_not1_saveexec_b32 || opcode == Opcode::s_and_not1_saveexec_b64 ||
         opcode == Opcode::s_and_not1_wrexec_b32 || opcode == Opcode::s_and_not1_wrexec_b64;
}

bool savesExec(const isa::Instruction& instruction) {
  return name(instruction.opcode).find("saveexec") != std::string_view::npos;
}

}  // namespace

ExecHistory::Mask ExecHistory::both(Mask a, Mask b) {
  if (a == Mask::HasNoLanes || b == Mask::HasNoLanes) return Mask::HasNoLanes;
  return a == Mask::HasAllLanes && b == Mask::HasAllLanes ? Mask::HasAllLanes : Mask::Unknown;
}

ExecHistory::Mask ExecHistory::opposite(Mask mask) {
  return mask == Mask::HasAllLanes ? Mask::HasNoLanes : mask == Mask::HasNoLanes ? Mask::HasAllLanes : Mask::Unknown;
}

ExecHistory::Mask ExecHistory::valueOf(Operand operand) const {
  if (isScalarRegister(operand)) return masks_[unsigned(operand)];
  return operand == Operand::Zero ? Mask::HasNoLanes : operand == Operand::MinusOne ? Mask::HasAllLanes : Mask::Unknown;
}

// For an opcode that saves EXEC, this is the new EXEC.
ExecHistory::Mask ExecHistory::resultOf(const isa::Instruction& instruction) const {
  const Mask exec = valueOf(Operand::ExecLo);
  const Mask a = valueOf(instruction.sources[0]);
  const Mask b = valueOf(instruction.sources[1]);
  if (info(instruction.opcode).results[0] == isa::OperandType::Mask) return both(exec, Mask::Unknown);
  if (isAndNot(instruction.opcode)) return both(a, opposite(b));
  if (isAndNotExec(instruction.opcode)) return both(a, opposite(exec));
  switch (instruction.opcode) {
    case Opcode::s_mov_b32:
    case Opcode::s_mov_b64:
      // An older mask that comes back into EXEC is that of an enclosing region.
      return a == Mask::FromBeforeLoad && instruction.results[0] == Operand::ExecLo ? Mask::HasAllLanes : a;
    case Opcode::s_and_b32:
    case Opcode::s_and_b64: return both(a, b);
    case Opcode::s_or_b32:
    case Opcode::s_or_b64: return opposite(both(opposite(a), opposite(b)));
    case Opcode::s_and_saveexec_b32:
    case Opcode::s_and_saveexec_b64: return both(a, exec);
    case Opcode::s_or_saveexec_b32:
    case Opcode::s_or_saveexec_b64: return opposite(both(opposite(a), opposite(exec)));
    default: return Mask::Unknown;
  }
}

void ExecHistory::step(const isa::Instruction& instruction, const isa::RegisterRanges& written) {
  const Mask oldExec = at(Operand::ExecLo);
  const Mask result = resultOf(instruction);
  for (const isa::RegisterRange range : written) {
    if (!isScalarRegister(range.first)) continue;
    // EXEC is known by its first register, so a write of the second spoils it.
    if (range.first == Operand::ExecHi) at(Operand::ExecLo) = Mask::Unknown;
    // An illegal instruction may name registers past the last.
    for (unsigned i = 0; i < range.count && isScalarRegister(range.first + i); ++i) at(range.first + i) = result;
  }
  if (!written.overlaps({Operand::ExecLo, 2})) return;
  if (savesExec(instruction) && isScalarRegister(instruction.results[0])) at(instruction.results[0]) = oldExec;
  const bool inverts =
      isAndNotExec(instruction.opcode) || (isAndNot(instruction.opcode) && instruction.sources[1] == Operand::ExecLo);
  skipped_ = inverts && skipped_ == Skipped::ThenSide ? Skipped::ThenSideAndNowAtElse : Skipped::Nothing;
}

bool ExecHistory::take(const isa::Instruction& branch) {
  if (branch.opcode != Opcode::s_cbranch_execz) return true;
  if (skipped_ == Skipped::ThenSideAndNowAtElse) return false;
  skipped_ = Skipped::ThenSide;
  return true;
}

}  // namespace wavecc::check
