#include "emulator/graphics/raster/shape.h"

#include <cmath>

namespace wavecc::emulator {
namespace {

GridPoint moved(GridPoint point, double x, double y) { return {point.x + std::llrint(x), point.y + std::llrint(y)}; }

}  // namespace

int64_t doubleArea(GridPoint a, GridPoint b, GridPoint c) {
  return (b.x - a.x) * (c.y - a.y) - (c.x - a.x) * (b.y - a.y);
}

Shape triangleShape(const WindowVertex& a, const WindowVertex& b, const WindowVertex& c) {
  Shape shape = {{a.at, b.at, c.at}, 3, {a.at}};
  const auto area = double(doubleArea(a.at, b.at, c.at));
  for (unsigned i = 0; i < InterpolantCount; ++i) {
    const double toB = b.values[i] - a.values[i], toC = c.values[i] - a.values[i];
    shape.interpolants.planes[i] = {a.values[i], (toB * double(c.at.y - a.at.y) - toC * double(b.at.y - a.at.y)) / area,
                                    (toC * double(b.at.x - a.at.x) - toB * double(c.at.x - a.at.x)) / area};
  }
  return shape;
}

Shape lineShape(const WindowVertex& a, const WindowVertex& b, double width, bool isRectangle) {
  // Values change in this direction, and the ends are square to it.
  auto x = double(b.at.x - a.at.x), y = double(b.at.y - a.at.y);
  if (!isRectangle) (std::fabs(x) >= std::fabs(y) ? y : x) = 0;
  const double squared = x * x + y * y, toSide = width / 2 / std::sqrt(squared);
  const double sideX = -y * toSide, sideY = x * toSide;
  Shape shape = {
      {moved(a.at, sideX, sideY), moved(a.at, -sideX, -sideY), moved(b.at, -sideX, -sideY), moved(b.at, sideX, sideY)},
      4,
      {a.at}};
  for (unsigned i = 0; i < InterpolantCount; ++i) {
    const double slope = (b.values[i] - a.values[i]) / squared;
    shape.interpolants.planes[i] = {a.values[i], slope * x, slope * y};
  }
  return shape;
}

Shape pointShape(const WindowVertex& centre, double width, double height, bool isSprite) {
  const double x = width / 2, y = height / 2;
  Shape shape = {{moved(centre.at, -x, -y), moved(centre.at, x, -y), moved(centre.at, x, y), moved(centre.at, -x, y)},
                 4,
                 {centre.at}};
  std::array<Interpolants::Plane, InterpolantCount>& planes = shape.interpolants.planes;
  for (unsigned i = 0; i < InterpolantCount; ++i) planes[i] = {centre.values[i], 0, 0};
  if (isSprite) {
    const double scale = centre.values[InverseW];
    planes[IOverW] = {scale / 2, scale / width, 0};
    planes[JOverW] = {scale / 2, 0, scale / height};
    planes[LinearI] = {0.5, 1 / width, 0};
    planes[LinearJ] = {0.5, 0, 1 / height};
  }
  return shape;
}

}  // namespace wavecc::emulator
