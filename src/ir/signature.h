// The types that each operation takes and gives.
#pragma once

#include <array>
#include <bit>

#include "ir/op.h"

namespace wavecc::ir {

using Types = EnumSet<Type, uint16_t>;

// The one type in the set, or else `otherwise`.
constexpr Type onlyType(Types types, Type otherwise) {
  return std::has_single_bit(types.bits()) ? Type(std::countr_zero(types.bits())) : otherwise;
}

struct Signature {
  // An empty set stands for one type, taken from `common`, that all such operands and the result share.
  Types common;
  Types result;
  std::array<Types, 3> operands;

  // The operands of a list are all like the first.
  Types operand(unsigned index, Op op) const { return operands[info(op).operandCount == kList ? 0 : index]; }
};

const Signature& signatureOf(Op op);

// Whether an operation reads that operand as one float.
constexpr bool isFloatOperand(Op op, unsigned index) {
  if (op == Op::FDot2) return index == 2;
  return isFloatOp(op) && op != Op::UToF && op != Op::SToF && (op != Op::FLdexp || index == 0);
}

// As the text form spells it: "b32".
std::string_view nameOf(Type type);

}  // namespace wavecc::ir
