// The size of an image, and the number of its levels and samples.
#include "spirv/images/descriptors.h"
#include "spirv/images/texels.h"
#include "spirv/instructions/families.h"

namespace wavecc::spirv {
namespace {

using enum spv::Op;
using ir::ImageProperty;
using ir::Op;

constexpr uint32_t kCubeFaces = 6;

Value propertyOf(ir::Builder& builder, const Image& image, ImageProperty property) {
  return builder.emit({.op = Op::ImageProperty,
                       .type = ir::Type::B32,
                       .operands = {image.descriptor},
                       .immediate = uint32_t(property)});
}

// The component after the last axis counts layers.
Value extentOf(ir::Builder& builder, const Image& image, unsigned component, Value level) {
  const ir::Dimension dimension = image.type.dimension;
  if (dimension == ir::Dimension::Buffer) return propertyOf(builder, image, ImageProperty::Width);
  if (component == ir::infoOf(dimension).axes) {
    const Value layers = propertyOf(builder, image, ImageProperty::Layers);
    return dimension == ir::Dimension::Cube ? builder.emit(Op::UDiv, layers, builder.word(kCubeFaces)) : layers;
  }
  const Value extent = propertyOf(builder, image, ImageProperty(component));
  if (!level || builder.constantOf(level) == 0) return extent;
  return builder.emit(Op::UMax, builder.emit(Op::UShr, extent, level), builder.word(1));
}

}  // namespace

void readImageQuery(Context& context, const Instruction& in) {
  ir::Builder& builder = context.builder;
  const Image image = imageAt(context, in, 3, Type::Kind::Image);
  const ir::DimensionInfo shape = ir::infoOf(image.type.dimension);
  if (in.opcode() == OpImageQuerySize || in.opcode() == OpImageQuerySizeLod) {
    const Value level = in.opcode() == OpImageQuerySizeLod ? context.index(in, 4) : Value();
    const Type& type = context.resultType(in, Category::Integer, shape.axes + image.type.isArray);
    context.define(in, type, [&](uint32_t i) { return fromDword(builder, extentOf(builder, image, i, level), type); });
    return;
  }
  const bool countsLevels = in.opcode() == OpImageQueryLevels;
  if (image.type.dimension == ir::Dimension::Buffer || countsLevels != shape.hasLevels)
    in.invalid("its image has no {}", countsLevels ? "levels" : "samples");
  const Type& type = context.resultType(in, Category::Integer, 1);
  const Value count = propertyOf(builder, image, countsLevels ? ImageProperty::Levels : ImageProperty::Samples);
  context.defineScalar(in, type, fromDword(builder, count, type));
}

}  // namespace wavecc::spirv
