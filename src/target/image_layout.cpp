#include "target/image_layout.h"

#include <algorithm>

#include "support/bits.h"

namespace wavecc::target {

LevelLayout levelLayout(const ImageShape& shape, uint32_t level) {
  LevelLayout layout = {};
  layout.texelPitch = info(shape.format).bytes() * shape.samples;
  for (uint32_t each = 0; each <= level; ++each) {
    layout.offset += layout.bytes();
    for (unsigned axis = 0; axis < 3; ++axis)
      layout.size[axis] = std::max(each ? layout.size[axis] / 2 : shape.size[axis], 1U);
    layout.rowPitch = roundUp(layout.size[0] * layout.texelPitch, kImageAlignment);
    layout.slicePitch = layout.rowPitch * layout.size[1];
  }
  return layout;
}

uint64_t layerPitch(const ImageShape& shape) { return levelLayout(shape, shape.levels).offset; }

}  // namespace wavecc::target
