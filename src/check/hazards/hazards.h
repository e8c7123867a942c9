// The errata that sequences of instructions trigger. docs/hardware.md gives each one's trigger and cure.
//
// Where ACO and LLVM draw a hazard differently, only what both would fix counts. A strict check counts what either
// does.
#pragma once

#include "check/inspection.h"
#include "isa/waitcnt.h"

namespace wavecc::check {

constexpr isa::RegisterRange kVcc = {isa::Operand::VccLo, 2};
constexpr isa::RegisterRange kExec = {isa::Operand::ExecLo, 2};
constexpr isa::RegisterRange kAllButExec = {isa::Operand::Sgpr0, uint16_t(isa::Operand::ExecLo)};
constexpr isa::RegisterRange kAllSgprs = {isa::Operand::Sgpr0, uint16_t(isa::Operand::Zero)};

inline bool isValu(const isa::Instruction& instruction) { return isVectorAlu(instruction.encoding); }
inline bool isSalu(const isa::Instruction& instruction) { return isScalarAlu(instruction.encoding); }

inline unsigned waitStatesOf(const isa::Instruction& instruction) {
  return 1 + (instruction.opcode == isa::Opcode::s_nop ? instruction.modifiers.immediate & 0xf : 0);
}

// What s_waitcnt_depctr asks for. Any other instruction asks for nothing.
inline isa::DependencyWait explicitDependencies(const isa::Instruction& instruction) {
  const bool waits = instruction.opcode == isa::Opcode::s_waitcnt_depctr;
  return waits ? isa::unpackDependencyWait(instruction.modifiers.immediate) : isa::DependencyWait();
}

// The ALU writes that must finish before an instruction issues, by its own request or by gfx11's interlocks.
isa::DependencyWait dependenciesOf(const Inspection& inspection, uint32_t index);

// wait_states.cpp
void checkWaitStates(Inspection& inspection);
void checkFloatAtomicDenormalMode(Inspection& inspection);
void checkEarlyDeallocation(Inspection& inspection);

// vccz.cpp
void checkVcczAfterScalarLoad(Inspection& inspection);
void checkPartialVccWrite(Inspection& inspection);

// overtaking.cpp
void checkVmemToScalarWrite(Inspection& inspection);
void checkSmemToVectorWrite(Inspection& inspection);
void checkVcmpxExecWar(Inspection& inspection);
void checkLdsBranchVmemWar(Inspection& inspection);

// forwarding.cpp
void checkVcmpxPermlane(Inspection& inspection);
void checkMatrixResultUse(Inspection& inspection);
void checkValuTransUse(Inspection& inspection);
void checkValuPartialForwarding(Inspection& inspection);

// sgpr_writes.cpp
void checkValuMaskWrite(Inspection& inspection);
void checkValuReadSgpr(Inspection& inspection);

// graphics.cpp
void checkLdsDirectValu(Inspection& inspection);
void checkLdsDirectMemory(Inspection& inspection);
void checkExportPriority(Inspection& inspection);

}  // namespace wavecc::check
