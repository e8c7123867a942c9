// Cuts primitives down to the clip volume and the shader's own clip planes.
#pragma once

#include <array>
#include <cstdint>
#include <vector>

namespace wavecc::emulator {

constexpr uint32_t kClipDistances = 8;

struct ClipVertex {
  std::array<double, 4> position;
  std::array<double, kClipDistances> distances;
  std::array<double, 3> weights;  // How much of it is each of the primitive's own vertices.
};

struct ClipVolume {
  // The rasteriser can reach far past the viewport, so x and y are cut only at this multiple of w.
  std::array<double, 2> guardBand;
  bool depthFromZero;
  bool hasNearPlane;
  bool hasFarPlane;
  uint8_t clipDistances;  // A bit for each.
  uint8_t cullDistances;
};

// `vertices` is a point, a line or a triangle. It becomes a point, a line or a convex polygon, or empty.
void clip(const ClipVolume& volume, std::vector<ClipVertex>& vertices);

}  // namespace wavecc::emulator
