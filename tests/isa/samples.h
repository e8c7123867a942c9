// Instructions that between them use every opcode, encoding, kind of operand and modifier.
#pragma once

#include <vector>

#include "isa/instruction.h"

namespace wavecc::isa {

// The opcode with ordinary registers and no modifiers, in each of its encodings.
std::vector<Instruction> plainForms(const target::Chip& chip, Opcode opcode);

// Copies of a plain form with one thing changed, or a few. Many are illegal.
std::vector<Instruction> variantsOf(const target::Chip& chip, const Instruction& plain);

}  // namespace wavecc::isa
