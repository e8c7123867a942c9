// What an OpTypeImage says.
#pragma once

#include "ir/image.h"
#include "ir/shader.h"
#include "spirv/module/types.h"

namespace wavecc::spirv {

struct ImageType {
  ir::Dimension dimension;  // Cube for an array of cubes too.
  bool isArray;
  bool isAttachment;  // Its coordinates are relative to the fragment's.
  bool isSigned;
  uint8_t channels;  // Of its format, or 4 if that is unknown.
  const Type* component;

  // The coordinates that an instruction gives, without the layer.
  unsigned axes() const { return dimension == ir::Dimension::Cube ? 3 : ir::infoOf(dimension).axes; }
};

// Of an image or a sampled image that `user` works on.
ImageType describeImage(const Module& module, const Types& types, const Instruction& user, const Type& type);

ir::Dimension imageDimension(const Module& module, const Instruction& user, const Type& type);

// For an image, a sampler or a sampled image.
ir::Binding::Kind bindingKindOf(const Module& module, const Instruction& user, const Type& type);

}  // namespace wavecc::spirv
