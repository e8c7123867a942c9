// A triangle or a quad is a nest of rings. Each side of a ring is a row of points, and is stitched to the row within.
#include "emulator/graphics/front/tessellator.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <span>

namespace wavecc::emulator {
namespace {

using namespace target::vgt_tf_param;

// With 16 bits of fraction.
using Fixed = uint32_t;
constexpr Fixed kOne = 1 << 16, kHalf = kOne / 2, kThird = 0x5555;
constexpr float kStep = 1.0F / kOne;

struct Point {
  Fixed u, v;
};

// Both ends are included.
using Side = std::vector<Point>;
using Ring = std::vector<Side>;

float boundedLevel(Spacing spacing, float level, float lowest) {
  const float bounded = std::clamp(level > 0 ? level : 0, spacing == Spacing::FractionalEven ? 2 : lowest,
                                   spacing == Spacing::FractionalOdd ? 63.0F : 64.0F);
  return spacing == Spacing::Integer ? std::ceil(bounded) : bounded;
}

// Divides the range from 0 to 1, the same way from both ends. A fractional level mixes the divisions of the whole
// levels below and above it, so that two short segments grow out of one point.
class Division {
 public:
  Division(Spacing spacing, float level, bool isInner = false)
      : isOdd_(spacing == Spacing::Integer ? std::fmod(level, 2) != 0 && !(isInner && level == 1)
                                           : spacing == Spacing::FractionalOdd) {
    Fixed half = (Fixed(std::nearbyint(level * kOne)) + 1) / 2;
    if (isOdd_ || half == kHalf) half += kHalf;
    fraction_ = half % kOne;
    floor_ = half / kOne;
    ceiling_ = floor_ + (fraction_ != 0);
    const uint32_t rank = floor_ - isOdd_;
    split_ = rank == 0 ? 0 : 2 * (rank - std::bit_floor(rank)) + 1;
  }

  bool isOdd() const { return isOdd_; }
  uint32_t segments() const { return 2 * ceiling_ - isOdd_; }

  Fixed at(uint32_t point) const {
    if (2 * point == segments()) return kHalf;
    if (2 * point > segments()) return kOne - at(segments() - point);
    const auto width = [&](uint32_t half) { return uint64_t{(2 * kOne / (2 * half - isOdd_) + 1) / 2}; };
    const uint64_t coarse = (point - (fraction_ != 0 && point > split_)) * width(floor_),
                   fine = point * width(ceiling_);
    return Fixed((coarse * (kOne - fraction_) + fine * fraction_ + kHalf) >> 16);
  }

 private:
  bool isOdd_;
  Fixed fraction_;
  uint32_t floor_;  // Of half the level.
  uint32_t ceiling_;
  uint32_t split_;  // The point from which the short segment grows.
};

// The points of a division but for `inset` at each end.
template <typename Place>
Side makeSide(const Division& division, uint32_t inset, bool rises, Place place) {
  Side side;
  for (uint32_t i = inset; i + inset <= division.segments(); ++i) side.push_back(place(division.at(i)));
  if (!rises) std::ranges::reverse(side);
  return side;
}

// Rounding may give two sides different ideas of their corner.
Ring closed(Ring ring) {
  for (size_t i = 0; i < ring.size(); ++i) ring[i].back() = ring[(i + 1) % ring.size()].front();
  return ring;
}

class Tessellator {
 public:
  Tessellator(const TessellatorMode& mode, const TessellationLevels& levels) : mode_(mode), levels_(levels) {}

  std::vector<DomainPoint> run() && {
    const std::span<const float> outer(levels_.data(), mode_.outerLevels());
    if (!std::ranges::all_of(outer, [](float level) { return level > 0; })) return {};
    if (mode_.domain == Domain::Isolines) {
      isolines();
    } else {
      area();
    }
    return std::move(points_);
  }

 private:
  void emit(Point point) { points_.push_back({float(point.u) * kStep, float(point.v) * kStep}); }

