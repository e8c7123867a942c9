// What is known about the value of an integer of up to 32 bits.
#pragma once

#include <cstdint>

#include "ir/instruction.h"

namespace wavecc::ir {

struct Function;

// Nothing is known about wider values, which keep the defaults.
struct Bounds {
  uint32_t possibleOnes = UINT32_MAX;
  uint32_t largest = UINT32_MAX;  // As unsigned.
};

// From the bounds of the instruction's operands, which `function` holds.
Bounds computeBounds(const Function& function, const Instruction& instruction);

}  // namespace wavecc::ir
