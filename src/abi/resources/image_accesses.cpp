#include "abi/resources/image_accesses.h"

#include <array>
#include <bit>

#include "abi/resources/image_properties.h"
#include "target/image_descriptors.h"

namespace wavecc::abi {
namespace {

using ir::Dimension;
using ir::Op;
using ir::Type;
using ir::Value;
using target::Erratum;
using Part = ir::ImageAccess::Part;

constexpr unsigned kMostDwords = ir::dwordsOf(Type::B512);
constexpr float kCubeLayerStep = 8;

class Access {
 public:
  Access(ir::Builder& builder, const target::Chip& chip, const ir::Instruction& instruction)
      : builder_(builder), chip_(chip), instruction_(instruction), access_(ir::imageAccessOf(instruction)) {}

  Value emit() {
    const bool isGather = instruction_.op == Op::ImageGather;
    if (isGather && access_.parts.hasAny({Part::Lod, Part::Implicit})) requireGatherAtLevel();
    // A sampler that takes the nearest texel truncates coordinates, which would make a gather pick the wrong four.
    if (isGather) maskSampler(builder_.word(~target::sampler_descriptor::kWord0TruncateCoordinates.put(1)));
    if (chip_.has(Erratum::SingleLevelAnisotropy) && isSampled())
      maskSampler(dwordOf(instruction_.base(), target::image_descriptor::kSamplerMaskWord));
    if (chip_.has(Erratum::OneDimensionalImages) && ir::infoOf(access_.dimension).axes == 1 &&
        access_.dimension != Dimension::Buffer)
      addSecondAxis();
    if (chip_.has(Erratum::CubeLayerClamp) && access_.dimension == Dimension::Cube) clampCubeLayer();
    if (chip_.has(Erratum::IntegerGather) && isGather && instruction_.flags.has(ir::Flag::Exact))
      return gatherIntegers();
    return builder_.emit(instruction_);
  }

 private:
  bool isSampled() const { return ir::usesSampler(instruction_.op); }
  Value& address() { return instruction_.operands[isSampled() ? 2 : 1]; }
  Value real(float value) { return builder_.word(std::bit_cast<uint32_t>(value)); }
  Value dwordOf(Value whole, unsigned index) { return builder_.extract(Type::B32, whole, 4 * index); }

  template <typename Change>
  void changeDword(Value& whole, unsigned index, Change change) {
    const unsigned count = ir::dwordsOf(builder_.typeOf(whole));
    std::array<Value, kMostDwords> dwords;
    for (unsigned i = 0; i < count; ++i) dwords[i] = dwordOf(whole, i);
    dwords[index] = change(dwords[index]);
    whole = builder_.collect({dwords.data(), count});
  }

  unsigned firstCoordinate() const {
    return access_.addressDwords() - ir::infoOf(access_.dimension).coordinates -
           access_.parts.hasAny({Part::Lod, Part::MinLod});
  }

  // Each cure would need the size of a level that only the sampler chooses.
  void requireGatherAtLevel() const {
    const auto refuse = [&](const char* what) {
      failUnsupported(builder_.origin(), "{} cannot gather {} at a chosen level of detail", chip_.name, what);
    };
    if (access_.parts.has(Part::Offset) && !chip_.has(target::Feature::GatherOffsetsAtLevels)) refuse("with an offset");
    if (instruction_.flags.has(ir::Flag::Exact) && chip_.has(Erratum::IntegerGather)) refuse("integers");
  }

  void maskSampler(Value kept) {
    changeDword(instruction_.operands[1], 0, [&](Value word) { return builder_.emit(Op::And, word, kept); });
  }

  // The image is one row, so a sample is taken from the middle of that.
  void addSecondAxis() {
    const unsigned x = firstCoordinate();
    std::array<Value, kMostDwords> dwords;
    unsigned count = 0;
    for (unsigned i = 0; i < access_.addressDwords(); ++i) {
      dwords[count++] = dwordOf(address(), i);
      if (i == x) dwords[count++] = real(isSampled() ? 0.5F : 0);
      if (access_.parts.has(Part::Gradients) && (i == x - 2 || i == x - 1)) dwords[count++] = real(0);
    }
    access_.dimension = access_.dimension == Dimension::D1 ? Dimension::D2 : Dimension::D2Array;
    while (count < ir::dwordsOf(access_.addressType())) dwords[count++] = builder_.undefined(Type::B32);
    address() = builder_.collect({dwords.data(), count});
    instruction_.immediate = std::bit_cast<uint32_t>(access_);
  }

