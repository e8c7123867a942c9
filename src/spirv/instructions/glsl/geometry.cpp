// GLSL.std.450's functions of whole vectors and square matrices.
#include "spirv/instructions/glsl/glsl.h"

namespace wavecc::spirv {
namespace {

using ir::Op;

constexpr uint32_t kMostComponents = 4;

Value dot(const FloatMath& math, Object a, Object b) { return math.dot(a.values, b.values, a.size()); }

void readLength(Context& context, const Instruction& in, const FloatMath& math, Object x) {
  const Type& type = context.resultType(in, Category::Float, 1, x.type->width());
  std::array<Value, kMostComponents> differences;
  if (glslFunction(in) == GLSLstd450Distance) {
    const Object y = context.object(in, kFirstArgument + 1, *x.type);
    for (uint32_t i = 0; i < x.size(); ++i) differences[i] = math.subtract(x[i], y[i]);
    x.values = differences.data();
  }
  context.defineScalar(in, type, x.size() == 1 ? math.absolute(x[0]) : math.emit(Op::FSqrt, dot(math, x, x)));
}

void readCross(Context& context, const Instruction& in, const FloatMath& math, Object x, Object y) {
  context.define(in, context.resultType(in, Category::Float, 3), [&](uint32_t i) {
    const uint32_t next = (i + 1) % 3;
    const uint32_t last = (i + 2) % 3;
    return math.multiplyAdd(x[next], y[last], math.negate(math.multiply(x[last], y[next])));
  });
}

void readRefract(Context& context, const Instruction& in, const FloatMath& math, Object incident, Object normal) {
  const Type& type = context.resultType(in);
  const Value eta = math.convert(context.scalar(in, kFirstArgument + 2, Category::Float), type.scalar);
  const Value zero = math.number(eta, 0);
  const Value one = math.number(eta, 1);
  const Value cosine = dot(math, normal, incident);
  const Value sineSquared = math.multiplyAdd(math.negate(cosine), cosine, one);
  const Value k = math.multiplyAdd(math.negate(math.multiply(eta, eta)), sineSquared, one);
  const Value scale = math.negate(math.multiplyAdd(eta, cosine, math.emit(Op::FSqrt, k)));
  const Value reflectsTotally = math.less(k, zero);
  context.define(in, type, [&](uint32_t i) {
    return math.select(reflectsTotally, zero, math.multiplyAdd(scale, normal[i], math.multiply(eta, incident[i])));
  });
}

// Of the rows and columns in the two masks, by expansion along the first column. The builder shares equal minors.
Value determinant(const FloatMath& math, Object matrix, uint32_t rows, uint32_t columns) {
  const Value* column = matrix.values + std::countr_zero(columns) * matrix.type->length;
  if (std::has_single_bit(rows)) return column[std::countr_zero(rows)];
  Value sum;
  bool negative = false;
  for (uint32_t rest = rows; rest; rest &= rest - 1, negative = !negative) {
    const int row = std::countr_zero(rest);
    const Value minor = determinant(math, matrix, rows & ~(1U << row), columns & (columns - 1));
    const Value entry = negative ? math.negate(column[row]) : column[row];
    sum = sum ? math.multiplyAdd(entry, minor, sum) : math.multiply(entry, minor);
  }
  return sum;
}

}  // namespace

void readGlslGeometry(Context& context, const Instruction& in) {
  const FloatMath math(context, in);
  const GLSLstd450 function = glslFunction(in);
  const Object x = context.numbers(in, kFirstArgument, Category::Float);
  if (function == GLSLstd450Length || function == GLSLstd450Distance) return readLength(context, in, math, x);

  const Type& type = context.resultType(in);
  context.requireSameShape(in, *x.type, type);
  if (function == GLSLstd450Normalize) {
    const Value scale = math.inverseSquareRoot(dot(math, x, x));
    return context.define(in, type, [&](uint32_t i) { return math.multiply(x[i], scale); });
  }

  const Object y = context.object(in, kFirstArgument + 1, type);
  if (function == GLSLstd450Cross) return readCross(context, in, math, x, y);
  if (function == GLSLstd450Refract) return readRefract(context, in, math, x, y);
  if (function == GLSLstd450Reflect) {
    const Value scale = math.multiply(dot(math, x, y), -2);
    return context.define(in, type, [&](uint32_t i) { return math.multiplyAdd(scale, y[i], x[i]); });
  }
  const Value facesAway = math.less(dot(math, context.object(in, kFirstArgument + 2, type), y), 0);
  context.define(in, type, [&](uint32_t i) { return math.select(facesAway, x[i], math.negate(x[i])); });
}

void readGlslMatrix(Context& context, const Instruction& in) {
  const Object matrix = context.object(in, kFirstArgument);
  const uint32_t size = matrix.type->length;
  if (matrix.type->kind != Type::Kind::Matrix || matrix.size() != size * size)
    in.invalid("{} takes a square matrix", nameOf(glslFunction(in)));
  const FloatMath math(context, in);
  const uint32_t all = (1U << size) - 1;
  const Value whole = determinant(math, matrix, all, all);
  if (glslFunction(in) == GLSLstd450Determinant)
    return context.defineScalar(in, context.resultType(in, Category::Float, 1, matrix.type->width()), whole);

  const Type& type = context.resultType(in);
  context.requireSameShape(in, *matrix.type, type);
  const Value scale = math.divide(math.number(whole, 1), whole);
  context.define(in, type, [&](uint32_t i) {
    const uint32_t column = i / size;
    const uint32_t row = i % size;
    const Value minor = determinant(math, matrix, all & ~(1U << column), all & ~(1U << row));
    return math.multiply((row + column) % 2 ? math.negate(minor) : minor, scale);
  });
}

}  // namespace wavecc::spirv
