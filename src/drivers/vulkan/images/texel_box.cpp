#include "drivers/vulkan/images/texel_box.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstring>

namespace wavecc::vulkan {
namespace {

using target::Texel;
using Position = std::array<int32_t, 3>;
using Point = std::array<double, 3>;

constexpr uint32_t kFarthest24 = 0xffffff;

class WeightedSum {
 public:
  void add(const Texel& texel, double weight) {
    for (unsigned i = 0; i < 4; ++i) totals_[i] += weight * std::bit_cast<float>(texel[i]);
  }

  Texel result() const {
    Texel texel;
    for (unsigned i = 0; i < 4; ++i) texel[i] = std::bit_cast<uint32_t>(float(totals_[i]));
    return texel;
  }

 private:
  std::array<double, 4> totals_ = {};
};

template <typename Visit>
void forEachTexel(const target::Extent& size, Visit visit) {
  for (int32_t slice = 0; slice < int32_t(size[2]); ++slice)
    for (int32_t y = 0; y < int32_t(size[1]); ++y)
      for (int32_t x = 0; x < int32_t(size[0]); ++x) visit(x, y, slice);
}

template <typename From, typename Change>
void convert(const TexelBox& from, const TexelBox& to, const target::Extent& size, Change change) {
  forEachTexel(size, [&](int32_t x, int32_t y, int32_t slice) {
    From value;
    std::memcpy(&value, from.at(x, y, slice), sizeof value);
    const auto changed = change(value);
    std::memcpy(to.at(x, y, slice), &changed, sizeof changed);
  });
}

Position positionOf(VkOffset3D offset) { return {offset.x, offset.y, offset.z}; }

Texel readNearest(const TexelBox& box, const Point& point) {
  const auto index = [&](unsigned axis) {
    return int64_t(std::clamp(std::floor(point[axis]), 0.0, box.size[axis] - 1.0));
  };
  return target::swizzled(box.format, box.swizzle,
                          target::unpackTexel(box.format, box.at(index(0), index(1), index(2))));
}

Texel readLinear(const TexelBox& box, const Point& point) {
  WeightedSum sum;
  for (unsigned corner = 0; corner < 8; ++corner) {
    Point neighbour;
    double weight = 1;
    for (unsigned axis = 0; axis < 3; ++axis) {
      neighbour[axis] = std::floor(point[axis] - 0.5) + (corner >> axis & 1);
      weight *= 1 - std::abs(point[axis] - 0.5 - neighbour[axis]);
    }
    if (weight != 0) sum.add(readNearest(box, neighbour), weight);
  }
  return sum.result();
}

}  // namespace

TexelBox TexelBox::from(VkOffset3D corner) const {
  TexelBox rest = *this;
  rest.origin = at(corner.x, corner.y, corner.z);
  for (unsigned axis = 0; axis < 3; ++axis) rest.size[axis] -= positionOf(corner)[axis];
  return rest;
}

Texel texelOf(const VkClearColorValue& value, VkImageAspectFlags /*aspect*/) { return std::bit_cast<Texel>(value); }

Texel texelOf(const VkClearDepthStencilValue& value, VkImageAspectFlags aspect) {
  return {aspect == VK_IMAGE_ASPECT_DEPTH_BIT ? std::bit_cast<uint32_t>(value.depth) : value.stencil & 0xff};
}

void copyTexels(const TexelBox& from, const TexelBox& to, const target::Extent& size) {
  forEachTexel({1, size[1], size[2]}, [&](int32_t x, int32_t y, int32_t slice) {
    std::memmove(to.at(x, y, slice), from.at(x, y, slice), size[0] * from.texelPitch);
  });
}

// Integers are not averaged: one sample stands for all.
void resolveTexels(const TexelBox& from, const TexelBox& to, const target::Extent& size) {
  if (info(from.format).isInteger()) return copyFirstSamples(from, to, size);
  const int64_t samples = from.texelPitch / to.texelPitch;
  forEachTexel(size, [&](int32_t x, int32_t y, int32_t slice) {
    WeightedSum sum;
    for (int64_t sample = 0; sample < samples; ++sample)
      sum.add(target::unpackTexel(from.format, from.at(x, y, slice) + sample * to.texelPitch), 1.0 / double(samples));
    target::packTexel(to.format, sum.result(), to.at(x, y, slice));
  });
}

void copyFirstSamples(const TexelBox& from, const TexelBox& to, const target::Extent& size) {
  forEachTexel(size, [&](int32_t x, int32_t y, int32_t slice) {
    std::memcpy(to.at(x, y, slice), from.at(x, y, slice), to.texelPitch);
  });
}

void widenDepth(const TexelBox& from, const TexelBox& to, const target::Extent& size) {
  convert<uint32_t>(from, to, size, [](uint32_t depth) { return float((depth & kFarthest24) / double{kFarthest24}); });
}

void narrowDepth(const TexelBox& from, const TexelBox& to, const target::Extent& size) {
  convert<float>(from, to, size, [](float depth) { return uint32_t(std::lround(depth * double{kFarthest24})); });
}

void fillTexels(const TexelBox& box, const Texel& components) {
  std::byte packed[sizeof(Texel)];
  target::packTexel(box.format, target::unswizzled(box.swizzle, components), packed);
  const uint32_t bytes = info(box.format).bytes();
  forEachTexel(box.size, [&](int32_t x, int32_t y, int32_t slice) {
    for (int64_t sample = 0; sample < box.texelPitch; sample += bytes)
      std::memcpy(box.at(x, y, slice) + sample, packed, bytes);
  });
}

void blitTexels(const TexelBox& from, const Corners& source, const TexelBox& to, const Corners& destination,
                VkFilter filter) {
  const Position sourceStart = positionOf(source[0]), sourceEnd = positionOf(source[1]);
  const Position start = positionOf(destination[0]), end = positionOf(destination[1]);
  target::Extent size;
  for (unsigned axis = 0; axis < 3; ++axis) size[axis] = std::abs(end[axis] - start[axis]);
  forEachTexel(size, [&](int32_t x, int32_t y, int32_t slice) {
    Position position = {x, y, slice};
    Point point;
    for (unsigned axis = 0; axis < 3; ++axis) {
      position[axis] += std::min(start[axis], end[axis]);
      point[axis] = sourceStart[axis] + (position[axis] + 0.5 - start[axis]) * (sourceEnd[axis] - sourceStart[axis]) /
                                            (end[axis] - start[axis]);
    }
    const Texel texel = filter == VK_FILTER_LINEAR ? readLinear(from, point) : readNearest(from, point);
    target::packTexel(to.format, target::unswizzled(to.swizzle, texel), to.at(position[0], position[1], position[2]));
  });
}

}  // namespace wavecc::vulkan
