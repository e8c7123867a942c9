#include "runner/image.h"

#include <algorithm>
#include <bit>

#include "support/diagnostic.h"

namespace wavecc::runner {
namespace {

using target::ImageDescription;
using target::ImageType;

constexpr uint32_t kMostSamples = 8;
constexpr uint32_t kCubeFaces = 6;

// Calls `visit(offset in memory, bytes)`, in packed order.
template <typename Visitor>
void forEachRow(const ImageDescription& image, Visitor visit) {
  const uint64_t layerPitch = target::layerPitch(image.shape);
  for (uint32_t layer = 0; layer < image.layerCount; ++layer) {
    for (uint32_t index = 0; index < image.shape.levels; ++index) {
      const target::LevelLayout level = target::levelLayout(image.shape, index);
      for (uint32_t row = 0; row < level.size[1] * level.size[2]; ++row)
        visit(layer * layerPitch + level.offsetOf(0, row % level.size[1], row / level.size[1]),
              uint64_t{level.size[0]} * level.texelPitch);
    }
  }
}

const char* whyImpossible(ImageType type, const target::ImageShape& shape, uint32_t layers) {
  const auto [width, height, depth] = shape.size;
  if (!target::info(shape.format).suitsImages()) return "only a texel buffer can have its format";
  if (!width || !height || !depth || !layers || !shape.levels) return "it is empty";
  if (std::max(width, height) > target::kLargestImageSide || std::max(depth, layers) > target::kMostImageLayers)
    return "it is too large";
  if (shape.levels > unsigned(std::bit_width(std::ranges::max(shape.size)))) return "it has too many levels";
  if (type == ImageType::D3 ? layers > 1 : depth > 1) return "only a 3D image has depth, and it has no layers";
  if ((type == ImageType::D1 || type == ImageType::D1Array) && height > 1) return "a 1D image has no height";
  if (type == ImageType::Cube && (width != height || layers % kCubeFaces)) return "a cube has six square faces";
  if (!std::has_single_bit(shape.samples) || shape.samples > (type >= ImageType::Multisampled ? kMostSamples : 1) ||
      (shape.samples > 1 && shape.levels > 1))
    return "it cannot have that many samples";
  return nullptr;
}

}  // namespace

ImageDescription wholeImage(ImageType type, const target::ImageShape& shape, uint32_t layers) {
  if (const char* reason = whyImpossible(type, shape, layers))
    failInvalid(Origin::Unknown, "there can be no image of {}x{}x{} texels and {} layers: {}", shape.size[0],
                shape.size[1], shape.size[2], layers, reason);
  return {.type = type, .shape = shape, .levelCount = shape.levels, .layerCount = layers};
}

uint64_t packedBytes(const ImageDescription& image) {
  uint64_t total = 0;
  for (uint32_t index = 0; index < image.shape.levels; ++index) {
    const target::LevelLayout level = target::levelLayout(image.shape, index);
    total += uint64_t{level.texelPitch} * level.size[0] * level.size[1] * level.size[2];
  }
  return total * image.layerCount;
}

void unpackImage(const ImageDescription& image, std::span<const std::byte> packed, std::span<std::byte> memory) {
  if (packed.size() != packedBytes(image))
    failInvalid(Origin::Unknown, "the image holds {} bytes, but is given {}", packedBytes(image), packed.size());
  forEachRow(image, [&](uint64_t offset, uint64_t bytes) {
    std::ranges::copy(packed.first(bytes), memory.subspan(offset).begin());
    packed = packed.subspan(bytes);
  });
}

std::vector<std::byte> packImage(const ImageDescription& image, std::span<const std::byte> memory) {
  std::vector<std::byte> packed;
  packed.reserve(packedBytes(image));
  forEachRow(image, [&](uint64_t offset, uint64_t bytes) {
    const std::span row = memory.subspan(offset, bytes);
    packed.insert(packed.end(), row.begin(), row.end());
  });
  return packed;
}

}  // namespace wavecc::runner