  // The corners are given clockwise.
  void triangle(Point a, Point b, Point c) {
    if (mode_.output == Output::Anticlockwise) std::swap(b, c);
    for (const Point point : {a, b, c}) emit(point);
  }

  void isolines() {
    const Division along(mode_.spacing, boundedLevel(mode_.spacing, levels_[0], 1));
    const Division across(Spacing::Integer, boundedLevel(Spacing::Integer, levels_[1], 1));
    for (uint32_t line = 0; line < across.segments(); ++line) {
      for (uint32_t i = 0; i <= along.segments(); ++i) {
        if (mode_.output == Output::Lines && i > 1) emit({along.at(i - 1), across.at(line)});
        emit({along.at(i), across.at(line)});
      }
    }
  }

  void area() {
    const std::span<const float> all(levels_.data(), mode_.outerLevels() + mode_.innerLevels());
    const bool isQuad = mode_.domain == Domain::Quads;
    const auto exceedsOne = [&](float level) { return boundedLevel(mode_.spacing, level, 1) > 1 + kStep / 2; };
    if (std::ranges::none_of(all, exceedsOne)) return isQuad ? wholeQuad() : wholeTriangle();

    const float lowestInner = mode_.spacing == Spacing::FractionalOdd ? 1 + kStep : 1;
    for (size_t i = 0; i < all.size(); ++i) {
      const bool isInner = i >= mode_.outerLevels();
      (isInner ? inner_ : outer_)
          .emplace_back(mode_.spacing, boundedLevel(mode_.spacing, all[i], isInner ? lowestInner : 1), isInner);
    }
    const uint32_t rings = std::min(inner_.front().segments(), inner_.back().segments()) / 2;
    Ring outside = isQuad ? quadRing(0) : triangleRing(0);
    for (uint32_t depth = 1; depth <= rings; ++depth) {
      Ring inside = isQuad ? quadRing(depth) : triangleRing(depth);
      fillBetween(outside, inside, depth == 1);
      outside = std::move(inside);
    }
    fillCentre(outside);
  }

  void wholeTriangle() {
    constexpr Point kCorners[] = {{0, kOne}, {0, 0}, {kOne, 0}};
    if (mode_.output != Output::Points) return triangle(kCorners[0], kCorners[1], kCorners[2]);
    for (const Point corner : kCorners) emit(corner);
  }

  void wholeQuad() {
    constexpr Point kCorners[] = {{0, 0}, {kOne, 0}, {kOne, kOne}, {0, kOne}};
    if (mode_.output == Output::Points) {
      for (const Point corner : kCorners) emit(corner);
    } else {
      triangle(kCorners[0], kCorners[1], kCorners[3]);
      triangle(kCorners[1], kCorners[2], kCorners[3]);
    }
  }

  const Division& innerAlong(size_t side) const { return side % 2 == 0 ? inner_.back() : inner_.front(); }

  Ring quadRing(uint32_t depth) const {
    Ring ring;
    for (uint32_t side = 0; side < 4; ++side) {
      const Fixed near = innerAlong(side + 1).at(depth), level = side < 2 ? near : kOne - near;
      ring.push_back(makeSide(depth ? innerAlong(side) : outer_[side], depth, side == 1 || side == 2,
                              [&](Fixed along) { return side % 2 ? Point{along, level} : Point{level, along}; }));
    }
    return ring;
  }

  Ring triangleRing(uint32_t depth) const {
    if (2 * depth == inner_[0].segments()) return Ring(3, {{kThird, kThird}});
    const Fixed inset = (inner_[0].at(depth) * 2 * kThird + kHalf) >> 16;
    Ring ring;
    for (uint32_t side = 0; side < 3; ++side) {
      ring.push_back(makeSide(depth ? inner_[0] : outer_[side], depth, side == 1, [&](Fixed along) {
        const Fixed moved = along - (inset + 1) / 2;
        if (side == 0) return Point{inset, moved};
        return Point{moved, side == 1 ? inset : kOne - moved - inset};
      }));
    }
    return closed(std::move(ring));
  }

