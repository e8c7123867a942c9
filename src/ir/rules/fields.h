// The rules that depend on the offset of an Extract, which the notation of all.def cannot compute with.
//
// Bytes that stay narrow are taken straight from where they came from, and bytes that are widened become bit fields.
#pragma once

#include "ir/builder.h"

namespace wavecc::ir::rules {

// Each gives the value that replaces the instruction, or none.
Value simplifyExtract(Builder& builder, const Instruction& extract);
Value simplifyExtension(Builder& builder, const Instruction& extension);

}  // namespace wavecc::ir::rules
