// Checks many expressions over many operands with one shader.
//
// An expression names its operands a, b and c, and their type T. It is computed three ways, since they take different
// routes through the compiler: from each lane's own operands, from uniform ones, and from constants.
#pragma once

#include "shaders/support/shader.h"

namespace wavecc::shaders {

using Operands = std::array<uint64_t, 3>;  // Bits.

struct Formula {
  std::string glsl;
  std::function<Expected(const Operands&)> host;  // Expected::anything() where the result is undefined.
};

// Pairs of edge cases, and then random values.
std::vector<Operands> integerSamples(Scalar type);

// Normal numbers and zeros, mostly small,
std::vector<Operands> ordinarySamples(Scalar type);
// and with these also infinities, NaNs, the extremes and ties of rounding.
std::vector<Operands> extremeSamples(Scalar type);

// The declarations may use T, and the vector types T2 to T4.
void expectFormulas(Scalar type, const std::vector<Operands>& samples, const std::vector<Formula>& formulas,
                    const std::string& declarations = "");

// GLSL that defines T, T2 to T4, and `T fromBits(uint64_t)`.
std::string defineType(Scalar type);

}  // namespace wavecc::shaders
