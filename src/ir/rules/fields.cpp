#include "ir/rules/fields.h"

#include "support/bits.h"

namespace wavecc::ir::rules {
namespace {

constexpr unsigned kNarrowingDepth = 2;

Value extractFromExtension(Builder& builder, const Instruction& extract, const Instruction& extension) {
  const Value source = extension.operands[0];
  const unsigned sourceBytes = bytesOf(builder.typeOf(source));
  if (extract.immediate + bytesOf(extract.type) <= sourceBytes)
    return builder.extract(extract.type, source, extract.immediate);
  if (extract.immediate == 0)
    return extract.type == Type::B32 ? builder.convert(extension.op, extract.type, source) : Value();
  return extension.op == Op::SignExtend ? Value() : builder.constant(extract.type, 0);
}

// The same bytes of `source`, if they lie `shift` bits further up in it and are aligned there.
Value extractShifted(Builder& builder, const Instruction& extract, Value source, int64_t shift) {
  const int64_t first = 8 * int64_t{extract.immediate} + shift;
  const unsigned width = bitsOf(extract.type);
  if (first < 0 || first % width || first + width > bitsOf(builder.typeOf(source))) return {};
  return builder.extract(extract.type, source, uint32_t(first / 8));
}

bool isExtension(Op op) { return op == Op::ZeroExtend || op == Op::SignExtend || op == Op::AnyExtend; }

// Whether it is 64-bit arithmetic whose low half needs only low halves, and which was made from a narrower number.
bool isWidened(const Builder& builder, const Instruction& whole, unsigned depth) {
  const bool isShortShift = whole.op == Op::Shl && builder.constantOf(whole.operands[1]).value_or(32) < 32;
  const bool isSum = whole.op == Op::Add || whole.op == Op::Sub || whole.op == Op::Mul;
  if (whole.type != Type::B64 || !(isShortShift || isSum || (whole.op >= Op::And && whole.op <= Op::Xor))) return false;
  for (unsigned i = 0; i < (isShortShift ? 1 : 2); ++i) {
    const Instruction& operand = builder[whole.operands[i]];
    if (isExtension(operand.op) || (depth && isWidened(builder, operand, depth - 1))) return true;
  }
  return false;
}

Value lowHalfOf(Builder& builder, const Instruction& whole) {
  const Value first = builder.extract(Type::B32, whole.operands[0]);
  return builder.emit(whole.op, first, builder.extract(Type::B32, whole.operands[1]));
}

}  // namespace

Value simplifyExtract(Builder& builder, const Instruction& extract) {
  const Instruction whole = builder[extract.operands[0]];
  if (isExtension(whole.op)) return extractFromExtension(builder, extract, whole);
  if (extract.type == Type::B32 && extract.immediate == 0 && isWidened(builder, whole, kNarrowingDepth))
    return lowHalfOf(builder, whole);
  if (!has(whole.op, Trait::Pure) || whole.op == Op::Collect || info(whole.op).operandCount < 2) return {};

  const auto [source, second, third] = whole.operands;
  const std::optional<uint64_t> constant = builder.constantOf(second);
  if (!constant) return {};
  const uint64_t wanted = lowBits(bitsOf(extract.type)) << 8 * extract.immediate;
  switch (whole.op) {
    case Op::And: return (~*constant & wanted) ? Value() : extractShifted(builder, extract, source, 0);
    case Op::Shl: return extractShifted(builder, extract, source, -int64_t(*constant));
    case Op::UBitField:
    case Op::SBitField:
      if (wanted >> builder.constantOf(third).value_or(0)) return {};
      [[fallthrough]];
    case Op::UShr:
    case Op::SShr: return extractShifted(builder, extract, source, int64_t(*constant));
    default: return {};
  }
}

Value simplifyExtension(Builder& builder, const Instruction& extension) {
  const Instruction part = builder[extension.operands[0]];
  if (extension.type != Type::B32) return {};
  // Loads clear the upper bits at no cost, and then bounds know of it. A local may yet become values.
  if (part.op == Op::Load && part.space != Space::Local && extension.op == Op::AnyExtend)
    return builder.convert(Op::ZeroExtend, Type::B32, extension.operands[0]);
  if (part.op != Op::Extract) return {};

  const Value whole = part.operands[0];
  const Value word = builder.typeOf(whole) == Type::B16
                         ? builder.convert(Op::AnyExtend, Type::B32, whole)
                         : builder.extract(Type::B32, whole, roundDown(part.immediate, 4));
  const Value offset = builder.word(8 * (part.immediate % 4));
  if (extension.op == Op::AnyExtend) return builder.emit(Op::UShr, word, offset);
  return builder.emit(extension.op == Op::ZeroExtend ? Op::UBitField : Op::SBitField, word, offset,
                      builder.word(bitsOf(part.type)));
}

}  // namespace wavecc::ir::rules