  void emitPoints(const Ring& ring) {
    for (const Side& side : ring)
      for (size_t i = 0; i + 1 < side.size(); ++i) emit(side[i]);
  }

  void fillBetween(const Ring& outside, const Ring& inside, bool isOutermost) {
    if (mode_.output == Output::Points) return emitPoints(outside);
    for (size_t i = 0; i < outside.size(); ++i) {
      out_ = outside[i].data();
      in_ = inside[i].data();
      if (isOutermost) {
        stitchUnequal(outer_[i], innerAlong(i));
      } else {
        stitchMirrored(inside[i].size());
      }
    }
  }

  // What the innermost ring holds: nothing, a triangle, or a row of quads.
  void fillCentre(const Ring& ring) {
    const bool runsAlongU = ring[1].size() > ring[0].size();
    const Side& length = ring[runsAlongU];
    const bool isFlat = ring[!runsAlongU].size() == 1;
    if (mode_.output == Output::Points) {
      if (!isFlat) return emitPoints(ring);
      for (const Point point : length) emit(point);
    } else if (!isFlat && ring.size() == 3) {
      triangle(ring[0][0], ring[1][0], ring[2][0]);
    } else if (!isFlat) {
      const Side opposite(ring[2 + runsAlongU].rbegin(), ring[2 + runsAlongU].rend());
      out_ = length.data();
      in_ = opposite.data();
      stitchRow(length.size() - 1, !runsAlongU && inner_[1].isOdd());
    }
  }

  // Each step makes a triangle, and moves on along one of the two sides. They differ in which corner is first.
  void stepOutside() {
    triangle(out_[0], out_[1], in_[0]);
    ++out_;
  }
  void stepOutsideFromWithin() {
    triangle(in_[0], out_[0], out_[1]);
    ++out_;
  }
  void stepInside() {
    triangle(in_[0], out_[0], in_[1]);
    ++in_;
  }
  void stepInsideFromWithout() {
    triangle(out_[0], in_[1], in_[0]);
    ++in_;
  }

  void stitchRow(size_t quads, bool turnsMiddle) {
    for (size_t i = 0; i < quads; ++i) {
      if (turnsMiddle && i == quads / 2) {
        stepInsideFromWithout();
        stepOutside();
      } else {
        turnsMiddle ? stepOutside() : stepOutsideFromWithin();
        stepInside();
      }
    }
  }

  void stitchMirrored(size_t insidePoints) {
    stepOutside();
    for (size_t i = 0; i < insidePoints / 2; ++i) {
      stepInsideFromWithout();
      stepOutside();
    }
    stitchRow((insidePoints - 1) / 2, false);
    stepOutside();
  }

  // As a level rises, the segments of each half appear in the order of the marks on a ruler. Walking the marks of the
  // highest level therefore pairs the segments of two sides the same way, whatever their levels.
  void stitchUnequal(const Division& outside, const Division& inside) {
    constexpr uint32_t kMarks = 32;
    const auto has = [](const Division& division, uint32_t mark) {
      return (kMarks + mark) / 2 >> std::countr_zero(mark) < division.segments() / 2;
    };
    if (outside.segments() > 1) stepOutside();
    for (uint32_t mark = 1; mark < kMarks; ++mark) {
      if (has(inside, mark)) stepInside();
      if (has(outside, mark)) stepOutside();
    }
    if (inside.isOdd()) stepInside();
    if (outside.isOdd()) stepOutsideFromWithin();
    for (uint32_t mark = kMarks - 1; mark > 0; --mark) {
      if (has(outside, mark)) stepOutside();
      if (has(inside, mark)) stepInside();
    }
    if (outside.segments() > 1) stepOutside();
  }

  TessellatorMode mode_;
  TessellationLevels levels_;
  std::vector<Division> outer_, inner_;
  const Point* out_ = nullptr;
  const Point* in_ = nullptr;
  std::vector<DomainPoint> points_;
};

}  // namespace

std::vector<DomainPoint> tessellate(const TessellatorMode& mode, const TessellationLevels& levels) {
  return Tessellator(mode, levels).run();
}

}  // namespace wavecc::emulator
