// The text of a scalar instruction's immediate: symbolic where that keeps every bit, and otherwise a number.
#pragma once

#include <cstdint>
#include <string>

#include "isa/opcode.h"

namespace wavecc::isa {

std::string immediateText(const target::Chip& chip, Opcode opcode, uint16_t immediate);

}  // namespace wavecc::isa
