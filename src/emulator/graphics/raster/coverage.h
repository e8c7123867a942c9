// Which samples a shape covers, found one quad of two by two pixels at a time. Pixel x + 2y of a quad is its lane.
#pragma once

#include <functional>

#include "emulator/graphics/raster/shape.h"
#include "target/register_file.h"

namespace wavecc::emulator {

constexpr uint32_t kQuadPixels = 4;
constexpr uint32_t kMostSamples = 8;

// In pixels. The right and the bottom are just outside.
struct Box {
  int64_t left, top, right, bottom;

  Box within(const Box& other) const;
};

// A bit for each sample of each pixel.
using QuadSamples = std::array<uint8_t, kQuadPixels>;

struct QuadPlace {
  uint16_t left, top;

  uint32_t x(uint32_t pixel) const { return left + pixel % 2; }
  uint32_t y(uint32_t pixel) const { return top + pixel / 2; }
  GridPoint centre(uint32_t pixel) const {
    return {x(pixel) * kSubpixels + kSubpixels / 2, y(pixel) * kSubpixels + kSubpixels / 2};
  }
};

class SamplePattern {
 public:
  explicit SamplePattern(const target::RegisterFile& registers);

  uint32_t samples() const { return samples_; }
  GridPoint position(QuadPlace quad, uint32_t pixel, uint32_t sample) const {
    const GridPoint offset = offsets_[pixel][sample];
    return {quad.left * kSubpixels + offset.x, quad.top * kSubpixels + offset.y};
  }

  // Visits each quad in which a sample is covered and not masked. One on an edge belongs to the top and the left.
  void scan(const Shape& shape, const Box& scissor, const std::function<void(QuadPlace, QuadSamples)>& visit) const;

 private:
  uint32_t samples_;
  QuadSamples mask_{};
  std::array<std::array<GridPoint, kMostSamples>, kQuadPixels> offsets_{};  // From the quad's corner.
};

}  // namespace wavecc::emulator
