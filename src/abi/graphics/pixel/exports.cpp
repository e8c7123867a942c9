#include "abi/graphics/pixel/exports.h"

#include <algorithm>

#include "abi/graphics/stage_model.h"
#include "target/formats/api_formats.h"

namespace wavecc::abi {
namespace {

using ir::Op;
using ir::Type;
using ir::Value;
using target::ExportFormat;
using target::Feature;
using enum ExportFormat;

constexpr unsigned kAlpha = 3;

constexpr bool isPacked(ExportFormat format) { return format >= Float16 && format <= Sint16; }

constexpr uint8_t componentsOf(ExportFormat format) {
  return format == None ? 0 : format == R32 ? 0b0001 : format == Gr32 ? 0b0011 : format == Ar32 ? 0b1001 : 0b1111;
}

// The narrowest that loses nothing. Normalised 16-bit exports cannot be blended.
ExportFormat formatFor(const target::ApiFormat& format, bool blends, bool needsAlpha) {
  using enum target::NumericType;
  const uint32_t bits = format.bits(0);
  const bool isNormalised = format.type() == Unorm || format.type() == Snorm;
  if (bits == 32 || (bits == 16 && isNormalised && blends)) {
    if (format.channels() == 1) return needsAlpha ? Ar32 : R32;
    return format.channels() == 2 && !needsAlpha ? Gr32 : Abgr32;
  }
  if (format.type() == Uint) return Uint16;
  if (format.type() == Sint) return Sint16;
  return bits < 16 || !isNormalised ? Float16 : format.type() == Unorm ? Unorm16 : Snorm16;
}

// The even lane of a pair takes the first colour of both pixels, and the odd lane the second colour of both.
void swizzleSources(ir::Builder& builder, std::array<Value, 4>& first, std::array<Value, 4>& second, uint8_t dwords) {
  const Value live = builder.emit({.op = Op::WholeQuads, .type = Type::Bool, .immediate = uint32_t(ir::Since::Here)});
  // A LaneId from before this point is junk in the lanes that have just joined. The shuffles take only its pattern.
  const Value neighbour = builder.emit(Op::Xor, builder.emit(Op::LaneId), builder.word(1));
  const Value isEven = builder.emit(Op::InverseBallot, builder.constant(Type::B64, 0x5555'5555'5555'5555));
  for (unsigned i = 0; i < 4; ++i) {
    if (!(dwords >> i & 1)) continue;
    const Value own[] = {first[i] ? first[i] : builder.word(0), second[i] ? second[i] : builder.word(0)};
    const auto from = [&](unsigned source) { return builder.emit(Op::Shuffle, own[source], neighbour); };
    first[i] = builder.emit(Op::Retain, builder.emit(Op::Select, isEven, own[0], from(1)));
    second[i] = builder.emit(Op::Retain, builder.emit(Op::Select, isEven, from(0), own[1]));
  }
  builder.emit(Op::KeepLanes, live);
}

}  // namespace

PixelExports::PixelExports(const PixelOutputs& outputs, const GraphicsState& state, const target::Chip& chip)
    : outputs_(outputs), state_(state), chip_(chip) {
  const bool exportsDepth = outputs.written.bits() >> PixelOutputs::kDepth;
  coverageInDepth_ = state.alphaToCoverage && outputs.written.has(kAlpha) &&
                     (state.alphaToOne || (exportsDepth && chip.has(Feature::CoverageInDepthExport)));
  for (unsigned location = 0; location < (state.dualSourceBlend ? 1 : ir::kColourTargets); ++location)
    chooseColour(location, state.targets[location]);
  if (state.dualSourceBlend) {
    colours_[1] = colours_[0];
    colours_[1].components = written(1) & componentsOf(colours_[0].format);
  }
}

void PixelExports::chooseColour(unsigned location, const ColourTarget& target) {
  const uint8_t second = state_.dualSourceBlend ? written(1) : 0;
  if (!written(location) && !second) return;
  Colour& colour = colours_[location];
  const bool covers = location == 0 && state_.alphaToCoverage && !coverageInDepth_;
  if (target.format && target.writeMask) {
    const target::ApiFormat* format = target::findApiFormat(target.format);
    if (!format || format->aspects != target::ApiFormat::kColour || !format->suitsTexels())
      failUnsupported(Origin::Unknown, "colour target {} cannot have the format {}", location, target.format);
    colour.format = formatFor(*format, target.blends, covers || target.blendReadsAlpha);
    if (target::info(format->hardware).isInteger()) integerTargets_ |= 1 << location;
    const bool clamps =
        (colour.format == Uint16 || colour.format == Sint16) && chip_.has(target::Erratum::UnclampedIntegerTargets);
    for (unsigned i = 0; clamps && i < format->channels(); ++i) colour.integerBits[i] = format->bits(i) % 16;
  } else if (covers) {
    colour.format = Ar32;
  }
  colour.components = (written(location) | state_.alphaToOne << kAlpha) & componentsOf(colour.format);
  if (!colour.components && !(second & componentsOf(colour.format))) colour.format = None;
}

// Only an export tells the hardware which pixels were discarded.
bool PixelExports::mustExport() const {
  return target::db_shader_control::kKill.get(outputs_.depthControl) ||
         !stageModelOf(chip_).has(StageTrait::OptionalPixelExport);
}

bool PixelExports::exportsColour() const {
  return std::ranges::any_of(colours_, [](const Colour& colour) { return colour.format != None; });
}

ExportFormat PixelExports::depthFormat() const {
  const auto has = [&](unsigned index) { return outputs_.written.has(index); };
  if (has(PixelOutputs::kMask) || (coverageInDepth_ && has(PixelOutputs::kStencil))) return Abgr32;
  if (coverageInDepth_) return Ar32;
  return has(PixelOutputs::kStencil) ? Gr32 : has(PixelOutputs::kDepth) ? R32 : None;
}

ir::Export PixelExports::nothing() const {
  const bool writesColour = outputs_.written.bits() & lowBits(PixelOutputs::kDepth);
  const bool onlyDepth = depthFormat() != None && !(state_.fragmentEpilog ? writesColour : exportsColour());
  const uint8_t target = chip_.has(Feature::ExportFlags) ? ir::Export::Null
                         : onlyDepth                     ? ir::Export::Depth
                                                         : ir::Export::Colour0;
  return {.target = target, .done = true};
}

Value PixelExports::widen(ir::Builder& builder, const PixelValues& values, unsigned index, bool isInteger) const {
  const Value value = values[index];
  if (!value || builder.typeOf(value) == Type::B32) return value;
  const Op op = !isInteger ? Op::FConvert : outputs_.isSigned.has(index) ? Op::SignExtend : Op::ZeroExtend;
  return builder.convert(op, Type::B32, value);
}

PixelExports::Pending PixelExports::depthExport(ir::Builder& builder, const PixelValues& values) const {
  Pending pending{
      {.target = ir::Export::Depth},
      {widen(builder, values, PixelOutputs::kDepth, false), widen(builder, values, PixelOutputs::kStencil, true),
       widen(builder, values, PixelOutputs::kMask, true)}};
  if (coverageInDepth_)
    pending.dwords[depthFormat() == Ar32 ? target::ar32AlphaSource(chip_) : kAlpha] =
        widen(builder, values, kAlpha, false);
  if (chip_.has(target::Erratum::DepthExportMask)) pending.what.dwords = 1;
  return pending;
}

Value PixelExports::packPair(ir::Builder& builder, const PixelValues& values, const Colour& colour,
                             unsigned first) const {
  const auto isNarrow = [&](Value value) { return !value || builder.typeOf(value) == Type::B16; };
  const auto orUndefined = [&](Value value, Type type) { return value ? value : builder.undefined(type); };
  if (colour.format == Float16 && isNarrow(values[first]) && isNarrow(values[first + 1]))
    return builder.collect(orUndefined(values[first], Type::B16), orUndefined(values[first + 1], Type::B16));

  constexpr ir::Packing kPackings[] = {ir::Packing::HalfTowardsZero, ir::Packing::Unorm, ir::Packing::Snorm,
                                       ir::Packing::Unsigned, ir::Packing::Signed};
  ir::Instruction pack{.op = Op::PackPair,
                       .type = Type::B32,
                       .immediate = uint32_t(kPackings[unsigned(colour.format) - unsigned(Float16)])};
  for (unsigned i = 0; i < 2; ++i) {
    Value value = orUndefined(widen(builder, values, first + i, colour.format >= Uint16), Type::B32);
    if (const unsigned bits = colour.integerBits[(first + i) % 4]; bits && colour.format == Uint16) {
      value = builder.emit(Op::UMin, value, builder.word(uint32_t(lowBits(bits))));
    } else if (bits) {
      const auto largest = uint32_t(lowBits(bits - 1));
      value = builder.emit(Op::SMax, builder.emit(Op::SMin, value, builder.word(largest)), builder.word(~largest));
    }
    pack.operands[i] = value;
  }
  return builder.emit(pack);
}

PixelExports::Pending PixelExports::colourExport(ir::Builder& builder, const PixelValues& values,
                                                 unsigned location) const {
  const Colour& colour = colours_[location];
  Pending pending{{.packed = isPacked(colour.format)}};
  for (unsigned i = 0; i < 4; ++i) {
    if (!(colour.components >> i & 1)) continue;
    if (!pending.what.packed) {
      pending.dwords[colour.format == Ar32 && i == kAlpha ? target::ar32AlphaSource(chip_) : i] =
          widen(builder, values, 4 * location + i, integerTargets_ >> location & 1);
    } else if (!pending.dwords[i / 2]) {
      pending.dwords[i / 2] = packPair(builder, values, colour, 4 * location + i / 2 * 2);
    }
  }
  return pending;
}

void PixelExports::emit(ir::Builder& builder, PixelValues values) const {
  Vector<Pending> exports(*builder.shader().arena);
  if (depthFormat() != None) exports.push(depthExport(builder, values));

  for (unsigned i = 0; i < PixelOutputs::kDepth; ++i) {
    if (integerTargets_ >> i / 4 & 1) continue;
    Value& value = values[i];
    if (state_.zeroNanColours && value)
      value = builder.emit(Op::Select, builder.emit(Op::FEq, value, value, {}, ir::Flag::Exact), value,
                           builder.constant(builder.typeOf(value), 0));
    if (state_.alphaToOne && i % 4 == kAlpha && written(i / 4)) value = builder.floating(Type::B32, 1);
  }
  const uint32_t firstColour = exports.size();
  const bool swizzles = state_.dualSourceBlend && chip_.has(Feature::SwizzledDualSource) && exportsColour();
  for (unsigned location = 0; location < ir::kColourTargets; ++location) {
    if (colours_[location].format == None) continue;
    const auto target =
        uint8_t((swizzles ? ir::Export::DualSource0 : ir::Export::Colour0) + exports.size() - firstColour);
    exports.push(colourExport(builder, values, location)).what.target = target;
  }
  for (Pending& pending : exports)
    for (unsigned i = 0; i < 4; ++i) pending.what.dwords |= unsigned(bool(pending.dwords[i])) << i;
  if (swizzles) {
    Pending& first = exports[firstColour];
    Pending& second = exports.back();
    first.what.dwords = second.what.dwords |= first.what.dwords;
    swizzleSources(builder, first.dwords, second.dwords, first.what.dwords);
  }

  if (exports.empty() && mustExport()) exports.push({nothing()});
  if (!exports.empty()) exports.back().what.done = true;
  for (Pending& pending : exports) {
    for (Value& dword : pending.dwords) dword = dword ? dword : builder.undefined(Type::B32);
    builder.emit(
        {.op = Op::Export, .operands = {builder.collect(pending.dwords)}, .immediate = ir::encode(pending.what)});
  }
}

void PixelExports::addRegisters(Vector<RegisterValue>& registers) const {
  uint32_t formats = 0, mask = 0;
  for (unsigned location = ir::kColourTargets; location-- > 0;) {
    if (colours_[location].format == None) continue;
    formats = formats << 4 | unsigned(colours_[location].format);
    mask |= unsigned{componentsOf(colours_[location].format)} << 4 * location;
  }
  // Without room for an export, the hardware would ignore the empty one too.
  if (!formats && depthFormat() == None && mustExport()) formats = unsigned(R32);

  using namespace target::db_shader_control;
  const auto has = [&](unsigned index) { return outputs_.written.has(index); };
  registers.push({target::kSpiShaderColFormat, formats});
  registers.push({target::kCbShaderMask, mask});
  registers.push({target::kSpiShaderZFormat, unsigned(depthFormat())});
  registers.push({kAddress, outputs_.depthControl | kDepthExport.put(has(PixelOutputs::kDepth)) |
                                kStencilExport.put(has(PixelOutputs::kStencil)) |
                                kMaskExport.put(has(PixelOutputs::kMask)) | kCoverageToMask.put(coverageInDepth_) |
                                kNoAlphaToMask.put(!state_.alphaToCoverage || !has(kAlpha))});
}

}  // namespace wavecc::abi
