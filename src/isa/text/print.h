// Instructions as text, in the syntax of LLVM 22's assembler.
#pragma once

#include <string>
#include <string_view>

#include "isa/instruction.h"

namespace wavecc::isa {

// Appends one instruction, or one half of a dual-issue pair, with no newline. A branch names `label` if there is one,
// and otherwise gives its distance.
void print(std::string& text, const target::Chip& chip, unsigned waveSize, const Instruction& instruction,
           std::string_view label = {});

std::string toString(const target::Chip& chip, unsigned waveSize, const Instruction& instruction);

// Whether the assembler has any way to ask for this legal instruction. It lacks one for a few odd literals, such as
// one wider than its operand.
bool canSpell(const target::Chip& chip, const Instruction& instruction);

// "v3", "s[4:7]" or "vcc", for `count` registers from `first`.
std::string registerName(Operand first, unsigned count = 1);

}  // namespace wavecc::isa
