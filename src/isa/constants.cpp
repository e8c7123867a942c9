#include "isa/constants.h"

#include "support/bits.h"

namespace wavecc::isa {
namespace {

// 0.5, -0.5, 1, -1, 2, -2, 4, -4 and 1/(2 pi), from Operand::Half up.
using FloatConstants = std::array<uint64_t, 9>;
constexpr FloatConstants kHalves = {0x3800, 0xb800, 0x3c00, 0xbc00, 0x4000, 0xc000, 0x4400, 0xc400, 0x3118};
constexpr FloatConstants kBrainFloats = {0x3f00, 0xbf00, 0x3f80, 0xbf80, 0x4000, 0xc000, 0x4080, 0xc080, 0x3e22};
constexpr FloatConstants kFloats = {0x3f000000, 0xbf000000, 0x3f800000, 0xbf800000, 0x40000000,
                                    0xc0000000, 0x40800000, 0xc0800000, 0x3e22f983};
constexpr FloatConstants kDoubles = {0x3fe0000000000000, 0xbfe0000000000000, 0x3ff0000000000000,
                                     0xbff0000000000000, 0x4000000000000000, 0xc000000000000000,
                                     0x4010000000000000, 0xc010000000000000, 0x3fc45f306dc9c882};

unsigned bitWidth(OperandType type) { return is16Bit(type) ? 16 : dwords(type, 64) == 1 ? 32 : 64; }

// Integer operands of 16 bits, packed or not, get the single-precision pattern.
const FloatConstants& floatConstants(OperandType type) {
  if (type == OperandType::F16 || type == OperandType::PackedF16) return kHalves;
  if (type == OperandType::Bf16 || type == OperandType::PackedBf16) return kBrainFloats;
  return bitWidth(type) == 64 ? kDoubles : kFloats;
}

}  // namespace

std::optional<Operand> inlineConstant(uint64_t bits, OperandType type) {
  const unsigned width = bitWidth(type);
  const int64_t integer = signExtend(bits, width);
  if (integer >= kSmallestInlineInteger && integer <= kLargestInlineInteger) return inlineInteger(int(integer));
  const FloatConstants& floats = floatConstants(type);
  for (unsigned i = 0; i < floats.size(); ++i)
    if (floats[i] == (bits & lowBits(width))) return Operand::Half + i;
  return std::nullopt;
}

uint64_t inlineConstantValue(Operand constant, OperandType type) {
  const uint64_t bits = isInlineInteger(constant) ? uint64_t(int64_t{inlineIntegerValue(constant)})
                                                  : floatConstants(type)[unsigned(constant) - unsigned(Operand::Half)];
  return bits & lowBits(bitWidth(type));
}

std::optional<uint32_t> literalFor(uint64_t bits, OperandType type) {
  bits &= lowBits(bitWidth(type));
  const auto literal = uint32_t(type == OperandType::F64 ? bits >> 32 : bits);
  if (literalValue(literal, type) != bits) return std::nullopt;
  return literal;
}

uint64_t literalValue(uint32_t literal, OperandType type) {
  if (type == OperandType::F64) return uint64_t{literal} << 32;
  if (type == OperandType::I64) return uint64_t(signExtend(literal, 32));
  return literal & lowBits(bitWidth(type));
}

}  // namespace wavecc::isa
