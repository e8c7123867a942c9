// How a wave enters its trap handler, and comes back.
#pragma once

#include "emulator/wave/wave.h"

namespace wavecc::emulator {

// Gives the wave the handler and the exceptions that its launch registers enable.
void armTraps(Wave& wave, const Dispatch& dispatch, const TrapHandler& handler);

// These save the address of the instruction, and set the wave's PC. They give false if no handler takes the event.
bool trapInstruction(Wave& wave, uint64_t address, uint32_t id);
bool trapMemoryViolation(Wave& wave, uint64_t address);

void returnFromTrap(Wave& wave, uint64_t address);

// Nothing would wake the wave again, so this is a fault. In the handler it is put off until the return.
void halt(Wave& wave);

// Faults outside the handler.
void requirePrivilege(const Wave& wave, Fault::Kind kind, std::string_view what);

}  // namespace wavecc::emulator
