#include "spirv/instructions/scalar_math.h"

#include "support/bits.h"

namespace wavecc::spirv {

using ir::Op;

Value resize(ir::Builder& builder, Value value, ir::Type type, Signedness signedness) {
  const ir::Type from = builder.typeOf(value);
  if (type == from) return value;
  if (type < from) return builder.extract(type, value);
  return builder.convert(signedness == Signedness::Signed ? Op::SignExtend : Op::ZeroExtend, type, value);
}

Value isNonZero(ir::Builder& builder, Value integer) {
  return builder.emit(Op::Ne, integer, builder.constant(builder.typeOf(integer), 0));
}

Value zeroOrOne(ir::Builder& builder, Value truth, ir::Type type) {
  const Value one = builder.constant(type, 1);
  return builder.emit(Op::Select, truth, one, builder.constant(type, 0));
}

Value replaceIfChosen(ir::Builder& builder, Value index, uint32_t position, Value replacement, Value otherwise) {
  return builder.emit(Op::Select, builder.emit(Op::Eq, index, builder.word(position)), replacement, otherwise);
}

Value ballotWord(ir::Builder& builder, Value mask, uint32_t word) {
  return 32 * word < builder.shader().waveSize ? builder.extract(ir::Type::B32, mask, 4 * word) : builder.word(0);
}

Value FloatMath::convert(Value value, ir::Type type) const {
  if (builder_.typeOf(value) == type) return value;
  return builder_.emit({.op = Op::FConvert, .type = type, .flags = flags_, .operands = {value}});
}

Value FloatMath::flushIfRequired(Value value) const {
  const ir::FloatMode& mode = builder_.shader().floatMode;
  return mode.mustFlush && !mode.keepsDenormals(ir::bitsOf(builder_.typeOf(value))) ? multiply(value, 1) : value;
}

Value FloatMath::multiplyAdd(Value a, Value b, Value c) const {
  return flags_.has(ir::Flag::Exact) ? add(multiply(a, b), c) : emit(Op::Fma, a, b, c);
}

// The hardware's 64-bit estimate has only single precision.
Value FloatMath::inverseSquareRoot(Value a) const {
  if (builder_.typeOf(a) != ir::Type::B64) return emit(Op::FRsq, a);
  const Value root = emit(Op::FSqrt, a);
  return divide(number(a, 1), root);
}

Value FloatMath::copySign(Value magnitude, Value sign) const {
  const ir::Type type = builder_.typeOf(magnitude);
  return builder_.emit(Op::BitSelect, builder_.constant(type, lowBits(ir::bitsOf(type) - 1)), magnitude, sign);
}

Value FloatMath::dot(const Value* a, const Value* b, uint32_t count, uint32_t strideOfA) const {
  // A point's last coordinate is often one. Its term then needs no multiplication, if it comes first.
  const auto isOne = [&](Value value) { return value == number(value, 1); };
  const uint32_t last = count - 1;
  const uint32_t first = isOne(a[last * strideOfA]) || isOne(b[last]) ? last : 0;
  Value sum = multiply(a[first * strideOfA], b[first]);
  for (uint32_t i = 0; i < count; ++i)
    if (i != first) sum = multiplyAdd(a[i * strideOfA], b[i], sum);
  return sum;
}

}  // namespace wavecc::spirv
