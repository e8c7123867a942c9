// Moves the constant part of an address into the access's immediate, and raises its alignment to what is known.
#pragma once

#include "ir/builder.h"

namespace wavecc::ir::rules {

void simplifyAddress(Builder& builder, Instruction& access);

}  // namespace wavecc::ir::rules
