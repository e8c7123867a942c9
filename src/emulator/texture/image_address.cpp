#include "emulator/texture/image_address.h"

#include "emulator/texture/cube.h"
#include "emulator/vector/float_bits.h"

namespace wavecc::emulator {

using enum isa::ImagePart;
using isa::ImageDimension;

ImageAddress::ImageAddress(const isa::Instruction& instruction)
    : control_(isa::imageControl(instruction)),
      parts_(isa::imageInfo(instruction.opcode).parts),
      axes_(info(control_.dimension).axes),
      coordinates_(
          isa::imageInfo(instruction.opcode).kind == isa::ImageKind::Query ? 0 : info(control_.dimension).coordinates),
      firstCoordinate_(parts_.has(Offset) + parts_.has(Bias) + parts_.has(Compare) +
                       (parts_.has(Gradients) ? 2 * axes_ : 0)) {
  unsigned count = 0;
  for (const isa::RegisterRange range : isa::imageAddressRanges(instruction))
    for (unsigned i = 0; i < range.count; ++i) registers_[count++] = range.first + i;
}

uint32_t ImageAddress::integerAt(Wave& wave, uint32_t lane, unsigned index) const {
  if (!control_.address16) return dword(wave, lane, firstCoordinate_ + index);
  return uint16_t(dword(wave, lane, firstCoordinate_ + index / 2) >> index % 2 * 16);
}

float ImageAddress::floatAt(Wave& wave, uint32_t lane, unsigned index) const {
  const uint32_t bits = integerAt(wave, lane, index);
  return control_.address16 ? halfToFloat(bits) : floatOf(bits);
}

uint32_t ImageAddress::level(Wave& wave, uint32_t lane) const {
  return parts_.has(Lod) ? integerAt(wave, lane, coordinates_) : 0;
}

TexelPosition ImageAddress::position(Wave& wave, uint32_t lane) const {
  TexelPosition result = {.level = level(wave, lane)};
  unsigned end = coordinates_;
  if (control_.dimension >= ImageDimension::Multisampled) result.sample = integerAt(wave, lane, --end);
  if (end > axes_) result.layer = integerAt(wave, lane, axes_);
  for (unsigned axis = 0; axis < axes_; ++axis) result.at[axis] = integerAt(wave, lane, axis);
  return result;
}

SampleRequest ImageAddress::place(Wave& wave, uint32_t lane, const Surface& surface) const {
  const bool isCube = control_.dimension == ImageDimension::Cube;
  SampleRequest result = {.lane = lane};
  for (unsigned axis = 0; axis < axes_; ++axis) result.point[axis] = floatAt(wave, lane, axis) - float(isCube);
  if (coordinates_ == axes_) return result;
  int32_t layer = floorToIndex(floatAt(wave, lane, axes_));
  // Clamping the sum loses the face.
  if (wave.chip->has(target::Erratum::CubeLayerClamp)) layer = std::max(layer, 0);
  const uint32_t layers = surface.description().layerCount;
  if (isCube) {
    result.face = std::min<uint32_t>(layer & 7, kCubeFaces - 1);
    result.layer = kCubeFaces * std::clamp(layer >> 3, 0, int32_t(divideRoundingUp(layers, kCubeFaces)) - 1);
  } else {
    result.layer = std::clamp(layer, 0, int32_t(layers) - 1);
  }
  return result;
}

// The quad's other lanes are read whether or not they are active.
float ImageAddress::lodFromQuad(Wave& wave, uint32_t lane, const Surface& surface, const Sampler& sampler) const {
  const uint32_t first = lane & ~3U;
  const SampleRequest origin = place(wave, first, surface);
  const auto gradientTo = [&](uint32_t neighbour) {
    const SampleRequest other = place(wave, neighbour, surface);
    Point point = other.point;
    if (other.face != origin.face) {
      const auto [s, t] = projectOntoFace(other.face, {point[0], point[1]}, origin.face);
      point = {s, t, 0};
    }
    for (unsigned axis = 0; axis < axes_; ++axis) point[axis] -= origin.point[axis];
    return point;
  };
  return sampler.lodFromGradients(gradientTo(first + 1), gradientTo(first + 2));
}

SampleRequest ImageAddress::request(Wave& wave, uint32_t lane, const Surface& surface, const Sampler& sampler) const {
  constexpr unsigned kOffsetBits = 6;
  SampleRequest result = place(wave, lane, surface);
  unsigned index = 0;
  const auto next = [&] { return dword(wave, lane, index++); };
  if (parts_.has(Offset)) {
    const uint32_t offsets = next();
    for (unsigned axis = 0; axis < axes_; ++axis)
      result.offsets[axis] = int32_t(signExtend(offsets >> 8 * axis, kOffsetBits));
  }
  if (parts_.has(Bias)) result.lod = control_.address16 ? halfToFloat(next() & 0xffff) : floatOf(next());
  if (parts_.has(Compare)) result.reference = floatOf(next());
  if (parts_.has(Clamp)) result.minLod = floatAt(wave, lane, coordinates_);

  if (parts_.has(Gradients)) {
    Point gradients[2] = {};
    for (Point& gradient : gradients)
      for (unsigned axis = 0; axis < axes_; ++axis) gradient[axis] = floatOf(next());
    result.lod = sampler.lodFromGradients(gradients[0], gradients[1]);
  } else if (parts_.has(Lod)) {
    result.lod = floatAt(wave, lane, coordinates_);
  } else if (!parts_.has(LevelZero)) {
    result.lod += lodFromQuad(wave, lane, surface, sampler);
  }
  return result;
}

}  // namespace wavecc::emulator
