// Products of float vectors and matrices.
#include <algorithm>

#include "spirv/instructions/families.h"
#include "spirv/instructions/scalar_math.h"

namespace wavecc::spirv {
namespace {

using enum spv::Op;

// The part that an operand or a result plays in a matrix product.
enum class Role : uint8_t { Scalar, Row, Column, Matrix };

struct Dimensions {
  uint32_t rows, columns;
};

Dimensions dimensionsOf(const Instruction& in, const Type& type, Role role) {
  if (role == Role::Matrix) {
    if (type.kind != Type::Kind::Matrix) in.invalid("the type %{} must be a matrix", type.id);
    return {type.element->length, type.length};
  }
  if (type.category != Category::Float || (role == Role::Scalar) != (type.kind == Type::Kind::Scalar))
    in.invalid("the type %{} must be a float {}", type.id, role == Role::Scalar ? "scalar" : "vector");
  return role == Role::Row ? Dimensions{1, type.scalarCount} : Dimensions{type.scalarCount, 1};
}

void readProduct(Context& context, const Instruction& in, Role leftRole, Role rightRole, Role resultRole) {
  const Type& type = context.resultType(in);
  const Object a = context.object(in, 3);
  const Object b = context.object(in, 4);
  const Dimensions left = dimensionsOf(in, *a.type, leftRole);
  const Dimensions right = dimensionsOf(in, *b.type, rightRole);
  const Dimensions result = dimensionsOf(in, type, resultRole);
  if (left.columns != right.rows || result.rows != left.rows || result.columns != right.columns ||
      a.type->scalar != type.scalar || b.type->scalar != type.scalar)
    in.invalid("its operands and its result do not fit together");

  const FloatMath math(context, in);
  context.define(in, type, [&](uint32_t i) {
    return math.dot(a.values + i % result.rows, b.values + i / result.rows * right.rows, left.columns, left.rows);
  });
}

// The factor that all components have just been multiplied by, or none.
Value commonFactor(const ir::Builder& builder, Object a) {
  const auto isProduct = [&](Value value) {
    return builder[value].op == ir::Op::FMul && !builder[value].flags.has(ir::Flag::Exact);
  };
  if (a.size() < 3 || !std::all_of(a.values, a.values + a.size(), isProduct)) return {};
  for (unsigned side = 0; side < 2; ++side) {
    const Value factor = builder[a[0]].operands[side];
    const auto hasFactor = [&](Value product) { return std::ranges::count(builder[product].operands, factor) > 0; };
    if (std::all_of(a.values + 1, a.values + a.size(), hasFactor)) return factor;
  }
  return {};
}

void readScale(Context& context, const Instruction& in, Role role) {
  const Type& type = context.resultType(in);
  dimensionsOf(in, type, role);
  const Object a = context.object(in, 3, type);
  const Value factor = context.numbers(in, 4, Category::Float, 1, type.width())[0];
  const FloatMath math(context, in);
  const ir::Builder& builder = context.builder;
  const Value earlier = math.isOrdinary() && type.scalar == ir::Type::B32 ? commonFactor(builder, a) : Value();
  if (!earlier) return context.define(in, type, [&](uint32_t i) { return math.multiply(a[i], factor); });
  const Value both = math.multiply(earlier, factor);
  context.define(in, type, [&](uint32_t i) {
    const ir::Instruction product = builder[a[i]];
    return math.multiply(product.operands[product.operands[0] == earlier], both);
  });
}

}  // namespace

void readLinearAlgebra(Context& context, const Instruction& in) {
  using enum Role;
  switch (in.opcode()) {
    case OpVectorTimesScalar: return readScale(context, in, Column);
    case OpMatrixTimesScalar:
      if (context.resultType(in).kind == Type::Kind::CooperativeMatrix) return readCooperativeMatrix(context, in);
      return readScale(context, in, Matrix);
    case OpVectorTimesMatrix: return readProduct(context, in, Row, Matrix, Row);
    case OpMatrixTimesVector: return readProduct(context, in, Matrix, Column, Column);
    case OpMatrixTimesMatrix: return readProduct(context, in, Matrix, Matrix, Matrix);
    case OpOuterProduct: return readProduct(context, in, Column, Row, Matrix);
    case OpDot: return readProduct(context, in, Row, Column, Scalar);
    default: in.unsupported();
  }
}

}  // namespace wavecc::spirv
