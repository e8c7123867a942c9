#include "emulator/graphics/pixel/colour_target.h"

#include <algorithm>
#include <cmath>

#include "emulator/vector/float_bits.h"
#include "support/diagnostic.h"

namespace wavecc::emulator {
namespace {

using namespace target;
using enum BlendFactor;

constexpr unsigned kAlpha = 3;

BlendFactor findFactor(const Chip& chip, uint32_t number) {
  for (unsigned i = 0; i < unsigned(BlendFactor::Count); ++i)
    if (blendFactorNumber(chip, BlendFactor(i)) == number) return BlendFactor(i);
  failUnsupported(Origin::Unknown, "the emulator has no blend factor {}", number);
}

// The table has a bit for each pair of a source bit and a stored one.
std::byte applyLogic(uint32_t table, std::byte source, std::byte stored) {
  std::byte result{};
  for (uint32_t row = 0; row < 4; ++row)
    if (table >> row & 1) result |= (row & 2 ? source : ~source) & (row & 1 ? stored : ~stored);
  return result;
}

}  // namespace

ColourTarget::ColourTarget(const DrawContext& context, uint32_t index, const ImageDescription& image, uint32_t samples)
    : memory_(context.memory, image, samples), format_(info(image.shape.format)), swizzle_(image.swizzle) {
  const RegisterFile& registers = context.registers;
  const uint32_t control = registers.get(cb_blend_control::kAddress + 4 * index);
  if (cb_blend_control::kEnable.get(control) && !format_.isInteger()) readEquations(context, control);
  const bool hasLogic = format_.isInteger() || format_.type == NumericType::Unorm || format_.type == NumericType::Snorm;
  if (hasLogic && !cb_blend_control::kNoLogic.get(control))
    logic_ = cb_color_control::kLogic.get(registers.get(cb_color_control::kAddress));

  const uint32_t mask = registers.get(kCbTargetMask) >> 4 * index;
  const Texel isWritten = unswizzled(swizzle_, {mask & 1, mask & 2, mask & 4, mask & 8});
  replacesAll_ = logic_ == cb_color_control::kCopy;
  for (uint32_t channel = 0, bit = 0; channel < format_.channels(); ++channel) {
    replacesAll_ &= isWritten[channel] != 0;
    for (const uint32_t end = bit + format_.bits[channel]; bit < end; ++bit)
      writtenBits_[bit / 8] |= std::byte(uint32_t{isWritten[channel] != 0} << bit % 8);
  }
}

void ColourTarget::readEquations(const DrawContext& context, uint32_t control) {
  using namespace cb_blend_control;
  equations_.emplace();
  for (uint32_t i = 0; i < 2; ++i) {
    const uint32_t part = kSeparateAlpha.get(control) ? i : 0;
    const auto operation = BlendOperation(kOperation[part].get(control));
    requireState(operation <= BlendOperation::ReverseSubtract, "CB_BLEND_CONTROL names no operation");
    (*equations_)[i] = {findFactor(context.chip, kSourceFactor[part].get(control)),
                        findFactor(context.chip, kTargetFactor[part].get(control)), operation};
  }
  Texel constant;
  for (uint32_t i = 0; i < 4; ++i) constant[i] = context.registers.get(kCbBlendRed + 4 * i);
  constant_ = inRange(constant);
}

bool ColourTarget::blendsTwoSources() const {
  const auto isSecond = [](BlendFactor factor) { return factor >= SecondColour && factor <= OneMinusSecondAlpha; };
  const auto usesSecond = [&](const Equation& each) { return isSecond(each.source) || isSecond(each.stored); };
  return equations_ && std::ranges::any_of(*equations_, usesSecond);
}

ColourTarget::Colour ColourTarget::inRange(const Texel& texel) const {
  auto colour = std::bit_cast<Colour>(texel);
  if (format_.type == NumericType::Float || format_.type == NumericType::SharedExponent) return colour;
  const float lowest = format_.type == NumericType::Snorm ? -1 : 0;
  for (float& value : colour) value = isNan(value) ? 0 : std::clamp(value, lowest, 1.0F);
  return colour;
}

float ColourTarget::Operands::factor(BlendFactor which, unsigned component) const {
  switch (which) {
    case Zero: return 0;
    case SourceColour: return source[component];
    case SourceAlpha: return source[kAlpha];
    case TargetColour: return stored[component];
    case TargetAlpha: return stored[kAlpha];
    case SourceAlphaSaturate: return component == kAlpha ? 1 : std::min(source[kAlpha], 1 - stored[kAlpha]);
    case ConstantColour: return constant[component];
    case ConstantAlpha: return constant[kAlpha];
    case SecondColour: return second[component];
    case SecondAlpha: return second[kAlpha];
    default: return 1 - factor(BlendFactor(unsigned(which) - 1), component);
  }
}

Texel ColourTarget::blend(const Texel& colour, const Texel& second, const std::byte* stored) const {
  const Texel old = swizzled(memory_.format(), swizzle_, unpackTexel(memory_.format(), stored));
  const Operands operands = {inRange(colour), inRange(second), std::bit_cast<Colour>(old), constant_};
  Colour result;
  for (unsigned i = 0; i < result.size(); ++i) {
    const Equation& equation = (*equations_)[i == kAlpha];
    // A factor of zero hides even a NaN.
    const auto term = [&](float value, BlendFactor factor) {
      return factor == Zero ? 0 : value * operands.factor(factor, i);
    };
    const float a = term(operands.source[i], equation.source), b = term(operands.stored[i], equation.stored);
    switch (equation.operation) {
      case BlendOperation::Add: result[i] = a + b; break;
      case BlendOperation::Subtract: result[i] = a - b; break;
      case BlendOperation::ReverseSubtract: result[i] = b - a; break;
      case BlendOperation::Minimum: result[i] = std::fmin(operands.source[i], operands.stored[i]); break;
      case BlendOperation::Maximum: result[i] = std::fmax(operands.source[i], operands.stored[i]); break;
    }
  }
  return std::bit_cast<Texel>(result);
}

Texel ColourTarget::wrapped(Texel colour) const {
  for (uint32_t i = 0; i < colour.size(); ++i) {
    if (!isChannel(swizzle_[i])) continue;
    const uint32_t width = format_.bits[uint32_t(swizzle_[i]) - uint32_t(Select::X)];
    colour[i] = format_.type == NumericType::Sint ? signExtend(colour[i], width) : colour[i] & lowBits(width);
  }
  return colour;
}

void ColourTarget::write(const SamplePlace& place, const Texel& colour, const Texel& second) const {
  std::byte* stored = memory_.at(place);
  const Texel channels = unswizzled(swizzle_, equations_ ? blend(colour, second, stored) : colour);
  if (replacesAll_) return packTexel(memory_.format(), channels, stored);
  Bytes packed{};
  packTexel(memory_.format(), channels, packed.data());
  for (uint32_t i = 0; i < format_.bytes(); ++i)
    stored[i] ^= (stored[i] ^ applyLogic(logic_, packed[i], stored[i])) & writtenBits_[i];
}

}  // namespace wavecc::emulator
