#include "emulator/graphics/pixel/parameters.h"

#include <algorithm>

#include "emulator/graphics/stage_program.h"
#include "emulator/vector/float_bits.h"
#include "emulator/wave/junk.h"
#include "target/state_registers.h"

namespace wavecc::emulator {
namespace {

using namespace target;
using namespace spi_ps_input_cntl;

constexpr uint32_t kMostParameters = 32;
constexpr uint32_t kOne = 0x3f800000, kMinusOne = 0xbf800000;
constexpr Dwords4 kUnwrittenParameter = {kUnwritten, kUnwritten, kUnwritten, kUnwritten};

uint32_t difference(uint32_t control, uint32_t value, uint32_t from) {
  if (!kHalves.get(control)) return bitsOf(floatOf(value) - floatOf(from));
  const auto half = [&](uint32_t shift, BitField isValid) {
    const float exact = halfToFloat(value >> shift & 0xffff) - halfToFloat(from >> shift & 0xffff);
    return (isValid.get(control) ? floatToHalf(exact) : junkWord(0) >> 16) << shift;
  };
  return half(0, kLowHalfValid) | half(16, kHighHalfValid);
}

ParameterVertices defaultValue(uint32_t control, uint32_t channel) {
  return {kDefault.get(control) >> (channel == 3 ? 0 : 1) & 1 ? kOne : 0, 0, 0};
}

}  // namespace

ParameterMap::ParameterMap(const RegisterFile& registers)
    : interpolation_(registers.get(spi_interp_control::kAddress)) {
  const Chip& chip = registers.chip();
  const BitField moved = spi_vs_out_config::fieldsOn(chip).pixelParameters;
  const uint32_t count = moved.width ? moved.get(registers.get(spi_vs_out_config::kAddress))
                                     : spi_ps_in_control::kParameters.get(registers.get(spi_ps_in_control::kAddress));
  requireState(count <= kMostParameters, "SPI_PS_IN_CONTROL has too many parameters");
  for (uint32_t i = 0; i < count; ++i) {
    const uint32_t control = controls_.emplace_back(registers.get(spi_ps_input_cntl::kAddress + 4 * i));
    requireState((!kRotate.get(control) || ordersPixelVertices(chip)) &&
                     (!kHalves.get(control) || chip.has(Feature::HalfArithmetic)),
                 "SPI_PS_INPUT_CNTL has a field that this chip lacks");
  }
}

ParameterVertices ParameterMap::spriteCoordinate(uint32_t channel) const {
  using namespace spi_interp_control;
  switch (kSpriteSelects[channel].get(interpolation_)) {
    case kSelectOne: return {kOne, 0, 0};
    case kSelectS: return {0, kOne, 0};
    case kSelectT:
      return kSpriteTopIsOne.get(interpolation_) ? ParameterVertices{kOne, 0, kMinusOne}
                                                 : ParameterVertices{0, 0, kOne};
    default: return {};
  }
}

void ParameterMap::fill(const RasterPrimitive& primitive, Setup& setup) const {
  const bool isSprite = primitive.vertices.size() == 1 && spi_interp_control::kSpriteEnable.get(interpolation_);
  setup.parameters.resize(4 * controls_.size());
  for (uint32_t index = 0; index < controls_.size(); ++index) {
    const uint32_t control = controls_[index], offset = kOffset.get(control) % kOffsetSpecial;
    const bool isSpecial = kOffset.get(control) >= kOffsetSpecial;
    const bool isFlat = kFlat.get(control) && spi_interp_control::kFlatEnable.get(interpolation_);
    ParameterVertices* channels = &setup.parameters[4 * index];
    if (const bool replaces = isSprite && kPointSprite.get(control); replaces || (isSpecial && !isFlat)) {
      for (uint32_t i = 0; i < 4; ++i) channels[i] = replaces ? spriteCoordinate(i) : defaultValue(control, i);
      continue;
    }

    const size_t first = kRotate.get(control) ? 0 : primitive.facts.leadingVertex;
    std::array<Dwords4, 3> values;
    for (size_t i = 0; i < values.size(); ++i) {
      const size_t corner = std::min((first + i) % 3, primitive.vertices.size() - 1);
      const ExportedVertex& vertex = isFlat && !isSpecial ? *primitive.provoking : *primitive.vertices[corner];
      values[i] = offset < vertex.parameters.size() ? vertex.parameters[offset] : kUnwrittenParameter;
      if (values[i] == kUnwrittenParameter) setup.unwrittenParameters |= 1U << index;
    }
    for (uint32_t i = 0; i < 4; ++i) {
      const uint32_t a = values[0][i], b = values[1][i], c = values[2][i];
      if (isSpecial) {
        channels[i] = {a, b, c};
      } else if (isFlat || primitive.vertices.size() == 1) {
        channels[i] = {a, 0, 0};
      } else {
        channels[i] = {a, difference(control, b, a), difference(control, c, a)};
      }
    }
  }
}

}  // namespace wavecc::emulator
