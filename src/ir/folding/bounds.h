// What is known about the value of an integer of up to 32 bits.
#pragma once

#include <cstdint>

#include "ir/instruction.h"

namespace wavecc::ir {

struct Function;

// Nothing is known about wider values, which keep the defaults. A quotient's bounds assume that the divisor is not 0.
struct Bounds {
  uint32_t possibleOnes = UINT32_MAX;
  uint32_t largest = UINT32_MAX;  // As unsigned.

  unsigned trailingZeros() const { return std::countr_zero(possibleOnes); }
};

// From the bounds of the instruction's operands, which `function` holds.
Bounds computeBounds(const Function& function, const Instruction& instruction);

// A LoopPhi knows nothing while its loop is being built. Once it has both operands, it may be seen to be a counter.
Bounds computeCounterBounds(const Function& function, Value phi);

}  // namespace wavecc::ir
