// Instructions to machine words. Nothing is truncated to fit: what legality.h objects to is an Internal error.
#pragma once

#include <cstdint>

#include "isa/instruction.h"

namespace wavecc::isa {

constexpr unsigned kMaxInstructionWords = 3;

// Writes at most kMaxInstructionWords to `words`, and returns how many.
unsigned encode(const target::Chip& chip, unsigned waveSize, const Instruction& instruction, uint32_t* words);

// The same for the two halves of a dual-issue pair, which share their words.
unsigned encodeDual(const target::Chip& chip, const Instruction& x, const Instruction& y, uint32_t* words);

// In words, as encode and encodeDual would return.
unsigned encodedSize(const target::Chip& chip, const Instruction& instruction);
unsigned encodedDualSize(const Instruction& x, const Instruction& y);

}  // namespace wavecc::isa
