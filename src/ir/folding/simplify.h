// Rewrites an instruction that the builder is about to make.
//
// Each function gives the value that replaces the instruction. Or gives none, and the instruction is made as it leaves
// it.
#pragma once

#include "ir/instruction.h"

namespace wavecc::ir {

class Builder;

// What applies at every effort, to instructions whose operands are not all constants.
Value foldPartlyConstant(Builder& builder, Instruction& instruction);

// The rules in the rules folder.
Value simplify(Builder& builder, Instruction& instruction);

}  // namespace wavecc::ir
