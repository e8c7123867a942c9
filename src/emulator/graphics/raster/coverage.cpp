#include "emulator/graphics/raster/coverage.h"

#include <algorithm>

#include "support/diagnostic.h"
#include "target/state_registers.h"

namespace wavecc::emulator {
namespace {

constexpr int64_t kQuadSide = 2 * kSubpixels;

// The inside is where the distance is not negative. The default edge has no outside.
struct Edge {
  int64_t perX = 0, perY = 0, atZero = 0;

  int64_t distance(GridPoint point) const { return atZero + perX * point.x + perY * point.y; }
  bool misses(QuadPlace quad) const {
    const GridPoint nearest = {quad.left * kSubpixels + (perX > 0 ? kQuadSide : 0),
                               quad.top * kSubpixels + (perY > 0 ? kQuadSide : 0)};
    return distance(nearest) < 0;
  }
};

using Edges = std::array<Edge, 4>;

Edges edgesOf(std::span<const GridPoint> outline) {
  const int64_t turn = doubleArea(outline[0], outline[1], outline[2]) > 0 ? 1 : -1;
  Edges edges;
  for (size_t i = 0; i < outline.size(); ++i) {
    const GridPoint from = outline[i], to = outline[(i + 1) % outline.size()];
    Edge& edge = edges[i];
    edge = {turn * (from.y - to.y), turn * (to.x - from.x)};
    const bool isTopOrLeft = edge.perX > 0 || (edge.perX == 0 && edge.perY > 0);
    edge.atZero = -edge.distance(from) - !isTopOrLeft;
  }
  return edges;
}

Box boundsOf(std::span<const GridPoint> outline) {
  const auto [left, right] = std::ranges::minmax(outline, {}, &GridPoint::x);
  const auto [top, bottom] = std::ranges::minmax(outline, {}, &GridPoint::y);
  return {left.x / kSubpixels, top.y / kSubpixels, right.x / kSubpixels + 1, bottom.y / kSubpixels + 1};
}

}  // namespace

Box Box::within(const Box& other) const {
  return {std::max(left, other.left), std::max(top, other.top), std::min(right, other.right),
          std::min(bottom, other.bottom)};
}

SamplePattern::SamplePattern(const target::RegisterFile& registers)
    : samples_(1 << target::pa_sc_aa_config::kSamplesLog2.get(registers.get(target::pa_sc_aa_config::kAddress))) {
  if (samples_ > kMostSamples) failUnsupported(Origin::Unknown, "the emulator has at most {} samples", kMostSamples);
  for (uint32_t pixel = 0; pixel < kQuadPixels; ++pixel) {
    mask_[pixel] = registers.get(target::kPaScAaMask + pixel / 2 * 4) >> pixel % 2 * 16;
    const GridPoint centre = QuadPlace{0, 0}.centre(pixel);
    for (uint32_t sample = 0; sample < samples_; ++sample) {
      const uint32_t place =
          samples_ > 1 ? registers.get(target::paScAaSampleLocs(pixel, sample)) >> sample % 4 * 8 : 0;
      offsets_[pixel][sample] = {centre.x + signExtend(place, 4) * kSubpixels / 16,
                                 centre.y + signExtend(place >> 4, 4) * kSubpixels / 16};
    }
  }
}

void SamplePattern::scan(const Shape& shape, const Box& scissor,
                         const std::function<void(QuadPlace, QuadSamples)>& visit) const {
  const Box box = boundsOf(shape.outline()).within(scissor);
  const Edges edges = edgesOf(shape.outline());
  const auto coverage = [&](QuadPlace quad, uint32_t pixel) {
    const int64_t x = quad.x(pixel), y = quad.y(pixel);
    if (x < box.left || x >= box.right || y < box.top || y >= box.bottom) return 0U;
    uint32_t covered = 0;
    for (uint32_t sample = 0; sample < samples_; ++sample) {
      int64_t signs = 0;
      for (const Edge& edge : edges) signs |= edge.distance(position(quad, pixel, sample));
      covered |= uint32_t{signs >= 0} << sample;
    }
    return covered & mask_[pixel];
  };
  for (int64_t top = box.top & ~1; top < box.bottom; top += 2) {
    for (int64_t left = box.left & ~1; left < box.right; left += 2) {
      const QuadPlace quad = {uint16_t(left), uint16_t(top)};
      if (std::ranges::any_of(edges, [&](const Edge& edge) { return edge.misses(quad); })) continue;
      QuadSamples covered;
      for (uint32_t pixel = 0; pixel < kQuadPixels; ++pixel) covered[pixel] = coverage(quad, pixel);
      if (covered != QuadSamples{}) visit(quad, covered);
    }
  }
}

}  // namespace wavecc::emulator
