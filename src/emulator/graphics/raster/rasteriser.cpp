#include "emulator/graphics/raster/rasteriser.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <utility>

#include "emulator/vector/float_bits.h"

namespace wavecc::emulator {
namespace {

using namespace target;
namespace outputs = pa_cl_vs_out_cntl;
namespace su = pa_su_sc_mode_cntl;

constexpr double kFarthestPixel = 32768;
constexpr double kSubpixelsPerSizeUnit = kSubpixels / 8.0;
constexpr BitField kLayer{0, 13}, kViewportIndex{0, 4};  // In the miscellaneous vector.

// Rounding can leave a clipped vertex anywhere. Held this near, the products of coordinates cannot overflow.
double bounded(double pixels) { return std::fmin(std::fmax(pixels, -2 * kFarthestPixel), 2 * kFarthestPixel); }

Box readScissor(const RegisterFile& registers, uint32_t name) {
  const scissor::Rectangle rectangle = scissor::get(registers, name);
  return {rectangle.left, rectangle.top, rectangle.right, rectangle.bottom};
}

// The hardware picks a triangle's first vertex by where they lie, not by their order.
uint32_t leadingVertex(std::span<const ExportedVertex* const> vertices) {
  if (vertices.size() < 3) return 0;
  const auto position = [](const ExportedVertex* vertex) { return vertex->positions[0]; };
  return std::ranges::min_element(vertices, {}, position) - vertices.begin();
}

}  // namespace

Rasteriser::Rasteriser(DrawContext& context)
    : context_(context),
      registers_(context.registers),
      mode_(registers_.get(su::kAddress)),
      outputs_(registers_.get(outputs::kAddress)),
      pattern_(registers_),
      pixels_(context, pattern_) {
  const bool usesMiscellaneous =
      outputs::kPointSize.get(outputs_) || outputs::kLayer.get(outputs_) || outputs::kViewportIndex.get(outputs_);
  const uint32_t distances = outputs::kClipDistances.get(outputs_) | outputs::kCullDistances.get(outputs_);
  const uint32_t vectors = uint32_t{(distances & 0x0f) != 0} | uint32_t{(distances & 0xf0) != 0} << 1;
  requireState(usesMiscellaneous <= outputs::kMiscellaneousVector.get(outputs_) &&
                   (vectors & ~outputs::kDistanceVectors.get(outputs_)) == 0,
               "PA_CL_VS_OUT_CNTL uses a value whose vector it does not enable");
}

Rasteriser::Viewport Rasteriser::readViewport(uint32_t index) const {
  const auto number = [&](uint32_t which) { return registers_.getFloat(viewportFloat(context_.chip, index, which)); };
  Viewport viewport = {.depthRange = {number(6), number(7)}};
  for (uint32_t axis = 0; axis < 3; ++axis) {
    viewport.scale[axis] = number(2 * axis);
    viewport.offset[axis] = number(2 * axis + 1);
  }
  // The first pixel whose centre is past one of the viewport's sides.
  const auto side = [&](unsigned axis, double sign) {
    return std::llrint(std::ceil(bounded(viewport.offset[axis] + sign * std::fabs(viewport.scale[axis])) - 0.5));
  };
  viewport.scissor = Box{side(0, -1), side(1, -1), side(0, 1), side(1, 1)}
                         .within(readScissor(registers_, scissor::kScreen))
                         .within(readScissor(registers_, scissor::ofViewport(index)))
                         .within(pixels_.bounds());

  const auto guardBand = [&](unsigned axis) {
    return std::clamp((kFarthestPixel - std::fabs(viewport.offset[axis])) / std::fabs(viewport.scale[axis]), 1.0,
                      kFarthestPixel);
  };
  const uint32_t control = registers_.get(pa_cl_clip_cntl::kAddress);
  viewport.volume = {.guardBand = {guardBand(0), guardBand(1)},
                     .depthFromZero = pa_cl_clip_cntl::kDepthFromZero.get(control) != 0,
                     .hasNearPlane = !pa_cl_clip_cntl::kNoNearPlane.get(control),
                     .hasFarPlane = !pa_cl_clip_cntl::kNoFarPlane.get(control),
                     .clipDistances = uint8_t(outputs::kClipDistances.get(outputs_)),
                     .cullDistances = uint8_t(outputs::kCullDistances.get(outputs_))};
  return viewport;
}

void Rasteriser::draw(std::span<const ExportedVertex* const> vertices) {
  beginPrimitive(vertices);
  if (vertices.size() == 3) return drawPolygon();
  vertices.size() == 2 ? drawLine(0, 1, 0) : drawPoint(0, 0);
  context_.result.counters.clipperPrimitives += !projected_.empty();
}

void Rasteriser::beginPrimitive(std::span<const ExportedVertex* const> vertices) {
  const ExportedVertex* provoking = su::kLastVertexProvokes.get(mode_) ? vertices.back() : vertices.front();
  const uint32_t indices = provoking->positions[1][2];
  const uint32_t viewport = outputs::packsViewportIndex(context_.chip) ? indices >> 16 : provoking->positions[1][3];
  const uint32_t index = outputs::kViewportIndex.get(outputs_) ? kViewportIndex.get(viewport) : 0;
  if (!viewports_[index]) viewports_[index] = readViewport(index);
  viewport_ = &*viewports_[index];
  primitive_ = {.vertices = vertices,
                .provoking = provoking,
                .facts = {.type = OutputPrimitive(vertices.size() - 1),
                          .leadingVertex = leadingVertex(vertices),
                          .layer = outputs::kLayer.get(outputs_) ? kLayer.get(indices) : 0,
                          .isFront = true,
                          .depthRange = viewport_->depthRange}};

  for (size_t i = 0; i < vertices.size(); ++i) {
    const Dwords4* vector = vertices[i]->positions.data();
    ClipVertex& corner = corners_[i] = {};
    std::ranges::transform(*vector, corner.position.begin(), [](uint32_t bits) { return floatOf(bits); });
    vector += outputs::kMiscellaneousVector.get(outputs_);
    for (uint32_t half = 0; half < 2; ++half) {
      if (!(outputs::kDistanceVectors.get(outputs_) >> half & 1)) continue;
      std::ranges::transform(*++vector, &corner.distances[4 * half], [](uint32_t bits) { return floatOf(bits); });
    }
    corner.weights[i] = 1;
  }
}

// Gives whether anything is left.
bool Rasteriser::project(std::initializer_list<uint32_t> corners) {
  clipped_.clear();
  for (const uint32_t corner : corners) clipped_.push_back(corners_[corner]);
  clip(viewport_->volume, clipped_);
  projected_.clear();
  for (const ClipVertex& vertex : clipped_) projected_.push_back(toWindow(vertex));
  return !projected_.empty();
}

WindowVertex Rasteriser::toWindow(const ClipVertex& vertex) const {
  const double w = vertex.position[3];
  const auto window = [&](unsigned axis) {
    return vertex.position[axis] / w * viewport_->scale[axis] + viewport_->offset[axis];
  };
  const auto snapped = [&](unsigned axis) { return std::llrint(bounded(window(axis)) * kSubpixels); };
  WindowVertex result = {{snapped(0), snapped(1)}, {window(2), 1 / w}};
  for (uint32_t i = 0; i < 2; ++i) {
    const uint32_t corner = (primitive_.facts.leadingVertex + 1 + i) % 3;
    if (corner >= primitive_.vertices.size()) continue;
    result.values[IOverW + i] = vertex.weights[corner] / w;
    result.values[LinearI + i] = vertex.weights[corner] * corners_[corner].position[3] / w;
  }
  return result;
}

double Rasteriser::depthBias(const Shape& triangle) const {
  using namespace pa_su_poly_offset;
  const bool isFront = primitive_.facts.isFront;
  if (!(isFront ? su::kFrontBias : su::kBackBias).get(mode_)) return 0;
  const uint32_t format = registers_.get(kFormat);
  auto exponent = int(signExtend(kFormatNegatedBits.get(format), kFormatNegatedBits.width));
  if (kFormatIsFloat.get(format)) {
    double deepest = 0x1p-126;
    for (const WindowVertex& vertex : projected_) deepest = std::max(deepest, std::fabs(vertex.values[Depth]));
    exponent += std::ilogb(std::min(deepest, std::numeric_limits<double>::max()));
  }
  const Interpolants::Plane& depth = triangle.interpolants.planes[Depth];
  const double slope = std::max(std::fabs(depth.perX), std::fabs(depth.perY)) * kSubpixels;
  const double bias = slope * registers_.getFloat(isFront ? kFrontScale : kBackScale) / 16 +
                      std::ldexp(double{registers_.getFloat(isFront ? kFrontOffset : kBackOffset)}, exponent);
  const double limit = registers_.getFloat(kClamp);
  if (limit > 0) return std::min(bias, limit);
  return limit < 0 ? std::max(bias, limit) : bias;
}

void Rasteriser::drawPolygon() {
  if (!project({0, 1, 2})) return;
  context_.result.counters.clipperPrimitives += projected_.size() - 2;
  const auto areaOfPiece = [&](size_t i) {
    return doubleArea(projected_[0].at, projected_[i].at, projected_[i + 1].at);
  };
  int64_t area = 0;
  for (size_t i = 1; i + 1 < projected_.size(); ++i) area += areaOfPiece(i);
  const bool isFront = su::kClockwiseIsFront.get(mode_) ? area > 0 : area < 0;
  if ((isFront ? su::kCullFront : su::kCullBack).get(mode_)) return;
  primitive_.facts.isFront = isFront;
  const auto drawnAs = su::kPolygonModes.get(mode_)
                           ? OutputPrimitive((isFront ? su::kFrontMode : su::kBackMode).get(mode_))
                           : OutputPrimitive::Triangles;
  double bias = 0;
  for (size_t i = 1; i + 1 < projected_.size(); ++i) {
    // Snapping can turn a sliver over.
    if (area > 0 ? areaOfPiece(i) <= 0 : areaOfPiece(i) >= 0) continue;
    const Shape piece = triangleShape(projected_[0], projected_[i], projected_[i + 1]);
    bias = depthBias(piece);
    if (drawnAs == OutputPrimitive::Triangles) drawShape(piece, bias);
  }
  for (uint32_t corner = 0; corner < 3; ++corner) {
    if (drawnAs == OutputPrimitive::Lines) drawLine(corner, (corner + 1) % 3, bias);
    if (drawnAs == OutputPrimitive::Points) drawPoint(corner, bias);
  }
}

void Rasteriser::drawLine(uint32_t from, uint32_t to, double bias) {
  if (!project({from, to})) return;
  const WindowVertex &a = projected_[0], &b = projected_[1];
  if (a.at.x == b.at.x && a.at.y == b.at.y) return;
  drawShape(lineShape(a, b, kLowSize.get(registers_.get(kPaSuLineCntl)) * kSubpixelsPerSizeUnit,
                      pa_sc_line_cntl::kRectangles.get(registers_.get(pa_sc_line_cntl::kAddress))),
            bias);
}

void Rasteriser::drawPoint(uint32_t corner, double bias) {
  if (!project({corner})) return;
  const bool hasOwnSize = outputs::kPointSize.get(outputs_);
  const uint32_t sizes = registers_.get(hasOwnSize ? kPaSuPointMinmax : kPaSuPointSize);
  double height = kLowSize.get(sizes) * kSubpixelsPerSizeUnit, width = kHighSize.get(sizes) * kSubpixelsPerSizeUnit;
  if (hasOwnSize) {
    const double size = double{floatOf(primitive_.vertices[corner]->positions[1][0])} * kSubpixels;
    width = height = std::fmin(std::fmax(size, height), width);
  }
  drawShape(pointShape(projected_[0], width, height, primitive_.vertices.size() == 1), bias);
}

void Rasteriser::drawShape(Shape shape, double bias) {
  shape.interpolants.planes[Depth].atOrigin += bias;
  bool isSetUp = false;
  pattern_.scan(shape, viewport_->scissor, [&](QuadPlace quad, QuadSamples covered) {
    if (!std::exchange(isSetUp, true)) pixels_.begin(primitive_, shape.interpolants);
    pixels_.add(quad, covered);
  });
}

}  // namespace wavecc::emulator
