#include "abi/resources/ycbcr.h"

#include "abi/resources/image_properties.h"
#include "ir/image.h"

namespace wavecc::abi {
namespace {

using ir::Op;
using ir::Type;
using ir::Value;
using Colour = std::array<Value, 4>;  // Before the model: Cr, Y', Cb and alpha.

// The shares of red and blue in luma, from Model::Bt709 on.
constexpr std::pair<double, double> kLumaShares[] = {{0.2126, 0.0722}, {0.299, 0.114}, {0.2627, 0.0593}};

class Converter {
 public:
  Converter(ir::Builder& builder, const target::Chip& chip, const ir::Instruction& sample,
            const YcbcrConversion& conversion)
      : builder_(builder), chip_(chip), sample_(sample), access_(ir::imageAccessOf(sample)), conversion_(conversion) {}

  Value run(std::span<const Value> planes) {
    Colour colour = swizzle(read(planes));
    if (conversion_.model != YcbcrConversion::Model::RgbIdentity) expandRange(colour);
    if (conversion_.model >= YcbcrConversion::Model::Bt709) applyModel(colour);
    unsigned count = 0;
    for (unsigned i = 0; i < colour.size(); ++i)
      if (access_.components >> i & 1) colour[count++] = colour[i];
    return builder_.collect(std::span(colour).first(count));
  }

 private:
  Value number(double value) { return builder_.floating(Type::B32, value); }
  Value scaleAndAdd(Value value, double scale, Value addend) {
    return builder_.emit(Op::Fma, value, number(scale), addend);
  }
  Value component(Value texel, unsigned index) { return builder_.extract(Type::B32, texel, 4 * index); }

  Value sample(Value plane, Value address, unsigned channels) {
    ir::Instruction instruction = sample_;
    ir::ImageAccess access = access_;
    access.components = uint8_t((1 << channels) - 1);
    instruction.type = ir::typeOfBits(32 * channels);
    instruction.operands = {plane, sample_.operands[1], address};
    instruction.immediate = std::bit_cast<uint32_t>(access);
    return builder_.emit(instruction);
  }

  // A cosited sample lies half a luma texel before the middle of its chroma texel.
  Value chromaAddress(Value luma) {
    const Value address = sample_.operands[2];
    const unsigned dwords = ir::dwordsOf(builder_.typeOf(address));
    std::array<Value, ir::dwordsOf(Type::B512)> parts;
    for (unsigned i = 0; i < dwords; ++i) parts[i] = component(address, i);
    using enum ir::ImageAccess::Part;
    const unsigned x =
        access_.addressDwords() - infoOf(access_.dimension).coordinates - access_.parts.hasAny({Lod, MinLod});
    const bool isHalved[] = {conversion_.format.halfWidth, conversion_.format.halfHeight};
    for (unsigned axis = 0; axis < 2 && axis < infoOf(access_.dimension).axes; ++axis) {
      if (!isHalved[axis] || !conversion_.cosited[axis]) continue;
      const Value size =
          builder_.convert(Op::UToF, Type::B32, readImageProperty(builder_, chip_, luma, ir::ImageProperty(axis)));
      parts[x + axis] = scaleAndAdd(builder_.emit(Op::FRcp, size), 0.5, parts[x + axis]);
    }
    return builder_.collect(std::span(parts).first(dwords));
  }

  Colour read(std::span<const Value> planes) {
    if (planes.size() == 1) {
      const Value texel = sample(planes[0], sample_.operands[2], 4);
      return {component(texel, 0), component(texel, 1), component(texel, 2), component(texel, 3)};
    }
    const Value luma = sample(planes[0], sample_.operands[2], 1);
    const Value address = chromaAddress(planes[0]);
    const Value chroma = sample(planes[1], address, planes.size() == 2 ? 2 : 1);
    Colour colour = {planes.size() == 2 ? component(chroma, 1) : sample(planes[2], address, 1), luma,
                     component(chroma, 0), number(1)};
    const unsigned bits = conversion_.format.bits;
    for (unsigned i = 0; i < 3 && bits % 8; ++i)
      colour[i] = builder_.emit(Op::FMul, colour[i], number(65535.0 / (((1 << bits) - 1) << (16 - bits))));
    return colour;
  }

  Colour swizzle(const Colour& read) {
    using enum YcbcrConversion::Swizzle;
    Colour colour;
    for (unsigned i = 0; i < colour.size(); ++i) {
      const YcbcrConversion::Swizzle choice = conversion_.swizzle[i];
      colour[i] = choice == Identity ? read[i]
                  : choice < R       ? number(choice == One)
                                     : read[unsigned(choice) - unsigned(R)];
    }
    return colour;
  }

  void expandRange(Colour& colour) {
    const double largest = (1 << conversion_.format.bits) - 1, step = (largest + 1) / 256;
    if (conversion_.narrowRange) colour[1] = scaleAndAdd(colour[1], largest / (219 * step), number(-16.0 / 219));
    const double span = conversion_.narrowRange ? 224 * step : largest;
    for (const unsigned chroma : {0, 2})
      colour[chroma] = scaleAndAdd(colour[chroma], largest / span, number(-128 * step / span));
  }

  void applyModel(Colour& colour) {
    const auto [red, blue] = kLumaShares[unsigned(conversion_.model) - unsigned(YcbcrConversion::Model::Bt709)];
    const auto [cr, luma, cb, alpha] = colour;
    const double green = 1 - red - blue;
    colour[0] = scaleAndAdd(cr, 2 - 2 * red, luma);
    colour[1] = scaleAndAdd(cr, -red * (2 - 2 * red) / green, scaleAndAdd(cb, -blue * (2 - 2 * blue) / green, luma));
    colour[2] = scaleAndAdd(cb, 2 - 2 * blue, luma);
  }

  ir::Builder& builder_;
  const target::Chip& chip_;
  const ir::Instruction& sample_;
  ir::ImageAccess access_;
  const YcbcrConversion& conversion_;
};

}  // namespace

Value sampleConverted(ir::Builder& builder, const target::Chip& chip, const ir::Instruction& sample,
                      const YcbcrConversion& conversion, std::span<const Value> planes) {
  return Converter(builder, chip, sample, conversion).run(planes);
}

}  // namespace wavecc::abi
