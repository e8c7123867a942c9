// Dot products of narrow integers and of halves, which the hardware does a word at a time.
#include "spirv/instructions/families.h"
#include "spirv/instructions/scalar_math.h"

namespace wavecc::spirv {
namespace {

using enum spv::Op;
using enum Signedness;
using ir::Op;

struct DotKind {
  Signedness first, second;
  Op ofBytes, ofHalves;  // Nop if there is none.
};

// In the order of the opcodes.
constexpr DotKind kDotKinds[] = {
    {Signed, Signed, Op::SDot4, Op::SDot2},
    {Unsigned, Unsigned, Op::UDot4, Op::UDot2},
    {Signed, Unsigned, Op::SUDot4, Op::Nop},
};

// The operation that takes both operands as one word each, if its result is wide enough.
Op packedOperation(const Instruction& in, const DotKind& kind, const Type& operand, const Type& result) {
  if (operand.kind == Type::Kind::Scalar) {
    if (operand.width() != 32) in.invalid("a packed vector must have 32 bits");
    return kind.ofBytes;
  }
  if (operand.width() > result.width()) in.invalid("its result is narrower than the components");
  if (operand.scalarCount * operand.width() != 32) return Op::Nop;
  if (operand.width() == 8) return kind.ofBytes;
  return result.width() <= 32 ? kind.ofHalves : Op::Nop;
}

Value sumOfProducts(ir::Builder& builder, const DotKind& kind, Object a, Object b, ir::Type type) {
  Value sum;
  for (uint32_t i = 0; i < a.size(); ++i) {
    const Value first = resize(builder, a[i], type, kind.first);
    const Value product = builder.emit(Op::Mul, first, resize(builder, b[i], type, kind.second));
    sum = sum ? builder.emit(Op::Add, sum, product) : product;
  }
  return sum;
}

}  // namespace

void readIntegerDot(Context& context, const Instruction& in) {
  const DotKind& kind = kDotKinds[(uint32_t(in.opcode()) - uint32_t(OpSDot)) % std::size(kDotKinds)];
  const Type& type = context.resultType(in, Category::Integer, 1);
  const Object a = context.numbers(in, 3, Category::Integer);
  const Object b = context.object(in, 4, *a.type);
  const Value accumulator = in.opcode() >= OpSDotAccSat ? context.object(in, 5, type)[0] : Value();

  ir::Builder& builder = context.builder;
  Value sum;
  if (const Op op = packedOperation(in, kind, *a.type, type); op != Op::Nop) {
    const Value first = builder.collect(a.scalars());
    const Value second = builder.collect(b.scalars());
    if (accumulator && type.width() == 32)
      return context.defineScalar(in, type, builder.emit(op, first, second, accumulator, ir::Flag::Saturate));
    sum = resize(builder, builder.emit(op, first, second, builder.word(0)), type.scalar, kind.first);
  } else {
    sum = sumOfProducts(builder, kind, a, b, type.scalar);
  }
  if (accumulator) sum = builder.emit(kind.first == Signed ? Op::SAddSat : Op::UAddSat, sum, accumulator);
  context.defineScalar(in, type, sum);
}

void readMixedDot(Context& context, const Instruction& in) {
  const Type& type = context.resultType(in, Category::Float, 1, in.opcode() == kOpFDot2MixAcc32 ? 32 : 16);
  const FloatMath math(context, in);
  const Value a = context.builder.collect(context.numbers(in, 3, Category::Float, 2, 16).scalars());
  const Value b = context.builder.collect(context.numbers(in, 4, Category::Float, 2, 16).scalars());
  const Value accumulator = math.convert(context.object(in, 5, type)[0], ir::Type::B32);
  context.defineScalar(in, type, math.convert(math.emit(Op::FDot2, a, b, accumulator), type.scalar));
}

}  // namespace wavecc::spirv
