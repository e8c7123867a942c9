// Bit fields of any width. SPIR-V lets a field be as wide as its base, where shifts and the IR's fields wrap to 0.
#include "spirv/instructions/families.h"
#include "spirv/instructions/scalar_math.h"

namespace wavecc::spirv {
namespace {

using enum spv::Op;
using ir::Op;

Value fillsWidth(ir::Builder& builder, Value count, unsigned width) {
  return builder.emit(Op::ULe, builder.word(width), count);
}

Value extractField(ir::Builder& builder, Value base, Value offset, Value count, Signedness signedness) {
  const ir::Type type = builder.typeOf(base);
  const bool isSigned = signedness == Signedness::Signed;
  if (type == ir::Type::B64) {
    const Value unused = builder.emit(Op::Sub, builder.word(64), count);
    const Value atTop = builder.emit(Op::Shl, base, builder.emit(Op::Sub, unused, offset));
    const Value field = builder.emit(isSigned ? Op::SShr : Op::UShr, atTop, unused);
    const Value zero = builder.constant(type, 0);
    return builder.emit(Op::Select, isNonZero(builder, count), field, zero);
  }
  const Value word = resize(builder, base, ir::Type::B32);
  const Value field = builder.emit(isSigned ? Op::SBitField : Op::UBitField, word, offset, count);
  if (type != ir::Type::B32) return resize(builder, field, type);
  return builder.emit(Op::Select, fillsWidth(builder, count, 32), base, field);
}

void readExtract(Context& context, const Instruction& in, Signedness signedness) {
  const Type& type = context.resultType(in, Category::Integer);
  const Object base = context.object(in, 3, type);
  const Value offset = context.index(in, 4);
  const Value count = context.index(in, 5);
  context.define(in, type,
                 [&](uint32_t i) { return extractField(context.builder, base[i], offset, count, signedness); });
}

void readInsert(Context& context, const Instruction& in) {
  const Type& type = context.resultType(in, Category::Integer);
  const Object base = context.object(in, 3, type);
  const Object field = context.object(in, 4, type);
  const Value offset = context.index(in, 5);
  const Value count = context.index(in, 6);

  ir::Builder& builder = context.builder;
  const Value ones = builder.constant(type.scalar, ~uint64_t{0});
  const Value narrowMask = builder.emit(Op::Shl, builder.emit(Op::Not, builder.emit(Op::Shl, ones, count)), offset);
  const Value mask = builder.emit(Op::Select, fillsWidth(builder, count, type.width()), ones, narrowMask);
  context.define(in, type, [&](uint32_t i) {
    return builder.emit(Op::BitSelect, mask, builder.emit(Op::Shl, field[i], offset), base[i]);
  });
}

void readUnary(Context& context, const Instruction& in, Op op) {
  const Type& type = context.resultType(in, Category::Integer);
  const Object base =
      context.numbers(in, 3, Category::Integer, type.scalarCount, op == Op::PopCount ? 0 : type.width());
  ir::Builder& builder = context.builder;
  context.define(in, type, [&](uint32_t i) { return resize(builder, builder.emit(op, base[i]), type.scalar); });
}

}  // namespace

void readBitField(Context& context, const Instruction& in) {
  switch (in.opcode()) {
    case OpBitFieldInsert: return readInsert(context, in);
    case OpBitFieldSExtract: return readExtract(context, in, Signedness::Signed);
    case OpBitFieldUExtract: return readExtract(context, in, Signedness::Unsigned);
    case OpBitReverse: return readUnary(context, in, Op::BitReverse);
    case OpBitCount: return readUnary(context, in, Op::PopCount);
    default: in.unsupported();
  }
}

}  // namespace wavecc::spirv
