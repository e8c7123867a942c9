#include "spirv/memory/built_ins.h"

#include "spirv/instructions/scalar_math.h"
#include "support/bits.h"

namespace wavecc::spirv {
namespace {

using enum spv::BuiltIn;
using ir::Op;
using ir::SystemValue;

Value alongAxis(ir::Builder& builder, SystemValue x, uint32_t axis) {
  return builder.systemValue(SystemValue(uint32_t(x) + axis));
}

Value localId(ir::Builder& builder, uint32_t axis) {
  return builder.shader().workgroupSize[axis] == 1 ? builder.word(0) : alongAxis(builder, SystemValue::LocalIdX, axis);
}

Value readAxis(ir::Builder& builder, spv::BuiltIn builtIn, uint32_t axis) {
  const Value size = builder.word(builder.shader().workgroupSize[axis]);
  switch (builtIn) {
    case NumWorkgroups: return alongAxis(builder, SystemValue::WorkgroupCountX, axis);
    case WorkgroupId: return alongAxis(builder, SystemValue::WorkgroupIdX, axis);
    case LocalInvocationId: return localId(builder, axis);
    case GlobalInvocationId: {
      const Value first = builder.emit(Op::Mul, alongAxis(builder, SystemValue::WorkgroupIdX, axis), size);
      return builder.emit(Op::Add, first, localId(builder, axis));
    }
    default: return size;
  }
}

Value laneMask(ir::Builder& builder, spv::BuiltIn builtIn) {
  const auto shifted = [&](uint64_t bits) {
    return builder.emit(Op::Shl, builder.constant(ir::Type::B64, bits), builder.emit(Op::LaneId));
  };
  switch (builtIn) {
    case SubgroupGeMask: return shifted(~uint64_t{0});
    case SubgroupGtMask: return shifted(~uint64_t{1});
    case SubgroupLeMask: return builder.emit(Op::Not, shifted(~uint64_t{1}));
    case SubgroupLtMask: return builder.emit(Op::Not, shifted(~uint64_t{0}));
    default: return shifted(1);
  }
}

Value readScalar(ir::Builder& builder, const Instruction& user, spv::BuiltIn builtIn) {
  const ir::Shader& shader = builder.shader();
  const uint32_t waveCount = divideRoundingUp(shader.workgroupLanes(), shader.waveSize);
  switch (builtIn) {
    case LocalInvocationIndex:
      if (shader.workgroupLanes() == shader.workgroupSize[0]) return localId(builder, 0);
      return builder.systemValue(SystemValue::LocalIndex);
    case SubgroupSize: return builder.word(shader.waveSize);
    case NumSubgroups: return builder.word(waveCount);
    case SubgroupId: return waveCount == 1 ? builder.word(0) : builder.systemValue(SystemValue::SubgroupId);
    case SubgroupLocalInvocationId: return builder.emit(Op::LaneId);
    case DeviceIndex: return builder.word(0);  // A device group has one device.
    default: user.unsupported("the built-in {} is not supported", nameOf(builtIn));
  }
}

spv::BuiltIn builtInOfMember(Context& context, const Instruction& user, const Type& block, uint32_t member) {
  const Module& module = context.module;
  for (DecorationId id = module.firstDecoration(block.id); id; id = module.decorations[id].next) {
    context.spend(user, 1);
    const Decoration& decoration = module.decorations[id];
    if (decoration.member == member && decoration.kind == spv::Decoration::BuiltIn)
      return spv::BuiltIn(decoration.value);
  }
  user.invalid("member {} of the input %{} is not a built-in", member, block.id);
}

void requireIntegers(const Instruction& variable, const Type& type) {
  if (type.category != Category::Integer) variable.invalid("a compute built-in must be an integer or a vector");
}

}  // namespace

Value readBuiltIn(Context& context, const Instruction& user, spv::BuiltIn builtIn, uint32_t component) {
  if (builtIn >= SubgroupEqMask && builtIn <= SubgroupLtMask)
    return ballotWord(context.builder, laneMask(context.builder, builtIn), component);
  const bool hasAxes = builtIn >= NumWorkgroups && builtIn <= GlobalInvocationId;
  if (hasAxes && component < 3) return readAxis(context.builder, builtIn, component);
  if (component > 0) user.invalid("the built-in {} has no component {}", nameOf(builtIn), component);
  return readScalar(context.builder, user, builtIn);
}

Pointer placeBuiltIn(Context& context, const Instruction& variable, const Type& type) {
  if (type.kind == Type::Kind::Struct) {
    context.requireValueType(variable, type);
    for (uint32_t i = 0; i < type.length; ++i) requireIntegers(variable, type.part(i));
    return {.pointee = &type, .kind = Pointer::Kind::BuiltIn, .declared = &type};
  }
  const std::optional<uint32_t> builtIn = context.module.decoration(variable.result(), spv::Decoration::BuiltIn);
  if (!builtIn) variable.invalid("an Input of a compute shader must be a built-in");
  requireIntegers(variable, type);
  return {.pointee = &type, .kind = Pointer::Kind::BuiltIn, .resource = *builtIn};
}

Value loadBuiltInScalar(Context& context, const Instruction& user, const Pointer& pointer, uint32_t scalar) {
  scalar += pointer.immediate;
  auto builtIn = spv::BuiltIn(pointer.resource);
  const Type* type = pointer.pointee;
  if (const Type* block = pointer.declared) {
    uint32_t member = block->length - 1;
    while (block->firstScalarOf(member) > scalar) --member;
    context.spend(user, block->length);
    builtIn = builtInOfMember(context, user, *block, member);
    type = &block->part(member);
    scalar -= block->firstScalarOf(member);
  }
  return resize(context.builder, readBuiltIn(context, user, builtIn, scalar), type->scalar);
}

}  // namespace wavecc::spirv
