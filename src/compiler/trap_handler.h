// Builds the trap handler of include/wavecc/traps.h.
#pragma once

#include "support/arena.h"
#include "target/chip.h"
#include "wavecc/wavecc.h"

namespace wavecc::compiler {

// Fails unless wavecc can build a handler for the chip.
void requireTraps(const target::Chip& chip);

const wavecc_executable* buildTrapHandler(const target::Chip& chip, Arena& arena);

}  // namespace wavecc::compiler
