// Folds of Extract and Collect. Later stages rely on them, so they apply at every effort.
#pragma once

#include "ir/instruction.h"

namespace wavecc::ir {

class Builder;

// Each gives the value that replaces the instruction, or none.
Value foldExtract(Builder& builder, const Instruction& extract);
Value foldCollect(Builder& builder, const Instruction& collect);

}  // namespace wavecc::ir