  // One that every lane retains was clamped while they were all active.
  void clampCubeLayer() {
    changeDword(address(), firstCoordinate() + 2, [&](Value slice) {
      return builder_[slice].op == Op::Retain ? slice : clampCubeSlice(builder_, slice);
    });
  }

  // The hardware picks integers as if the filter were nearest, which is half a texel off. Moving the coordinates
  // is wrong at a cube's edges, so a cube of bytes is read as floats instead.
  Value gatherIntegers() {
    if (access_.dimension != Dimension::Cube) return gatherMoved(real(-0.5F));

    using namespace target::image_descriptor;
    using enum target::Format;
    const Value word = dwordOf(instruction_.base(), 1);
    const auto bitsOf = [&](target::Format format) {
      return target::imageFormatNumber(chip_, format) << kWord1DataFormat.shift;
    };
    const uint32_t mask = kWord1DataFormat.put(~0U);
    const Value isBytes = builder_.emit(Op::Eq, builder_.emit(Op::And, word, builder_.word(mask)),
                                        builder_.word(bitsOf(Rgba8Uint) & mask));
    const Value scaled = builder_.emit(Op::Sub, word, builder_.word(bitsOf(Rgba8Uint) - bitsOf(Rgba8Uscaled)));
    changeDword(instruction_.operands[0], 1, [&](Value) { return builder_.emit(Op::Select, isBytes, scaled, word); });
    const Value read = gatherMoved(builder_.emit(Op::Select, isBytes, real(0), real(-0.5F)));
    std::array<Value, 4> texels;
    for (unsigned i = 0; i < texels.size(); ++i) {
      const Value texel = dwordOf(read, i);
      texels[i] = builder_.emit(Op::Select, isBytes, builder_.convert(Op::FToS, Type::B32, texel), texel);
    }
    return builder_.collect(texels);
  }

  // The texels in one unit of a coordinate. Only a plain 2D gather may have a sampler that counts in texels.
  Value texelsPerUnit(unsigned axis) {
    const Value size = readImageProperty(builder_, chip_, instruction_.base(), ir::ImageProperty(axis));
    if (access_.dimension != Dimension::D2 || access_.parts.has(Part::Offset)) return size;
    const Value bit = builder_.emit(Op::And, dwordOf(instruction_.operands[1], 0),
                                    builder_.word(target::sampler_descriptor::kWord0Unnormalised.put(1)));
    return builder_.emit(Op::Select, builder_.emit(Op::Eq, bit, builder_.word(0)), size, builder_.word(1));
  }

  Value gatherMoved(Value texels) {
    for (unsigned axis = 0; axis < 2; ++axis) {
      const Value texel = builder_.emit(Op::FRcp, builder_.convert(Op::UToF, Type::B32, texelsPerUnit(axis)));
      changeDword(address(), firstCoordinate() + axis,
                  [&](Value own) { return builder_.emit(Op::FAdd, own, builder_.emit(Op::FMul, texel, texels)); });
    }
    return builder_.emit(instruction_);
  }

  ir::Builder& builder_;
  const target::Chip& chip_;
  ir::Instruction instruction_;
  ir::ImageAccess access_;
};

}  // namespace

// The face alone is the remainder, which is the larger of the two only if the layer is negative.
Value clampCubeSlice(ir::Builder& builder, Value slice) {
  if (builder[slice].op == Op::CubeFace) return slice;
  const auto times = [&](Value value, float factor) {
    return builder.emit(Op::FMul, value, builder.floating(Type::B32, factor));
  };
  return builder.emit(Op::FMax, slice,
                      times(builder.emit(Op::FFract, times(slice, 1 / kCubeLayerStep)), kCubeLayerStep));
}

Value emitImageAccess(ir::Builder& builder, const target::Chip& chip, const ir::Instruction& access) {
  return Access(builder, chip, access).emit();
}

}  // namespace wavecc::abi
