// Triangles, lines and points in one form: a convex polygon on the grid of sub-pixels, and the planes of what is
// interpolated across it.
#pragma once

#include <array>
#include <cstdint>
#include <span>

namespace wavecc::emulator {

constexpr int64_t kSubpixels = 256;

// In sub-pixels.
struct GridPoint {
  int64_t x, y;
};

// What is linear in the window. I and J are the weights of the primitive's second and third vertices.
enum Interpolant : uint8_t { Depth, InverseW, IOverW, JOverW, LinearI, LinearJ, InterpolantCount };

struct WindowVertex {
  GridPoint at;
  std::array<double, InterpolantCount> values;
};

struct Interpolants {
  struct Plane {
    double atOrigin, perX, perY;
  };

  double at(Interpolant which, GridPoint point) const {
    const Plane& plane = planes[which];
    return plane.atOrigin + plane.perX * double(point.x - origin.x) + plane.perY * double(point.y - origin.y);
  }

  GridPoint origin;
  std::array<Plane, InterpolantCount> planes;
};

struct Shape {
  std::span<const GridPoint> outline() const { return {corners.data(), cornerCount}; }

  std::array<GridPoint, 4> corners;
  uint32_t cornerCount;
  Interpolants interpolants;
};

// Twice the area. It is positive if the corners run clockwise, with y pointing down.
int64_t doubleArea(GridPoint a, GridPoint b, GridPoint c);

// The triangle must have an area, and the line a length. Sizes are in sub-pixels.
Shape triangleShape(const WindowVertex& a, const WindowVertex& b, const WindowVertex& c);
Shape lineShape(const WindowVertex& a, const WindowVertex& b, double width, bool isRectangle);
// Across a sprite, I and J run from 0 to 1.
Shape pointShape(const WindowVertex& centre, double width, double height, bool isSprite);

}  // namespace wavecc::emulator
