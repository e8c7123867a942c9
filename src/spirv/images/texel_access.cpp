// Instructions that name one texel by integers: fetches, reads, writes and atomics.
#include "spirv/images/texel_access.h"

#include <algorithm>

#include "spirv/graphics/instructions.h"
#include "spirv/images/descriptors.h"
#include "spirv/images/operands.h"
#include "spirv/images/texels.h"
#include "spirv/instructions/families.h"
#include "support/bits.h"

namespace wavecc::spirv {
namespace {

using enum spv::Op;
using ir::Dimension;
using ir::Flag;
using ir::Op;

// No image has a fragment mask, so each sample is stored in the fragment of its own number.
constexpr uint32_t kIdentityFragmentMask = 0x76543210;

struct Texel {
  ir::ImageAccess access;
  Value descriptor, address;
};

// The layer is also the view's index.
Dwords attachmentCoordinates(Context& context, const Instruction& in, Dwords offset) {
  requireStage(context, in, ir::Stage::Fragment);
  ir::Builder& builder = context.builder;
  const auto along = [&](ir::SystemValue axis, Value distance) {
    return builder.emit(Op::Add, builder.convert(Op::FToS, ir::Type::B32, builder.systemValue(axis)), distance);
  };
  return {along(ir::SystemValue::FragCoordX, offset[0]), along(ir::SystemValue::FragCoordY, offset[1]),
          builder.systemValue(ir::SystemValue::Layer)};
}

Texel locate(Context& context, const Instruction& in, const Image& image, uint32_t coordinateWord,
             const ImageOperands& operands) {
  ir::Builder& builder = context.builder;
  // The faces of cubes are counted as layers.
  ir::ImageAccess access{image.type.dimension == Dimension::Cube ? Dimension::D2Array : image.type.dimension};
  const ir::DimensionInfo shape = ir::infoOf(access.dimension);
  const bool hasSamples =
      access.dimension == Dimension::Multisampled || access.dimension == Dimension::MultisampledArray;
  const auto integers = [&](uint32_t word, unsigned count) {
    return dwordsAt(context, in, word, Category::Integer, count);
  };

  Dwords coordinates = image.type.isAttachment ? attachmentCoordinates(context, in, integers(coordinateWord, 2))
                                               : integers(coordinateWord, shape.coordinates - hasSamples);
  if (operands.offset) {
    const Dwords offset = integers(operands.offset, shape.axes);
    for (unsigned i = 0; i < shape.axes; ++i) coordinates[i] = builder.emit(Op::Add, coordinates[i], offset[i]);
  }
  if (hasSamples) {
    if (!operands.sample) in.invalid("a multisampled image needs a Sample");
    coordinates[shape.coordinates - 1] = integers(operands.sample, 1)[0];
  }
  AddressList address;
  address.add(coordinates, shape.coordinates);
  if (const Value lod = operands.lod && shape.hasLevels ? integers(operands.lod, 1)[0] : Value();
      lod && builder.constantOf(lod) != 0) {
    access.parts = ir::ImageAccess::Part::Lod;
    address.add(lod);
  }
  return {access, image.descriptor, address.collect(builder, access)};
}

Value emit(ir::Builder& builder, Op op, ir::Type type, const Texel& texel, ir::Flags flags, Value data = {}) {
  return builder.emit({.op = op,
                       .type = type,
                       .flags = flags,
                       .operands = {texel.descriptor, texel.address, data},
                       .immediate = std::bit_cast<uint32_t>(texel.access)});
}

void readTexel(Context& context, const Instruction& in) {
  const Image image = imageAt(context, in, 3, Type::Kind::Image);
  const ImageOperands operands =
      in.opcode() == OpFragmentFetchAMD ? ImageOperands{.sample = 5} : readImageOperands(in, 5);
  Texel texel = locate(context, in, image, 4, operands);
  const unsigned count = texelType(context, in).scalarCount;
  texel.access.components = uint8_t(lowBits(count));
  const bool mayChange = (in.opcode() == OpImageRead || in.opcode() == OpImageSparseRead) && !image.type.isAttachment;
  const Marks marks = mayChange ? marksOfImage(context, image.descriptor) : Mark::NonWritable;
  const ir::Flags flags = flagsOf(ir::Space::Buffer, marks, operands.options);
  defineTexel(context, in, emit(context.builder, Op::ImageLoad, ir::typeOfBits(32 * count), texel, flags));
}

void writeTexel(Context& context, const Instruction& in) {
  const Image image = imageAt(context, in, 1, Type::Kind::Image);
  const ImageOperands operands = readImageOperands(in, 4);
  Texel texel = locate(context, in, image, 2, operands);
  const unsigned count = std::clamp<unsigned>(context.object(in, 3).size(), 1, image.type.channels);
  const Dwords data =
      dwordsAt(context, in, 3, image.type.component->category, count, operands.isSigned.value_or(image.type.isSigned));
  texel.access.components = uint8_t(lowBits(count));
  const Marks marks = marksOfImage(context, image.descriptor) - Mark::NonWritable;
  emit(context.builder, Op::ImageStore, ir::Type::Void, texel, flagsOf(ir::Space::Buffer, marks, operands.options),
       context.builder.collect({data.data(), count}));
}

void readTexelPointer(Context& context, const Instruction& in) {
  Pointer source = context.pointer(in, 3);
  if (source.pointee->kind != Type::Kind::Image) in.invalid("%{} must point to an image", in[3]);
  source.marks |= context.module.marks(in.result());
  const Image image{describeImage(context.module, context.types, in, *source.pointee), load(context, in, source)[0]};
  if (image.type.component->width() != 32) in.unsupported("only texels of 32 bits have atomics");
  const Texel texel = locate(context, in, image, 4, {.sample = 5});
  context.define(in, Pointer{.pointee = image.type.component,
                             .kind = Pointer::Kind::Texel,
                             .resource = std::bit_cast<uint32_t>(texel.access),
                             .base = texel.descriptor,
                             .offset = texel.address});
}

}  // namespace

void readTexelAccess(Context& context, const Instruction& in) {
  switch (in.opcode()) {
    case OpImageWrite: return writeTexel(context, in);
    case OpImageTexelPointer: return readTexelPointer(context, in);
    case OpImageSparseTexelsResident:
      return context.defineScalar(in, context.resultType(in, Category::Bool, 1),
                                  context.builder.emit(Op::Eq, context.index(in, 3), context.builder.word(0)));
    case OpFragmentMaskFetchAMD:
      return context.defineScalar(in, context.resultType(in, Category::Integer, 1, 32),
                                  context.builder.word(kIdentityFragmentMask));
    default: return readTexel(context, in);
  }
}

Value accessTexel(Context& context, const Instruction& in, const Pointer& texel, Op op, Value data) {
  Texel place{std::bit_cast<ir::ImageAccess>(texel.resource),
              descriptorForAccess(context.builder, texel.base, texel.marks), texel.offset};
  const ir::Flags ordered = {Flag::Coherent, Flag::Volatile};
  if (op == Op::Load) return emit(context.builder, Op::ImageLoad, ir::Type::B32, place, ordered);
  if (op == Op::Store) return emit(context.builder, Op::ImageStore, ir::Type::Void, place, ordered, data);
  if (!ir::isImageAtomic(op)) in.unsupported("it is not supported on an image");
  place.access.atomic = op;
  return emit(context.builder, Op::ImageAtomic, ir::Type::B32, place, {}, data);
}

}  // namespace wavecc::spirv
