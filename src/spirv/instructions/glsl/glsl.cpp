// GLSL.std.450: the functions that work component by component, and the way to the others.
#include "spirv/instructions/glsl/glsl.h"

#include "spirv/graphics/instructions.h"
#include "spirv/instructions/families.h"
#include "spirv/memory/access.h"

namespace wavecc::spirv {
namespace {

using enum Category;
using ir::Op;
using Arguments = std::array<Value, 3>;

// For functions whose arguments all have the type of the result.
template <typename Compute>
void mapComponents(Context& context, const Instruction& in, Category category, uint32_t arity, Compute compute) {
  const Type& type = context.resultType(in, category);
  std::array<Object, 3> operands = {};
  for (uint32_t i = 0; i < arity; ++i) operands[i] = context.object(in, kFirstArgument + i, type);
  context.define(in, type, [&](uint32_t component) {
    Arguments arguments;
    for (uint32_t i = 0; i < arity; ++i) arguments[i] = operands[i][component];
    return compute(arguments);
  });
}

void readDirect(Context& context, const Instruction& in, Category category, Op op, ir::Flags flags = {}) {
  mapComponents(context, in, category, ir::info(op).operandCount,
                [&](const Arguments& a) { return context.builder.emit(op, a[0], a[1], a[2], flags); });
}

void readClamp(Context& context, const Instruction& in, Category category, Op max, Op min, ir::Flags flags = {}) {
  ir::Builder& builder = context.builder;
  mapComponents(context, in, category, 3, [&](const Arguments& a) {
    return builder.emit(min, builder.emit(max, a[0], a[1], {}, flags), a[2], {}, flags);
  });
}

Value absolute(const FloatMath& math, const Arguments& a) { return math.flushIfRequired(math.absolute(a[0])); }

Value sign(const FloatMath& math, const Arguments& a) {
  const ir::Builder& builder = math.builder();
  if (math.isOrdinary() && builder.typeOf(a[0]) == ir::Type::B32 && !builder.shader().floatMode.keepDenormals32) {
    // Every normal number scales to beyond one.
    const Value scaled = math.exact().multiply(a[0], 0x1p127);
    return math.emit(Op::FMin, math.emit(Op::FMax, scaled, math.number(scaled, -1)), math.number(scaled, 1));
  }
  const Value unit = math.copySign(math.number(a[0], 1), a[0]);
  return math.select(math.emit(Op::FNe, a[0], math.number(a[0], 0)), unit, a[0]);
}

// This form gives both ends exactly.
Value mix(const FloatMath& math, const Arguments& a) {
  const auto [x, y, weight] = a;
  if (const ir::Instruction choice = math.builder()[weight]; choice.op == Op::Select && math.isOrdinary()) {
    const auto [condition, ifTrue, ifFalse] = choice.operands;
    const Value zero = math.number(weight, 0);
    const Value one = math.number(weight, 1);
    if (ifTrue == one && ifFalse == zero) return math.select(condition, y, x);
    if (ifTrue == zero && ifFalse == one) return math.select(condition, x, y);
  }
  return math.multiplyAdd(weight, y, math.multiplyAdd(math.negate(weight), x, x));
}

Value step(const FloatMath& math, const Arguments& a) {
  const Value below = math.less(a[1], a[0]);
  const Value zero = math.number(a[0], 0);
  return math.select(below, zero, math.number(a[0], 1));
}

Value smoothStep(const FloatMath& math, const Arguments& a) {
  const auto [low, high, x] = a;
  const Value range = math.subtract(high, low);
  const Value t = math.emit(Op::FSaturate, math.divide(math.subtract(x, low), range));
  const Value three = math.number(t, 3);
  const Value factor = math.multiplyAdd(t, math.number(t, -2), three);
  return math.multiply(math.multiply(t, t), factor);
}

Value inverseSquareRoot(const FloatMath& math, const Arguments& a) { return math.inverseSquareRoot(a[0]); }

void readFormula(Context& context, const Instruction& in, uint32_t arity,
                 Value (*formula)(const FloatMath&, const Arguments&)) {
  const FloatMath math(context, in);
  mapComponents(context, in, Float, arity, [&](const Arguments& a) { return formula(math, a); });
}

void readElementary(Context& context, const Instruction& in) {
  const GLSLstd450 function = glslFunction(in);
  if (context.resultType(in, Float).width() > 32)
    in.invalid("{} takes only 16-bit and 32-bit floats", nameOf(function));
  const FloatMath math(context, in);
  mapComponents(context, in, Float, function == GLSLstd450Atan2 || function == GLSLstd450Pow ? 2 : 1,
                [&](const Arguments& a) { return elementaryFunction(math, function, a[0], a[1]); });
}

Value clampSigned(ir::Builder& builder, Value value, int64_t limit) {
  const ir::Type type = builder.typeOf(value);
  const Value atLeast = builder.emit(Op::SMax, value, builder.constant(type, -limit));
  return builder.emit(Op::SMin, atLeast, builder.constant(type, limit));
}

// Gives a B32, which is -1 if there is no such bit.
Value findBit(ir::Builder& builder, GLSLstd450 function, Value value) {
  if (function == GLSLstd450FindILsb) return builder.emit(Op::TrailingZeros, value);
  const Value top = builder.word(ir::bitsOf(builder.typeOf(value)) - 1);
  if (function == GLSLstd450FindSMsb) value = builder.emit(Op::Xor, value, builder.emit(Op::SShr, value, top));
  // Xor subtracts a count from the top position, and Or keeps the -1.
  const Value zeros = builder.emit(Op::LeadingZeros, value);
  const Value none = builder.emit(Op::SShr, zeros, builder.word(31));
  return builder.emit(Op::Or, builder.emit(Op::Xor, zeros, top), none);
}

void readFindBit(Context& context, const Instruction& in) {
  const Type& type = context.resultType(in, Integer);
  const Object value = context.numbers(in, kFirstArgument, Integer, type.scalarCount);
  context.define(in, type, [&](uint32_t i) {
    return resize(context.builder, findBit(context.builder, glslFunction(in), value[i]), type.scalar,
                  Signedness::Signed);
  });
}

void readLdexp(Context& context, const Instruction& in) {
  const Type& type = context.resultType(in, Float);
  const Object x = context.object(in, kFirstArgument, type);
  const Object exponent = context.numbers(in, kFirstArgument + 1, Integer, type.scalarCount);
  const FloatMath math(context, in);
  context.define(in, type, [&](uint32_t i) {
    const Value narrow =
        exponent.type->width() > 32 ? clampSigned(context.builder, exponent[i], INT32_MAX) : exponent[i];
    return math.emit(Op::FLdexp, x[i], resize(context.builder, narrow, ir::Type::B32, Signedness::Signed));
  });
}

// Modf and Frexp give two results: the second through a pointer, or both as a structure.
void readSplit(Context& context, const Instruction& in, bool isFrexp, bool throughPointer) {
  const Object x = context.numbers(in, kFirstArgument, Float);
  const Type& type = context.resultType(in);
  if (!throughPointer && (type.kind != Type::Kind::Struct || type.length != 2))
    in.invalid("its result must be a structure of two members");
  const Pointer* pointer = throughPointer ? &context.pointer(in, kFirstArgument + 1) : nullptr;
  const Type& second = pointer ? *pointer->pointee : type.part(1);
  context.requireSameShape(in, *x.type, pointer ? type : type.part(0));
  if (!isFrexp) context.requireSameShape(in, *x.type, second);
  if (isFrexp && (second.category != Integer || second.scalarCount != x.size()))
    in.invalid("its exponent must be an integer for each component");

  const FloatMath math(context, in);
  auto* values = context.arena.allocate<Value>(2 * x.size());
  Value* seconds = values + x.size();
  for (uint32_t i = 0; i < x.size(); ++i) {
    if (isFrexp) {
      values[i] = math.emit(Op::FMantissa, x[i]);
      seconds[i] = resize(context.builder, math.emit(Op::FExponent, x[i]), second.scalar, Signedness::Signed);
    } else {
      seconds[i] = math.emit(Op::FTrunc, x[i]);
      values[i] = math.subtract(x[i], seconds[i]);
    }
  }
  if (pointer) store(context, in, *pointer, {&second, seconds});
  context.define(in, {&type, values});
}

}  // namespace

void readGlsl(Context& context, const Instruction& in) {
  if (context.kernel) in.unsupported("a kernel cannot use GLSL.std.450");
  if (in[4] >= GLSLstd450Count) in.invalid("GLSL.std.450 has no instruction {}", in[4]);
  const GLSLstd450 function = glslFunction(in);
  if (function >= GLSLstd450Radians && function <= GLSLstd450Log2) return readElementary(context, in);
  if (function >= GLSLstd450PackSnorm4x8 && function <= GLSLstd450UnpackDouble2x32) return readGlslPacking(context, in);
  if (function >= GLSLstd450Length && function <= GLSLstd450Refract) return readGlslGeometry(context, in);

  const ir::Flags flags = FloatMath(context, in).flags();
  switch (function) {
    case GLSLstd450Round:
    case GLSLstd450RoundEven: return readDirect(context, in, Float, Op::FRoundEven, flags);
    case GLSLstd450Trunc: return readDirect(context, in, Float, Op::FTrunc, flags);
    case GLSLstd450Floor: return readDirect(context, in, Float, Op::FFloor, flags);
    case GLSLstd450Ceil: return readDirect(context, in, Float, Op::FCeil, flags);
    case GLSLstd450Fract: return readDirect(context, in, Float, Op::FFract, flags);
    case GLSLstd450FAbs: return readFormula(context, in, 1, absolute);
    case GLSLstd450Sqrt: return readDirect(context, in, Float, Op::FSqrt, flags);
    case GLSLstd450Fma: return readDirect(context, in, Float, Op::Fma, flags);
    case GLSLstd450FMin: return readDirect(context, in, Float, Op::FMin, flags);
    case GLSLstd450FMax: return readDirect(context, in, Float, Op::FMax, flags);
    case GLSLstd450NMin: return readDirect(context, in, Float, Op::FMin, ir::Flag::Exact);
    case GLSLstd450NMax: return readDirect(context, in, Float, Op::FMax, ir::Flag::Exact);
    case GLSLstd450SAbs: return readDirect(context, in, Integer, Op::SAbs);
    case GLSLstd450UMin: return readDirect(context, in, Integer, Op::UMin);
    case GLSLstd450UMax: return readDirect(context, in, Integer, Op::UMax);
    case GLSLstd450SMin: return readDirect(context, in, Integer, Op::SMin);
    case GLSLstd450SMax: return readDirect(context, in, Integer, Op::SMax);
    case GLSLstd450FClamp: return readClamp(context, in, Float, Op::FMax, Op::FMin, flags);
    case GLSLstd450NClamp: return readClamp(context, in, Float, Op::FMax, Op::FMin, ir::Flag::Exact);
    case GLSLstd450UClamp: return readClamp(context, in, Integer, Op::UMax, Op::UMin);
    case GLSLstd450SClamp: return readClamp(context, in, Integer, Op::SMax, Op::SMin);
    case GLSLstd450FSign: return readFormula(context, in, 1, sign);
    case GLSLstd450InverseSqrt: return readFormula(context, in, 1, inverseSquareRoot);
    case GLSLstd450Step: return readFormula(context, in, 2, step);
    case GLSLstd450FMix: return readFormula(context, in, 3, mix);
    case GLSLstd450SmoothStep: return readFormula(context, in, 3, smoothStep);
    case GLSLstd450SSign:
      return mapComponents(context, in, Integer, 1,
                           [&](const Arguments& a) { return clampSigned(context.builder, a[0], 1); });
    case GLSLstd450FindILsb:
    case GLSLstd450FindSMsb:
    case GLSLstd450FindUMsb: return readFindBit(context, in);
    case GLSLstd450Ldexp: return readLdexp(context, in);
    case GLSLstd450Modf:
    case GLSLstd450ModfStruct: return readSplit(context, in, false, function == GLSLstd450Modf);
    case GLSLstd450Frexp:
    case GLSLstd450FrexpStruct: return readSplit(context, in, true, function == GLSLstd450Frexp);
    case GLSLstd450InterpolateAtCentroid:
    case GLSLstd450InterpolateAtSample:
    case GLSLstd450InterpolateAtOffset: return readInterpolateAt(context, in);
    case GLSLstd450Determinant:
    case GLSLstd450MatrixInverse: return readGlslMatrix(context, in);
    default: in.unsupported("{} is not supported", nameOf(function));
  }
}

}  // namespace wavecc::spirv
