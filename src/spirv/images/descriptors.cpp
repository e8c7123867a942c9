#include "spirv/images/descriptors.h"

namespace wavecc::spirv {
namespace {

using ir::Op;
using Kind = Type::Kind;

Value* appendDescriptors(ir::Builder& builder, const Pointer& pointer, const Type& type, Value element, Value* next) {
  if (type.element) {
    const Value first = builder.emit(Op::Mul, element, builder.word(type.length));
    for (uint32_t i = 0; i < type.length; ++i)
      next = appendDescriptors(builder, pointer, *type.element, builder.emit(Op::Add, first, builder.word(i)), next);
    return next;
  }
  const auto describe = [&](Op op, ir::Type width) {
    return builder.emit({.op = op,
                         .type = width,
                         .flags = pointer.marks.has(Mark::NonUniform) ? ir::Flag::NonUniform : ir::Flags(),
                         .operands = {element},
                         .immediate = pointer.resource});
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
  for (uint32_t i = 0; i < object.size(); ++i) {
    descriptors[i] = object[i];
    ir::Instruction source = context.builder[object[i]];
    if (!ir::isDescriptor(source.op) || !context.module.marks(in[word]).has(Mark::NonUniform)) continue;
    source.flags |= ir::Flag::NonUniform;
    descriptors[i] = context.builder.emit(source);
  }
  return descriptors;
}

Image imageAt(Context& context, const Instruction& in, uint32_t word, Kind kind) {
  const auto [descriptor, sampler] = descriptorsAt(context, in, word, kind);
  return {describeImage(context.module, context.types, in, *context.object(in, word).type), descriptor, sampler};
}

Marks marksOfImage(const Context& context, Value descriptor) {
  const ir::Instruction& source = context.builder[descriptor];
  return context.storage.imageMarks(ir::isDescriptor(source.op) ? std::optional(source.immediate) : std::nullopt);
}

}  // namespace wavecc::spirv
