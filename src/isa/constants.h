// Constants in operands: those that a source field holds by itself, and the 32-bit literal after the instruction.
//
// A value is given as the bits that the operation sees, as wide as its type. For a packed type those are the 32 bits
// before opsel picks from them. The one exception is v_pk_fmac_f16, which from gfx11 sees an inline float in both
// halves.
#pragma once

#include <cstdint>
#include <optional>

#include "isa/instruction.h"

namespace wavecc::isa {

constexpr int kSmallestInlineInteger = -16;
constexpr int kLargestInlineInteger = 64;

constexpr Operand inlineInteger(int value) {
  return value >= 0 ? Operand::Zero + value : Operand::MinusOne + (-1 - value);
}

constexpr bool isInlineInteger(Operand operand) {
  return operand >= Operand::Zero && operand <= inlineInteger(kSmallestInlineInteger);
}
constexpr bool isInlineFloat(Operand operand) { return operand >= Operand::Half && operand <= Operand::InverseTwoPi; }
constexpr bool isInlineConstant(Operand operand) { return isInlineInteger(operand) || isInlineFloat(operand); }

constexpr int inlineIntegerValue(Operand operand) {
  return operand < Operand::MinusOne ? int(operand) - int(Operand::Zero) : int(Operand::MinusOne) - 1 - int(operand);
}

// The inline constant that gives `bits` in an operand of `type`. Bits beyond the type's width are ignored.
std::optional<Operand> inlineConstant(uint64_t bits, OperandType type);
inline std::optional<Operand> inlineConstant(const target::Chip& chip, uint64_t bits, OperandType type) {
  const std::optional<Operand> code = inlineConstant(bits, type);
  return code != Operand::InverseTwoPi || chip.has(target::Feature::InlineInverseTwoPi) ? code : std::nullopt;
}
uint64_t inlineConstantValue(Operand constant, OperandType type);

// The literal that gives `bits` in an operand of `type`. Only a 64-bit value can lack one.
std::optional<uint32_t> literalFor(uint64_t bits, OperandType type);
uint64_t literalValue(uint32_t literal, OperandType type);

}  // namespace wavecc::isa
