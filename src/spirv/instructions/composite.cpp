// Instructions that only rearrange or choose among the scalars of their operands.
#include <algorithm>

#include "spirv/instructions/families.h"
#include "spirv/instructions/scalar_math.h"

namespace wavecc::spirv {
namespace {

using enum spv::Op;

constexpr uint32_t kUndefinedComponent = UINT32_MAX;

struct Part {
  const Type* type;
  uint32_t firstScalar = 0;
};

Part partAt(Context& context, const Instruction& in, const Type& whole, uint32_t firstWord) {
  context.spend(in, in.size());
  Part part{&whole};
  for (uint32_t word = firstWord; word < in.size(); ++word) {
    uint32_t index = in[word];
    // A module cannot know how many elements a lane has, and may name more in code that never runs.
    if (part.type->kind == Type::Kind::CooperativeMatrix) index = std::min(index, part.type->length - 1);
    if (index >= part.type->length) in.invalid("the index {} is out of range", index);
    part = {&part.type->part(index), part.firstScalar + part.type->firstScalarOf(index)};
  }
  return part;
}

const Type& componentOf(const Instruction& in, const Type& vector) {
  if (vector.kind != Type::Kind::Vector) in.invalid("the type %{} must be a vector", vector.id);
  return *vector.element;
}

void readExtract(Context& context, const Instruction& in) {
  const Object whole = context.object(in, 3);
  const Part part = partAt(context, in, *whole.type, 4);
  context.requireSameShape(in, *part.type, context.resultType(in));
  context.define(in, {&context.resultType(in), whole.values + part.firstScalar});
}

void readInsert(Context& context, const Instruction& in) {
  const Type& type = context.resultType(in);
  const Object whole = context.object(in, 4, type);
  const Part part = partAt(context, in, type, 5);
  const Object piece = context.object(in, 3, *part.type);
  Value* values = context.allocate(in, type);
  std::ranges::copy(whole.scalars(), values);
  std::ranges::copy(piece.scalars(), values + part.firstScalar);
  context.define(in, {&type, values});
}

void readConstruct(Context& context, const Instruction& in) {
  const Type& type = context.resultType(in);
  if (type.kind == Type::Kind::CooperativeMatrix) {
    if (in.size() != 4) in.invalid("it needs one constituent");
    return context.defineScalar(in, type, context.object(in, 3, *type.element)[0]);
  }
  Value* values = context.allocate(in, type);
  const bool isVector = type.kind == Type::Kind::Vector;
  if (!isVector && in.size() - 3 != type.length) in.invalid("it needs {} constituents", type.length);
  uint32_t filled = 0;
  for (uint32_t word = 3; word < in.size(); ++word) {
    const Object part = isVector ? context.numbers(in, word, type.category, 0, type.width())
                                 : context.object(in, word, type.part(word - 3));
    if (filled + part.size() > type.scalarCount) in.invalid("it has too many components");
    std::ranges::copy(part.scalars(), values + filled);
    filled += part.size();
  }
  if (filled != type.scalarCount) in.invalid("it has too few components");
  context.define(in, {&type, values});
}

void readShuffle(Context& context, const Instruction& in) {
  const Type& type = context.resultType(in);
  const Type& component = componentOf(in, type);
  const Object first = context.numbers(in, 3, component.category, 0, component.width());
  context.define(in, type, [&](uint32_t i) {
    const uint32_t index = in[5 + i];
    if (index == kUndefinedComponent) return context.builder.undefined(type.scalar);
    if (index < first.size()) return first[index];
    // Only now, since clang-22 may give an unused operand the wrong type.
    const Object second = context.numbers(in, 4, component.category, 0, component.width());
    if (index >= first.size() + second.size()) in.invalid("the component {} is out of range", index);
    return second[index - first.size()];
  });
}

void readExtractDynamic(Context& context, const Instruction& in) {
  const Object vector = context.object(in, 3);
  context.requireSameShape(in, componentOf(in, *vector.type), context.resultType(in));
  const Value index = context.index(in, 4);
  Value result = vector[0];
  for (uint32_t i = 1; i < vector.size(); ++i) result = replaceIfChosen(context.builder, index, i, vector[i], result);
  context.defineScalar(in, context.resultType(in), result);
}

void readInsertDynamic(Context& context, const Instruction& in) {
  const Type& type = context.resultType(in);
  const Object vector = context.object(in, 3, type);
  const Value component = context.object(in, 4, componentOf(in, type))[0];
  const Value index = context.index(in, 5);
  context.define(in, type,
                 [&](uint32_t i) { return replaceIfChosen(context.builder, index, i, component, vector[i]); });
}

void readTranspose(Context& context, const Instruction& in) {
  const Type& type = context.resultType(in);
  const Object matrix = context.object(in, 3);
  if (type.kind != Type::Kind::Matrix || matrix.type->kind != Type::Kind::Matrix ||
      matrix.type->scalar != type.scalar || matrix.type->length != type.element->length ||
      matrix.size() != type.scalarCount)
    in.invalid("its result must be a matrix with its operand's rows as columns");
  const uint32_t rows = type.element->length;
  context.define(in, type, [&](uint32_t i) { return matrix[i % rows * type.length + i / rows]; });
}

void readSelect(Context& context, const Instruction& in) {
  const Type& type = context.resultType(in);
  const Object condition = context.numbers(in, 3, Category::Bool);
  if (condition.size() > 1 && (type.kind != Type::Kind::Vector || type.length != condition.size()))
    in.invalid("its condition and its result differ in length");
  const Object a = context.object(in, 4, type);
  const Object b = context.object(in, 5, type);
  context.define(in, type, [&](uint32_t i) {
    return context.builder.emit(ir::Op::Select, condition[condition.size() > 1 ? i : 0], a[i], b[i]);
  });
}

}  // namespace

void readComposite(Context& context, const Instruction& in) {
  switch (in.opcode()) {
    case OpCompositeExtract: return readExtract(context, in);
    case OpCompositeInsert: return readInsert(context, in);
    case OpCompositeConstruct: return readConstruct(context, in);
    case OpVectorShuffle: return readShuffle(context, in);
    case OpVectorExtractDynamic: return readExtractDynamic(context, in);
    case OpVectorInsertDynamic: return readInsertDynamic(context, in);
    case OpTranspose: return readTranspose(context, in);
    case OpSelect: return readSelect(context, in);
    case OpCopyObject:
    case OpCopyLogical:
    case OpExpectKHR: return context.defineCopy(in, in, in[3]);
    default: in.unsupported();
  }
}

}  // namespace wavecc::spirv
