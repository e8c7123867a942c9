// Samples an image for one lane, by the formulas of the Vulkan specification's chapter on image operations.
#pragma once

#include <optional>

#include "emulator/texture/surface.h"

namespace wavecc::emulator {

using Point = std::array<float, 3>;

struct SampleRequest {
  uint32_t lane = 0;
  Point point = {};
  uint32_t layer = 0;  // Inside the view. Of a cube, the layer of its first face.
  uint32_t face = 0;
  std::array<int32_t, 3> offsets = {};
  std::optional<float> reference;
  float lod = 0;  // Before the sampler's bias and clamps.
  float minLod = 0;
};

class Sampler {
 public:
  Sampler(Surface& surface, const target::SamplerDescription& description, unsigned axes);

  float lodFromGradients(const Point& alongX, const Point& alongY) const;

  target::Texel sample(const SampleRequest& request);
  // With `shiftsIntegers`, the four texels of an integer image start at the nearest one.
  target::Texel gather(const SampleRequest& request, unsigned component, bool isAtLevelZero, bool shiftsIntegers);
  target::Texel queryLod(const SampleRequest& request) const;

 private:
  class Blend;
  using Indices = std::array<int32_t, 3>;

  // The texel before a point along each axis, and how far past its centre the point is.
  struct Footprint {
    Indices first = {};
    Point fractions = {};
  };

  float clampedLod(const SampleRequest& request) const;
  float levelFor(float lod, bool mayBlend) const;
  Footprint footprint(const SampleRequest& request, uint32_t level, target::Filter filter) const;
  void addLevel(Blend& blend, const SampleRequest& request, uint32_t level, target::Filter filter, double weight);

  // These give channels in memory order.
  target::Texel fetch(const SampleRequest& request, uint32_t level, Indices indices, target::Filter filter);
  target::Texel fetchWrapped(const SampleRequest& request, uint32_t level, Indices indices);
  target::Texel fetchFromCube(const SampleRequest& request, uint32_t level, int32_t i, int32_t j);
  target::Texel border() const;

  Surface& surface_;
  target::SamplerDescription description_;
  unsigned axes_;
  bool isInteger_;
};

// Rounds down to an integer that is safe to add to. NaN gives zero.
int32_t floorToIndex(float value);

}  // namespace wavecc::emulator
