// Applies the rewrite rules to an instruction that the builder is about to make.
#pragma once

#include "ir/instruction.h"

namespace wavecc::ir {

class Builder;

// Gives the value that replaces the instruction. Or gives none, and the instruction is made as this leaves it.
// Under Effort::FoldConstants only the rules that fold constants apply.
Value simplify(Builder& builder, Instruction& instruction);

}  // namespace wavecc::ir
