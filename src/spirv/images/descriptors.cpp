#include "spirv/images/descriptors.h"

namespace wavecc::spirv {
namespace {

using ir::Op;
using Kind = Type::Kind;

// The second flag means nothing to a descriptor, and the first keeps one right that reaches its access through a phi.
constexpr ir::Flags kProvisional = {ir::Flag::NonUniform, ir::Flag::NonTemporal};

Value* appendDescriptors(ir::Builder& builder, const Pointer& pointer, const Type& type, Value element, Value* next) {
  if (type.element) {
    const Value first = builder.emit(Op::Mul, element, builder.word(type.length));
    for (uint32_t i = 0; i < type.length; ++i)
      next = appendDescriptors(builder, pointer, *type.element, builder.emit(Op::Add, first, builder.word(i)), next);
    return next;
  }
  ir::Flags flags;
  if (!builder.constantOf(element)) flags = pointer.marks.has(Mark::NonUniform) ? ir::Flag::NonUniform : kProvisional;
  const auto describe = [&](Op op, ir::Type width) {
    return builder.emit(
        {.op = op, .type = width, .flags = flags, .operands = {element}, .immediate = pointer.resource});
  };
  const bool isTexelBuffer = type.kind != Kind::Sampler && type.scalar == ir::Type::B128;
  if (type.kind != Kind::Sampler)
    *next++ = describe(isTexelBuffer ? Op::BufferDescriptor : Op::ImageDescriptor, type.scalar);
  if (type.kind != Kind::Image)
    *next++ = isTexelBuffer ? builder.undefined(ir::Type::B128) : describe(Op::SamplerDescriptor, ir::Type::B128);
  return next;
}

}  // namespace

void loadDescriptors(Context& context, const Pointer& pointer, Value* values) {
  context.storage.addImageMarks(pointer.resource, pointer.marks);
  appendDescriptors(context.builder, pointer, *pointer.pointee, pointer.base, values);
}

std::array<Value, 2> descriptorsAt(Context& context, const Instruction& in, uint32_t word, Kind kind) {
  if (context.kernel) in.unsupported();  // Its images are addresses.
  const Object object = context.object(in, word);
  if (object.type->kind != kind)
    in.invalid("%{} must be {}", in[word],
               kind == Kind::Image     ? "an image"
               : kind == Kind::Sampler ? "a sampler"
                                       : "a sampled image");
  std::array<Value, 2> descriptors;
  const Marks marks = context.module.marks(in[word]);
  for (uint32_t i = 0; i < object.size(); ++i)
    descriptors[i] = marks.has(Mark::NonUniform) ? descriptorForAccess(context.builder, object[i], marks) : object[i];
  return descriptors;
}

Value descriptorForAccess(ir::Builder& builder, Value descriptor, Marks marks) {
  ir::Instruction source = builder[descriptor];
  if (!ir::isDescriptor(source.op) || source.flags != kProvisional) return descriptor;
  source.flags = marks.has(Mark::NonUniform) ? ir::Flag::NonUniform : ir::Flags();
  return builder.emit(source);
}

Image imageAt(Context& context, const Instruction& in, uint32_t word, Kind kind) {
  const auto [descriptor, sampler] = descriptorsAt(context, in, word, kind);
  return {describeImage(context.module, context.types, in, *context.object(in, word).type),
          descriptorForAccess(context.builder, descriptor),
          sampler ? descriptorForAccess(context.builder, sampler) : sampler};
}

Marks marksOfImage(const Context& context, Value descriptor) {
  const ir::Instruction& source = context.builder[descriptor];
  return context.storage.imageMarks(ir::isDescriptor(source.op) ? std::optional(source.immediate) : std::nullopt);
}

}  // namespace wavecc::spirv
