#include "emulator/texture/sampler.h"

#include <cmath>
#include <limits>

#include "emulator/texture/comparison.h"
#include "emulator/texture/cube.h"
#include "emulator/vector/float_bits.h"

namespace wavecc::emulator {
namespace {

using target::AddressMode;
using target::Filter;
using target::Reduction;
using target::Texel;

int32_t mirrored(int32_t index) { return index >= 0 ? index : -(1 + index); }

int32_t modulo(int32_t index, int32_t size) { return (index % size + size) % size; }

// Only the border is outside the image.
int32_t wrapped(AddressMode mode, int32_t index, int32_t size) {
  switch (mode) {
    case AddressMode::Repeat: return modulo(index, size);
    case AddressMode::MirroredRepeat: return size - 1 - mirrored(modulo(index, 2 * size) - size);
    case AddressMode::ClampToEdge: return std::clamp(index, 0, size - 1);
    case AddressMode::MirrorClampToEdge: return std::min(mirrored(index), size - 1);
    default: return index;
  }
}

}  // namespace

int32_t floorToIndex(float value) {
  return isNan(value) ? 0 : int32_t(std::floor(std::clamp(value, -0x1p30F, 0x1p30F)));
}

// Reduces weighted texels to one.
class Sampler::Blend {
 public:
  explicit Blend(Reduction reduction) : reduction_(reduction) {}

  void add(const Texel& texel, double weight) {
    for (unsigned i = 0; i < 4; ++i) {
      const double value = floatOf(texel[i]);
      double& total = totals_[i];
      if (reduction_ == Reduction::Average) {
        total += weight * value;
      } else {
        total = count_ == 0                        ? value
                : reduction_ == Reduction::Minimum ? std::fmin(total, value)
                                                   : std::fmax(total, value);
      }
    }
    last_ = texel;
    ++count_;
  }

  // A lone texel keeps its bits, which may be an integer's.
  Texel result() const {
    Texel texel = last_;
    for (unsigned i = 0; i < 4 && count_ > 1; ++i) texel[i] = bitsOf(float(totals_[i]));
    return texel;
  }

