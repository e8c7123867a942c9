// Conversions between numbers, and casts of bits and device addresses.
#include "spirv/instructions/families.h"
#include "spirv/instructions/scalar_math.h"

namespace wavecc::spirv {
namespace {

using enum spv::Op;
using enum Category;
using ir::Op;

constexpr double kSmallestNormalHalf = 0x1p-14;

template <typename Convert>
void convertEach(Context& context, const Instruction& in, Category from, Category to, Convert convert) {
  const Type& type = context.resultType(in, to);
  const Object source = context.numbers(in, 3, from, type.scalarCount);
  context.define(in, type, [&](uint32_t i) { return convert(source[i], type.scalar); });
}

void readNumeric(Context& context, const Instruction& in, Category from, Category to, Op op) {
  const Marks marks = context.module.marks(in.result());
  const bool truncates = to == Float && context.shader.floatMode.roundsToZero(context.resultType(in).width());
  if (marks.hasAny({truncates ? Mark::RoundToNearest : Mark::RoundToZero, Mark::RoundToInfinity}))
    in.unsupported("its FPRoundingMode is not supported");
  convertEach(context, in, from, to,
              [&](Value value, ir::Type type) { return context.builder.convert(op, type, value); });
}

void readResize(Context& context, const Instruction& in, Signedness signedness) {
  convertEach(context, in, Integer, Integer,
              [&](Value value, ir::Type type) { return resize(context.builder, value, type, signedness); });
}

// Where the conversion went away from zero, the float before it is the one wanted.
Value narrowTowardsZero(const FloatMath& math, Value value, ir::Type type) {
  ir::Builder& builder = math.builder();
  const Value nearest = math.convert(value, type);
  const Value magnitude = math.absolute(math.convert(nearest, builder.typeOf(value)));
  const Value grew = math.less(math.absolute(value), magnitude);
  return builder.emit(Op::Sub, nearest, zeroOrOne(builder, grew, type));
}

// If the shader's mode truncates, this steps away from zero where the rest is over half of the last place.
Value narrowToNearest(const FloatMath& math, Value value, ir::Type type) {
  ir::Builder& builder = math.builder();
  const Value converted = math.convert(value, type);
  const ir::Type wide = builder.typeOf(value);
  if (type >= wide || !builder.shader().floatMode.roundsToZero(ir::bitsOf(type))) return converted;

  const Value one = builder.constant(type, 1);
  const Value kept = math.convert(converted, wide);
  const Value neighbour = math.convert(builder.emit(Op::Xor, converted, one), wide);
  const Value lastPlace = math.absolute(math.subtract(kept, neighbour));
  const Value twiceRest = math.multiply(math.absolute(math.subtract(value, kept)), 2);
  const Value isOdd = isNonZero(builder, builder.emit(Op::And, converted, one));
  const Value isOddTie = builder.emit(Op::And, isOdd, math.emit(Op::FEq, lastPlace, twiceRest));
  const Value isFar = builder.emit(Op::Or, isOddTie, math.less(lastPlace, twiceRest));
  // Among denormals that are flushed, the last place is worth nothing.
  const Value steps = builder.emit(Op::And, isFar, math.less(math.number(kept, 0), lastPlace));
  return builder.emit(Op::Add, converted, zeroOrOne(builder, steps, type));
}

void readFloatConversion(Context& context, const Instruction& in) {
  const Marks marks = context.module.marks(in.result());
  if (marks.has(Mark::RoundToInfinity)) in.unsupported("rounding towards an infinity is not supported");
  const FloatMath math(context, in);
  convertEach(context, in, Float, Float, [&](Value value, ir::Type type) {
    if (marks.has(Mark::RoundToZero)) return narrowTowardsZero(math.exact(), value, type);
    return marks.has(Mark::RoundToNearest) ? narrowToNearest(math.exact(), value, type) : math.convert(value, type);
  });
}

void readQuantize(Context& context, const Instruction& in) {
  const Type& type = context.resultType(in, Float, 0, 32);
  const Object source = context.object(in, 3, type);
  const FloatMath math = FloatMath(context, in).exact();
  context.define(in, type, [&](uint32_t i) {
    const Value rounded = math.convert(narrowToNearest(math, source[i], ir::Type::B16), ir::Type::B32);
    const Value zero = math.copySign(math.number(rounded, 0), source[i]);
    return math.select(math.less(math.absolute(rounded), kSmallestNormalHalf), zero, rounded);
  });
}

void requireDeviceAddress(const Instruction& in, const Type& type) {
  if (!type.isDeviceAddress()) in.invalid("%{} must be a PhysicalStorageBuffer pointer type", type.id);
}

void readPointerToInteger(Context& context, const Instruction& in) {
  const Type& type = context.resultType(in, Integer, 1);
  const Object pointer = context.object(in, 3);
  requireDeviceAddress(in, *pointer.type);
  context.defineScalar(in, type, resize(context.builder, pointer[0], type.scalar));
}

void readIntegerToPointer(Context& context, const Instruction& in) {
  const Type& type = context.resultType(in);
  requireDeviceAddress(in, type);
  context.defineScalar(in, type, resize(context.builder, context.scalar(in, 3, Integer), type.scalar));
}

void readBitcast(Context& context, const Instruction& in) {
  const Type& type = context.resultType(in);
  const Object source = context.object(in, 3);
  if (type.kind == Type::Kind::CooperativeMatrix) {
    if (source.type->kind != type.kind || source.type->use != type.use || source.type->scalar != type.scalar)
      in.invalid("its operand must be a cooperative matrix of the same use and width");
    return context.define(in, {&type, source.values});
  }
  for (const Type* side : {&type, source.type})
    if (side->category != Integer && side->category != Float && !side->isDeviceAddress())
      in.invalid("it takes only numbers, vectors of them and device addresses");
  if (type.scalarCount * type.width() != source.size() * source.type->width())
    in.invalid("its operand and its result differ in size");

  if (type.scalarCount == source.size()) return context.define(in, {&type, source.values});
  ir::Builder& builder = context.builder;
  context.define(in, type, [&](uint32_t i) {
    if (const uint32_t parts = source.size() / type.scalarCount)
      return builder.collect(source.scalars().subspan(i * parts, parts));
    const uint32_t pieces = type.scalarCount / source.size();
    return builder.extract(type.scalar, source[i / pieces], i % pieces * ir::bytesOf(type.scalar));
  });
}

}  // namespace

void readConversion(Context& context, const Instruction& in) {
  switch (in.opcode()) {
    case OpConvertFToU: return readNumeric(context, in, Float, Integer, Op::FToU);
    case OpConvertFToS: return readNumeric(context, in, Float, Integer, Op::FToS);
    case OpConvertUToF: return readNumeric(context, in, Integer, Float, Op::UToF);
    case OpConvertSToF: return readNumeric(context, in, Integer, Float, Op::SToF);
    case OpUConvert: return readResize(context, in, Signedness::Unsigned);
    case OpSConvert: return readResize(context, in, Signedness::Signed);
    case OpFConvert: return readFloatConversion(context, in);
    case OpQuantizeToF16: return readQuantize(context, in);
    case OpConvertPtrToU: return readPointerToInteger(context, in);
    case OpConvertUToPtr: return readIntegerToPointer(context, in);
    case OpBitcast: return readBitcast(context, in);
    default: in.unsupported();
  }
}

}  // namespace wavecc::spirv
