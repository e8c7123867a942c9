// Where the texels of an image lie in memory. The emulator, the runner and the driver all ask here.
//
// Images are linear. A descriptor does not say how many layers an image has, so each layer holds all its levels, the
// largest first. A level is slices of rows of texels, and the samples of a texel are side by side.
#pragma once

#include <array>
#include <cstdint>

#include "target/formats/formats.h"

namespace wavecc::target {

// Of an image's address, and of every row in it.
constexpr uint32_t kImageAlignment = 256;

constexpr uint32_t kLargestImageSide = 16384;
constexpr uint32_t kMostImageLayers = 8192;  // Or slices.
constexpr uint32_t kMostImageLevels = 15;

using Extent = std::array<uint32_t, 3>;

struct ImageShape {
  Format format = Format::Rgba8Unorm;
  Extent size = {1, 1, 1};  // Of level 0. Only a 3D image is deeper than 1.
  uint32_t levels = 1;
  uint32_t samples = 1;

  constexpr bool operator==(const ImageShape&) const = default;
};

// In bytes.
struct LevelLayout {
  Extent size;          // In texels.
  uint32_t texelPitch;  // Covers all samples.
  uint64_t offset;      // From the start of the layer.
  uint64_t rowPitch;
  uint64_t slicePitch;

  constexpr uint64_t bytes() const { return slicePitch * size[2]; }
  constexpr uint64_t offsetOf(uint32_t x, uint32_t y, uint32_t z) const {
    return offset + z * slicePitch + y * rowPitch + uint64_t{x} * texelPitch;
  }
};

LevelLayout levelLayout(const ImageShape& shape, uint32_t level);

// The bytes from one layer to the next. A face of a cube is a layer.
uint64_t layerPitch(const ImageShape& shape);

}  // namespace wavecc::target