 private:
  Reduction reduction_;
  std::array<double, 4> totals_ = {};
  Texel last_ = {};
  unsigned count_ = 0;
};

Sampler::Sampler(Surface& surface, const target::SamplerDescription& description, unsigned axes)
    : surface_(surface), description_(description), axes_(axes), isInteger_(info(surface.format()).isInteger()) {}

float Sampler::lodFromGradients(const Point& alongX, const Point& alongY) const {
  const auto squaredLength = [&](const Point& gradient) {
    double sum = 0;
    for (unsigned axis = 0; axis < axes_; ++axis) {
      const double texels = double{gradient[axis]} * (description_.isUnnormalised ? 1 : surface_.size(0)[axis]);
      sum += texels * texels;
    }
    return sum;
  };
  return float(std::log2(std::fmax(squaredLength(alongX), squaredLength(alongY))) / 2);
}

float Sampler::clampedLod(const SampleRequest& request) const {
  const float lowest = std::fmax(description_.minLod, request.minLod);
  return std::fmin(std::fmax(request.lod + description_.lodBias, lowest), description_.maxLod);
}

// A fraction is the weight of the next level.
float Sampler::levelFor(float lod, bool mayBlend) const {
  if (description_.mipFilter == target::MipFilter::None) return 0;
  const float level = std::fmin(lod, float(surface_.description().levelCount - 1));
  return mayBlend && description_.mipFilter == target::MipFilter::Linear ? level : std::ceil(level + 0.5F) - 1;
}

Sampler::Footprint Sampler::footprint(const SampleRequest& request, uint32_t level, Filter filter) const {
  Footprint result;
  for (unsigned axis = 0; axis < axes_; ++axis) {
    float texels = request.point[axis] * float(description_.isUnnormalised ? 1 : surface_.size(level)[axis]);
    if (filter == Filter::Linear) {
      texels -= 0.5F;
      result.fractions[axis] = std::isfinite(texels) ? texels - std::floor(texels) : 0;
    }
    result.first[axis] = floorToIndex(texels) + request.offsets[axis];
  }
  return result;
}

Texel Sampler::border() const {
  const uint32_t one = target::oneIn(surface_.format());
  if (description_.borderColour == target::BorderColour::OpaqueWhite) return {one, one, one, one};
  Texel texel = {};
  if (description_.borderColour == target::BorderColour::OpaqueBlack)
    texel[surface_.description().isAlphaFirst ? 0 : 3] = one;
  return texel;
}

Texel Sampler::fetchWrapped(const SampleRequest& request, uint32_t level, Indices indices) {
  TexelPosition position = {.layer = request.layer + request.face, .level = level};
  for (unsigned axis = 0; axis < axes_; ++axis) {
    const uint32_t size = surface_.size(level)[axis];
    position.at[axis] = wrapped(description_.addressModes[axis], indices[axis], int32_t(size));
    if (position.at[axis] >= size) return border();
  }
  return surface_.read(position, request.lane);
}

Texel Sampler::fetchFromCube(const SampleRequest& request, uint32_t level, int32_t i, int32_t j) {
  const auto side = int32_t(surface_.size(level)[0]);
  const auto read = [&](CubeTexel texel) {
    return surface_.read({{uint32_t(texel.i), uint32_t(texel.j), 0}, request.layer + texel.face, level}, request.lane);
  };
  i = std::clamp(i, -1, side);
  j = std::clamp(j, -1, side);
  const CubeTexel inside = {request.face, std::clamp(i, 0, side - 1), std::clamp(j, 0, side - 1)};
  if (i == inside.i && j == inside.j) return read(inside);
  if (i == inside.i || j == inside.j) return read(acrossEdge({request.face, i, j}, side));
  if (isInteger_) return read(inside);

  // Past a corner there is no texel, so the three that meet there stand in.
  Blend corner(Reduction::Average);
  for (const CubeTexel texel :
       {inside, acrossEdge({request.face, i, inside.j}, side), acrossEdge({request.face, inside.i, j}, side)})
    corner.add(read(texel), 1.0 / 3);
  return corner.result();
}

Texel Sampler::fetch(const SampleRequest& request, uint32_t level, Indices indices, Filter filter) {
  const bool isSeamless = surface_.description().type == target::ImageType::Cube && !description_.hasCubeSeams;
  if (isSeamless && filter == Filter::Nearest)
    for (int32_t& index : indices) index = std::clamp(index, 0, int32_t(surface_.size(level)[0]) - 1);
  Texel texel =
      isSeamless ? fetchFromCube(request, level, indices[0], indices[1]) : fetchWrapped(request, level, indices);
  if (request.reference) {
    const bool isUnorm = info(surface_.format()).type == target::NumericType::Unorm;
    const float reference = isUnorm ? std::clamp(*request.reference, 0.0F, 1.0F) : *request.reference;
    texel[0] = bitsOf(float(passes(description_.comparison, reference, floatOf(texel[0]))));
  }
  return texel;
}

void Sampler::addLevel(Blend& blend, const SampleRequest& request, uint32_t level, Filter filter, double weight) {
  const Footprint around = footprint(request, level, filter);
  for (unsigned corner = 0; corner < (filter == Filter::Linear ? 1U << axes_ : 1); ++corner) {
    Indices indices = around.first;
    double share = weight;
    for (unsigned axis = 0; axis < axes_; ++axis) {
      const bool isFar = corner >> axis & 1;
      indices[axis] += isFar;
      share *= isFar ? around.fractions[axis] : 1.0 - around.fractions[axis];
    }
    if (share != 0) blend.add(fetch(request, level, indices, filter), share);
  }
}

Texel Sampler::sample(const SampleRequest& request) {
  const float lod = clampedLod(request);
  const Filter filter = isInteger_ ? Filter::Nearest : lod <= 0 ? description_.magFilter : description_.minFilter;
  const float level = levelFor(lod, !isInteger_);
  const float fraction = level - std::floor(level);
  Blend blend(description_.reduction);
  addLevel(blend, request, uint32_t(level), filter, 1.0 - fraction);
  if (fraction != 0) addLevel(blend, request, uint32_t(level) + 1, filter, fraction);
  return surface_.swizzled(blend.result());
}

Texel Sampler::gather(const SampleRequest& request, unsigned component, bool isAtLevelZero, bool shiftsIntegers) {
  constexpr int32_t kOrder[4][2] = {{0, 1}, {1, 1}, {1, 0}, {0, 0}};
  const uint32_t level = isAtLevelZero ? 0 : uint32_t(levelFor(clampedLod(request), false));
  const Indices first =
      footprint(request, level, isInteger_ && shiftsIntegers ? Filter::Nearest : Filter::Linear).first;
  Texel result;
  for (unsigned i = 0; i < 4; ++i) {
    const Indices indices = {first[0] + kOrder[i][0], first[1] + kOrder[i][1], 0};
    result[i] = surface_.swizzled(fetch(request, level, indices, Filter::Linear))[component];
  }
  return result;
}

Texel Sampler::queryLod(const SampleRequest& request) const {
  const bool hasGradient = request.lod != -std::numeric_limits<float>::infinity();
  return {bitsOf(levelFor(clampedLod(request), true)), hasGradient ? bitsOf(request.lod + description_.lodBias) : 0, 0,
          0};
}

}  // namespace wavecc::emulator
