// The text of a scalar instruction's immediate: symbolic where that keeps every bit, and otherwise a number.
#pragma once

#include <cstdint>
#include <string>

#include "isa/instruction.h"

namespace wavecc::isa {

std::string immediateText(const target::Chip& chip, Opcode opcode, uint16_t immediate);

// The hint and the scope of an access, each after a space, with Feature::ScopedCaches. A '?' is a hint with no name.
std::string cachePolicyText(const Instruction& instruction);

}  // namespace wavecc::isa
