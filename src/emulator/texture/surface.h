// The texels that an image descriptor reaches. Levels and layers count from the view's first.
#pragma once

#include "emulator/access/places.h"
#include "target/image_descriptors.h"

namespace wavecc::emulator {

struct TexelPosition {
  std::array<uint32_t, 3> at = {};
  uint32_t layer = 0;
  uint32_t level = 0;
  uint32_t sample = 0;
};

class Surface {
 public:
  // All that a descriptor can name before gfx12.
  static constexpr uint32_t kMostLevels = target::kMostImageLevels + 1;

  Surface(const Wave& wave, const target::ImageDescription& description);

  const target::ImageDescription& description() const { return description_; }
  target::Format format() const { return description_.shape.format; }
  const target::Extent& size(uint32_t level) const { return levels_[level].size; }

  // No bytes are in range for a position outside the view.
  Place locate(const TexelPosition& position, uint32_t lane);

  // In memory order. Zeros for a position outside the view.
  target::Texel read(const TexelPosition& position, uint32_t lane);

  target::Texel swizzled(const target::Texel& channels) const {
    return target::swizzled(format(), description_.swizzle, channels);
  }

 private:
  target::ImageDescription description_;
  uint64_t layerPitch_;
  std::array<target::LevelLayout, kMostLevels> levels_;
  GlobalMemory memory_;
};

}  // namespace wavecc::emulator
