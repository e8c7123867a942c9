#include "emulator/texture/surface.h"

#include "emulator/texture/texel_memory.h"

namespace wavecc::emulator {

Surface::Surface(const Wave& wave, const target::ImageDescription& description)
    : description_(description), layerPitch_(target::layerPitch(description.shape)), memory_(wave) {
  for (uint32_t level = 0; level < description.levelCount; ++level)
    levels_[level] = target::levelLayout(description.shape, description.firstLevel + level);
}

Place Surface::locate(const TexelPosition& position, uint32_t lane) {
  if (position.level >= description_.levelCount || position.layer >= description_.layerCount ||
      position.sample >= description_.shape.samples)
    return {};
  const target::LevelLayout& level = levels_[position.level];
  const auto [x, y, z] = position.at;
  if (x >= level.size[0] || y >= level.size[1] || z >= level.size[2]) return {};
  const uint32_t bytes = info(format()).bytes();
  const uint64_t layer = description_.address + (description_.firstLayer + position.layer) * layerPitch_;
  return memory_.locate(layer + level.offsetOf(x, y, z) + position.sample * bytes, bytes, lane);
}

target::Texel Surface::read(const TexelPosition& position, uint32_t lane) {
  const Place place = locate(position, lane);
  return place.bytesInRange ? loadTexel(format(), place) : target::Texel{};
}

}  // namespace wavecc::emulator
