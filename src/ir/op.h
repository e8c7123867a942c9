// The IR's types and operations, and the facts about each.
#pragma once

#include <cstdint>
#include <string_view>

#include "support/enum_set.h"

namespace wavecc::ir {

// Arithmetic stops at B64. The wider types carry descriptors and the data of merged accesses.
enum class Type : uint8_t { Void, Bool, B8, B16, B32, B64, B96, B128, B256, B512 };
constexpr unsigned kTypeCount = unsigned(Type::B512) + 1;
inline constexpr uint16_t kTypeBits[kTypeCount] = {0, 1, 8, 16, 32, 64, 96, 128, 256, 512};

constexpr unsigned bitsOf(Type type) { return kTypeBits[unsigned(type)]; }
constexpr unsigned bytesOf(Type type) { return bitsOf(type) / 8; }
constexpr unsigned dwordsOf(Type type) { return (bitsOf(type) + 31) / 32; }

// Void if no type has that width.
constexpr Type typeOfBits(unsigned bits) {
  for (unsigned type = 0; type < kTypeCount; ++type)
    if (kTypeBits[type] == bits) return Type(type);
  return Type::Void;
}

enum class Op : uint8_t {
#define OP(name, ...) name,
#include "ir/ops.def"
};

enum class Trait : uint8_t {
  Placeless,
  Structure,
  Pure,         // Depends only on its operands, and may run in lanes that did not ask for it.
  Pinned,       // Depends only on its operands, but may not leave the conditions that guard it.
  Commutative,  // In its first two operands.
  Convergent,   // Depends on which lanes are active.
  Memory,
  Effect,  // Stays even if its result is unused.
};

// Where an operation's result type comes from.
enum class ResultType : uint8_t { Given, First, Last, Void, Bool, B32, B64, B128 };

// The operand count of an operation that takes any number.
constexpr uint8_t kList = 0xff;

struct OpInfo {
  uint8_t operandCount;
  ResultType result;
  EnumSet<Trait, uint8_t> traits;
};

namespace op_table {
using enum Trait;
inline constexpr OpInfo kRows[] = {
#define OP(name, operands, result, ...) {operands, ResultType::result, {__VA_ARGS__}},
#include "ir/ops.def"
};
}  // namespace op_table

constexpr unsigned kOpCount = sizeof(op_table::kRows) / sizeof(OpInfo);
constexpr const OpInfo& info(Op op) { return op_table::kRows[unsigned(op)]; }
constexpr bool has(Op op, Trait trait) { return info(op).traits.has(trait); }

// Whether an operand or the result is a float.
constexpr bool isFloatOp(Op op) { return op >= Op::FDot2 && op <= Op::FToS; }

// Whether the operation names a descriptor by its binding.
constexpr bool isDescriptor(Op op) { return op >= Op::BufferDescriptor && op <= Op::SamplerDescriptor; }

// Whether the text form gives the immediate as a plain number.
constexpr bool hasPlainImmediate(Op op) {
  return (op >= Op::DataAddress && op <= Op::ToGeneric) || op == Op::MatrixProduct || op >= Op::Input;
}

// As ops.def spells it.
std::string_view nameOf(Op op);

}  // namespace wavecc::ir
