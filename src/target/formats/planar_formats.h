// Vulkan's formats whose luma and chroma lie in planes of their own. Each plane is an ordinary image.
#pragma once

#include "target/formats/formats.h"

namespace wavecc::target {

struct PlanarFormat {
  uint32_t number;
  uint8_t planes;  // Luma, and then Cb and Cr together or apart.
  uint8_t bits;    // Over 8, they are the top of 16.
  bool halfWidth;  // Of chroma.
  bool halfHeight;

  Format planeFormat(unsigned plane) const {
    if (plane && planes == 2) return bits == 8 ? Format::Rg8Unorm : Format::Rg16Unorm;
    return bits == 8 ? Format::R8Unorm : Format::R16Unorm;
  }
};

// Null for any other format.
const PlanarFormat* findPlanarFormat(uint32_t number);

}  // namespace wavecc::target
