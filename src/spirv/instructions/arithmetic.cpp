// Arithmetic, logic and comparisons, component by component.
#include <limits>

#include "spirv/instructions/families.h"
#include "spirv/instructions/scalar_math.h"

namespace wavecc::spirv {
namespace {

using enum spv::Op;
using enum Category;
using ir::Op;

// How one IR operation gives a SPIR-V one.
enum class Twist : uint8_t { SwapOperands, NegateSecond, NegateResult };
using enum Twist;

struct Mapping {
  Category operands = None;
  Op op = Op::Nop;
  EnumSet<Twist, uint8_t> twists;
};

// clang-format off
constexpr std::pair<spv::Op, Mapping> kRows[] = {
    {OpIAdd,                   {Integer, Op::Add}},
    {OpISub,                   {Integer, Op::Sub}},
    {OpIMul,                   {Integer, Op::Mul}},
    {OpUDiv,                   {Integer, Op::UDiv}},
    {OpSDiv,                   {Integer, Op::SDiv}},
    {OpUMod,                   {Integer, Op::URem}},
    {OpSRem,                   {Integer, Op::SRem}},
    {OpSMod,                   {Integer, Op::SMod}},
    {OpBitwiseOr,              {Integer, Op::Or}},
    {OpBitwiseXor,             {Integer, Op::Xor}},
    {OpBitwiseAnd,             {Integer, Op::And}},
    {OpNot,                    {Integer, Op::Not}},
    {OpIEqual,                 {Integer, Op::Eq}},
    {OpINotEqual,              {Integer, Op::Ne}},
    {OpULessThan,              {Integer, Op::ULt}},
    {OpSLessThan,              {Integer, Op::SLt}},
    {OpULessThanEqual,         {Integer, Op::ULe}},
    {OpSLessThanEqual,         {Integer, Op::SLe}},
    {OpUGreaterThan,           {Integer, Op::ULt,  SwapOperands}},
    {OpSGreaterThan,           {Integer, Op::SLt,  SwapOperands}},
    {OpUGreaterThanEqual,      {Integer, Op::ULe,  SwapOperands}},
    {OpSGreaterThanEqual,      {Integer, Op::SLe,  SwapOperands}},
    {OpLogicalOr,              {Bool,    Op::Or}},
    {OpLogicalAnd,             {Bool,    Op::And}},
    {OpLogicalNot,             {Bool,    Op::Not}},
    {OpLogicalNotEqual,        {Bool,    Op::Xor}},
    {OpLogicalEqual,           {Bool,    Op::Xor,  NegateResult}},
    {OpFNegate,                {Float,   Op::FNeg}},
    {OpFAdd,                   {Float,   Op::FAdd}},
    {OpFSub,                   {Float,   Op::FAdd, NegateSecond}},
    {OpFMul,                   {Float,   Op::FMul}},
    {OpFDiv,                   {Float,   Op::FDiv}},
    {OpFOrdEqual,              {Float,   Op::FEq}},
    {OpFOrdNotEqual,           {Float,   Op::FNe}},
    {OpFOrdLessThan,           {Float,   Op::FLt}},
    {OpFOrdLessThanEqual,      {Float,   Op::FLe}},
    {OpFOrdGreaterThan,        {Float,   Op::FLt,  SwapOperands}},
    {OpFOrdGreaterThanEqual,   {Float,   Op::FLe,  SwapOperands}},
    {OpFUnordEqual,            {Float,   Op::FNe,  NegateResult}},
    {OpFUnordNotEqual,         {Float,   Op::FEq,  NegateResult}},
    {OpFUnordGreaterThan,      {Float,   Op::FLe,  NegateResult}},
    {OpFUnordGreaterThanEqual, {Float,   Op::FLt,  NegateResult}},
    {OpFUnordLessThan,         {Float,   Op::FLe,  {SwapOperands, NegateResult}}},
    {OpFUnordLessThanEqual,    {Float,   Op::FLt,  {SwapOperands, NegateResult}}},
};
// clang-format on

constexpr auto kMappings = [] {
  std::array<Mapping, size_t(OpNot) + 1> mappings = {};
  for (const auto& [opcode, mapping] : kRows) mappings[size_t(opcode)] = mapping;
  return mappings;
}();

void readMapped(Context& context, const Instruction& in, Mapping mapping) {
  const ir::OpInfo& facts = ir::info(mapping.op);
  Object a = context.numbers(in, 3, mapping.operands);
  const uint32_t count = a.size();
  const unsigned width = a.type->width();
  Object b = facts.operandCount == 2 ? context.numbers(in, 4, mapping.operands, count, width) : Object();
  const Type& type = facts.result == ir::ResultType::Bool ? context.resultType(in, Bool, count)
                                                          : context.resultType(in, mapping.operands, count, width);
  if (mapping.twists.has(SwapOperands)) std::swap(a, b);

  ir::Builder& builder = context.builder;
  const ir::Flags flags = mapping.operands == Float ? FloatMath(context, in).flags() : ir::Flags();
  context.define(in, type, [&](uint32_t i) {
    Value second = b.values ? b[i] : Value();
    if (mapping.twists.has(NegateSecond)) second = builder.emit(Op::FNeg, second, {}, {}, flags);
    const Value result =
        builder.emit({.op = mapping.op, .type = type.scalar, .flags = flags, .operands = {a[i], second}});
    if (mapping.op == Op::FNeg) return FloatMath(context, in).flushIfRequired(result);
    return mapping.twists.has(NegateResult) ? builder.emit(Op::Not, result) : result;
  });
}

void readNegate(Context& context, const Instruction& in) {
  const Type& type = context.resultType(in, Integer);
  const Object a = context.object(in, 3, type);
  const Value zero = context.builder.constant(type.scalar, 0);
  context.define(in, type, [&](uint32_t i) { return context.builder.emit(Op::Sub, zero, a[i]); });
}

void readShift(Context& context, const Instruction& in, Op op) {
  const Type& type = context.resultType(in, Integer);
  const Object base = context.numbers(in, 3, Integer, type.scalarCount, type.width());
  const Object count = context.numbers(in, 4, Integer, type.scalarCount);
  context.define(in, type, [&](uint32_t i) {
    return context.builder.emit(op, base[i], resize(context.builder, count[i], ir::Type::B32));
  });
}

void readRemainder(Context& context, const Instruction& in, Op rounding) {
  const Type& type = context.resultType(in, Float);
  const Object a = context.object(in, 3, type);
  const Object b = context.object(in, 4, type);
  const FloatMath math(context, in);
  context.define(in, type, [&](uint32_t i) {
    const Value quotient = math.emit(rounding, math.divide(a[i], b[i]));
    return math.multiplyAdd(math.negate(b[i]), quotient, a[i]);
  });
}

// The result is a structure of the low halves and the high halves.
void readWide(Context& context, const Instruction& in, Op low) {
  const Object a = context.numbers(in, 3, Integer);
  const Object b = context.object(in, 4, *a.type);
  const Type& type = context.resultType(in);
  if (type.kind != Type::Kind::Struct || type.length != 2) in.invalid("its result must be a structure of two members");
  for (const uint32_t member : {0, 1}) context.requireSameShape(in, type.part(member), *a.type);

  ir::Builder& builder = context.builder;
  Value* values = context.allocate(in, type);
  for (uint32_t i = 0; i < a.size(); ++i) {
    values[i] = builder.emit(low, a[i], b[i]);
    Value& high = values[a.size() + i];
    if (low == Op::Mul) {
      high = builder.emit(in.opcode() == OpUMulExtended ? Op::UMulHigh : Op::SMulHigh, a[i], b[i]);
    } else {
      const Value wrapped = low == Op::Add ? builder.emit(Op::ULt, values[i], a[i]) : builder.emit(Op::ULt, a[i], b[i]);
      high = zeroOrOne(builder, wrapped, a.type->scalar);
    }
  }
  context.define(in, {&type, values});
}

void readAnyOrAll(Context& context, const Instruction& in, Op op) {
  const Object vector = context.numbers(in, 3, Bool);
  Value result = vector[0];
  for (uint32_t i = 1; i < vector.size(); ++i) result = context.builder.emit(op, result, vector[i]);
  context.defineScalar(in, context.resultType(in, Bool, 1), result);
}

void readClassification(Context& context, const Instruction& in) {
  const Object x = context.numbers(in, 3, Float);
  const FloatMath math = FloatMath(context, in).exact();
  context.define(in, context.resultType(in, Bool, x.size()), [&](uint32_t i) {
    if (in.opcode() == OpIsNan) return context.builder.emit(Op::Not, math.emit(Op::FEq, x[i], x[i]));
    const Value magnitude = math.absolute(x[i]);
    return math.emit(Op::FEq, magnitude, math.number(magnitude, std::numeric_limits<double>::infinity()));
  });
}

}  // namespace

void readArithmetic(Context& context, const Instruction& in) {
  if (const Mapping mapping = kMappings[size_t(in.opcode())]; mapping.operands != None)
    return readMapped(context, in, mapping);
  switch (in.opcode()) {
    case OpSNegate: return readNegate(context, in);
    case OpShiftRightLogical: return readShift(context, in, Op::UShr);
    case OpShiftRightArithmetic: return readShift(context, in, Op::SShr);
    case OpShiftLeftLogical: return readShift(context, in, Op::Shl);
    case OpFRem: return readRemainder(context, in, Op::FTrunc);
    case OpFMod: return readRemainder(context, in, Op::FFloor);
    case OpIAddCarry: return readWide(context, in, Op::Add);
    case OpISubBorrow: return readWide(context, in, Op::Sub);
    case OpUMulExtended:
    case OpSMulExtended: return readWide(context, in, Op::Mul);
    case OpAny: return readAnyOrAll(context, in, Op::Or);
    case OpAll: return readAnyOrAll(context, in, Op::And);
    case OpIsNan:
    case OpIsInf: return readClassification(context, in);
    default: in.unsupported();
  }
}

}  // namespace wavecc::spirv
