#include "spirv/constants.h"

#include <algorithm>

#include "spirv/images/kernel_images.h"
#include "spirv/instructions/families.h"

namespace wavecc::spirv {
namespace {

using enum spv::Op;

uint64_t specialize(const Context& context, const Instruction& constant, uint64_t bits) {
  if (constant.opcode() < OpSpecConstantTrue || context.specializations.empty()) return bits;
  if (const std::optional<uint32_t> id = context.module.decoration(constant.result(), spv::Decoration::SpecId))
    for (const Specialization& specialization : context.specializations)
      if (specialization.id == *id) bits = specialization.bits;
  return bits;
}

void readBoolean(Context& context, const Instruction& constant, bool truth) {
  const Type& type = context.resultType(constant, Category::Bool, 1);
  context.defineScalar(constant, type, context.builder.boolean(specialize(context, constant, truth) != 0));
}

void readNumber(Context& context, const Instruction& constant) {
  const Type& type = context.resultType(constant);
  if (type.kind != Type::Kind::Scalar || type.category == Category::Bool) constant.invalid("its type is not a number");
  if (constant.size() != (type.width() > 32 ? 5 : 4)) constant.invalid("its value does not have the width of its type");
  const uint64_t bits = specialize(context, constant, constant.literal(3, type.width()));
  context.defineScalar(constant, type, context.builder.constant(type.scalar, bits));
}

void readConstituents(Context& context, const Instruction& constant) {
  const Type& type = context.resultType(constant);
  if (!type.element && type.kind != Type::Kind::Struct) constant.invalid("its type is not a composite");
  Value* values = context.allocate(constant, type);
  Value* next = values;
  for (uint32_t i = 0; i < type.length; ++i) {
    const Object part = context.objectNamed(constant, constituentOf(context, constant, type, i).result());
    next = std::ranges::copy(part.scalars(), next).out;
  }
  context.define(constant, {&type, values});
}

void readFilled(Context& context, const Instruction& constant) {
  const Type& type = context.resultType(constant);
  if (type.holdsDescriptors && constant.opcode() != OpUndef) constant.invalid("no image or sampler is null");
  const std::span<const Slot> slots = context.slots(constant, type);
  context.define(constant, type, [&](uint32_t i) {
    return constant.opcode() == OpUndef ? context.builder.undefined(slots[i].type)
                                        : context.builder.constant(slots[i].type, 0);
  });
}

}  // namespace

void readConstant(Context& context, const Instruction& user, const Instruction& constant) {
  switch (constant.opcode()) {
    case OpConstantTrue:
    case OpSpecConstantTrue: return readBoolean(context, constant, true);
    case OpConstantFalse:
    case OpSpecConstantFalse: return readBoolean(context, constant, false);
    case OpConstant:
    case OpSpecConstant: return readNumber(context, constant);
    case OpConstantComposite:
    case OpSpecConstantComposite: return readConstituents(context, constant);
    case OpConstantNull:
    case OpUndef: return readFilled(context, constant);
    case OpConstantSampler: return readConstantSampler(context, constant);
    default: user.invalid("an operand is an {}, which has no value here", nameOf(constant.opcode()));
  }
}

// The type is checked before the part is read, so recursion goes no deeper than types do.
Instruction constituentOf(Context& context, const Instruction& composite, const Type& type, uint32_t index) {
  const uint32_t count = type.kind == Type::Kind::CooperativeMatrix ? 1 : type.length;
  if (composite.size() - 3 != count) composite.invalid("it needs {} constituents", count);
  const uint32_t id = composite[3 + index % count];
  const Instruction part = context.module.definition(composite, id);
  const bool isValue = part.opcode() == OpUndef || isConstant(part.opcode());
  const bool isAddress = context.kernel && part.opcode() == OpVariable && context.module.isGlobal(part);
  if (!isAddress && (!isValue || part.offset() >= composite.offset()))
    composite.invalid("%{} is not an earlier constant", id);
  context.requireSameShape(composite, context.resultType(part), type.part(index));
  return part;
}

// That is all but its fourth word.
Instruction instructionNamedBy(Arena& arena, const Instruction& in) {
  auto* words = arena.allocate<uint32_t>(in.size() - 1);
  words[0] = (in.size() - 1) << spv::WordCountShift | (in[3] & spv::OpCodeMask);
  for (uint32_t word = 1; word < in.size() - 1; ++word) words[word] = in[word < 3 ? word : word + 1];
  return {words, in.offset()};
}

void readSpecConstantOp(Context& context, const Instruction& in) {
  const auto opcode = spv::Op(in[3]);
  if (!isFoldable(opcode)) in.unsupported("{} is not supported in a constant", nameOf(opcode));
  readInstruction(context, instructionNamedBy(context.arena, in));
}

}  // namespace wavecc::spirv
