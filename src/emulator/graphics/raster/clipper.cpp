#include "emulator/graphics/raster/clipper.h"

#include <algorithm>
#include <cmath>

namespace wavecc::emulator {
namespace {

template <size_t Count>
void moveTowards(std::array<double, Count>& values, const std::array<double, Count>& other, double part) {
  for (size_t i = 0; i < Count; ++i) values[i] += (other[i] - values[i]) * part;
}

// `distance` is negative outside the plane.
template <typename Distance>
void cut(std::vector<ClipVertex>& vertices, Distance distance) {
  const auto isInside = [&](const ClipVertex& vertex) { return distance(vertex) >= 0; };
  if (std::ranges::all_of(vertices, isInside)) return;
  std::vector<ClipVertex> kept;
  const bool isClosed = vertices.size() > 2;
  for (size_t i = 0; i < vertices.size(); ++i) {
    const ClipVertex& from = vertices[i];
    const ClipVertex& to = vertices[(i + 1) % vertices.size()];
    if (isInside(from)) kept.push_back(from);
    if (isInside(from) == isInside(to) || (!isClosed && i == 1)) continue;
    // Always from the inside out, so that two triangles that share the edge get the same point.
    ClipVertex crossing = isInside(from) ? from : to;
    const ClipVertex& outside = isInside(from) ? to : from;
    const double part = distance(crossing) / (distance(crossing) - distance(outside));
    moveTowards(crossing.position, outside.position, part);
    moveTowards(crossing.distances, outside.distances, part);
    moveTowards(crossing.weights, outside.weights, part);
    kept.push_back(crossing);
  }
  vertices = std::move(kept);
}

bool isCulled(const ClipVolume& volume, const std::vector<ClipVertex>& vertices) {
  for (uint32_t i = 0; i < kClipDistances; ++i) {
    const auto isOutside = [i](const ClipVertex& vertex) { return vertex.distances[i] < 0; };
    if ((volume.cullDistances >> i & 1) && std::ranges::all_of(vertices, isOutside)) return true;
  }
  return false;
}

bool canProject(const ClipVertex& vertex) {
  return vertex.position[3] > 0 && std::ranges::all_of(vertex.position, [](double x) { return std::isfinite(x); });
}

}  // namespace

void clip(const ClipVolume& volume, std::vector<ClipVertex>& vertices) {
  if (isCulled(volume, vertices)) vertices.clear();
  const auto cutAt = [&](unsigned axis, double sign, double reach) {
    cut(vertices, [=](const ClipVertex& vertex) { return reach * vertex.position[3] - sign * vertex.position[axis]; });
  };
  if (volume.hasNearPlane) cutAt(2, -1, volume.depthFromZero ? 0 : 1);
  if (volume.hasFarPlane) cutAt(2, 1, 1);
  for (uint32_t i = 0; i < kClipDistances; ++i)
    if (volume.clipDistances >> i & 1) cut(vertices, [i](const ClipVertex& vertex) { return vertex.distances[i]; });
  for (unsigned axis = 0; axis < 2; ++axis)
    for (const double sign : {-1, 1}) cutAt(axis, sign, volume.guardBand[axis]);
  if (!std::ranges::all_of(vertices, canProject)) vertices.clear();
}

}  // namespace wavecc::emulator
