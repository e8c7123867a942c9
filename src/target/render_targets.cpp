#include "target/render_targets.h"

#include <algorithm>
#include <bit>

#include "support/diagnostic.h"

namespace wavecc::target {
namespace {

// A field of the first colour target, and the bytes to that of the next.
struct ColourField {
  uint32_t address;
  uint32_t stride;
  BitField bits = {0, 32};

  RegisterField of(uint32_t index) const { return {address + stride * index, bits}; }
};

// A size or a count is one less than its value.
struct ColourFields {
  Generation since;
  ColourField base, baseHigh;
  ColourField firstLayer, lastLayer, level;
  ColourField layout, numberType, swap, samplesLog2;
  ColourField width, height, levels, slices, dimensions;
};

struct DepthFields {
  Generation since;
  RegisterField firstLayer, lastLayer, lastLayerHigh, level;
  RegisterField width, height, format, samplesLog2, levels, hasStencil;
  uint32_t depthBase, stencilBase, toWriteBase, toHighBase;  // The bases that are read, and the bytes on to the others.
};

// clang-format off
constexpr ColourFields kColourFields[] = {
    {Generation::Gfx6, {0x28c60, 60}, {0x28c64, 60},
     {0x28c6c, 60, {0, 11}}, {0x28c6c, 60, {13, 11}}, {0x28c6c, 60, {24, 4}},
     {0x28c70, 60, {2, 5}}, {0x28c70, 60, {8, 3}}, {0x28c70, 60, {11, 2}}, {0x28c74, 60, {15, 2}},
     {0x28c68, 60, {14, 14}}, {0x28c68, 60, {0, 14}}, {0x28c68, 60, {28, 4}}, {0x28c74, 60, {0, 11}}, {0x28c74, 60, {28, 2}}},
    {Generation::Gfx10, {0x28c60, 60}, {0x28e40, 4},
     {0x28c6c, 60, {0, 13}}, {0x28c6c, 60, {13, 13}}, {0x28c6c, 60, {26, 4}},
     {0x28c70, 60, {2, 5}}, {0x28c70, 60, {8, 3}}, {0x28c70, 60, {11, 2}}, {0x28c74, 60, {15, 2}},
     {0x28ec0, 4, {14, 14}}, {0x28ec0, 4, {0, 14}}, {0x28ec0, 4, {28, 4}}, {0x28ee0, 4, {0, 13}}, {0x28ee0, 4, {24, 2}}},
    {Generation::Gfx11, {0x28c60, 60}, {0x28e40, 4},
     {0x28c6c, 60, {0, 13}}, {0x28c6c, 60, {13, 13}}, {0x28c6c, 60, {26, 4}},
     {0x28c70, 60, {0, 5}}, {0x28c70, 60, {8, 3}}, {0x28c70, 60, {11, 2}}, {0x28c74, 60, {0, 2}},
     {0x28ec0, 4, {14, 14}}, {0x28ec0, 4, {0, 14}}, {0x28ec0, 4, {28, 4}}, {0x28ee0, 4, {0, 13}}, {0x28ee0, 4, {24, 2}}},
    {Generation::Gfx12, {0x28c60, 36}, {0x28e40, 4},
     {0x28c64, 36, {0, 14}}, {0x28c64, 36, {14, 14}}, {0x28c68, 36, {0, 5}},
     {0x28ec0, 4, {0, 5}}, {0x28ec0, 4, {8, 3}}, {0x28ec0, 4, {11, 2}}, {0x28c6c, 36, {0, 2}},
     {0x28c78, 36, {16, 16}}, {0x28c78, 36, {0, 16}}, {0x28c7c, 36, {19, 5}}, {0x28c7c, 36, {0, 14}}, {0x28c7c, 36, {24, 2}}},
};

constexpr DepthFields kDepthFields[] = {
    {Generation::Gfx6, {0x28008, {0, 11}}, {0x28008, {13, 11}}, {0x28008, {}}, {0x28008, {26, 4}},
     {0x2801c, {0, 14}}, {0x2801c, {16, 14}}, {0x28038, {0, 2}}, {0x28038, {2, 2}}, {0x28038, {16, 4}}, {0x2803c, {0, 1}},
     0x28040, 0x28048, 16, 4},
    {Generation::Gfx10, {0x28008, {0, 13}}, {0x28008, {13, 11}}, {0x28008, {30, 2}}, {0x28008, {26, 4}},
     {0x2801c, {0, 14}}, {0x2801c, {16, 14}}, {0x28040, {0, 2}}, {0x28040, {2, 2}}, {0x28040, {16, 4}}, {0x28044, {0, 1}},
     0x28048, 0x2804c, 8, 32},
    {Generation::Gfx12, {0x28004, {0, 14}}, {0x28004, {16, 14}}, {0x28004, {}}, {0x28008, {26, 5}},
     {0x28014, {0, 16}}, {0x28014, {16, 16}}, {0x28018, {0, 2}}, {0x28018, {2, 2}}, {0x28018, {15, 5}}, {0x2801c, {0, 1}},
     0x28020, 0x28030, 8, 4},
};
// clang-format on

constexpr uint32_t kDepthUnorm16 = 1, kDepthFloat32 = 3;

template <typename Fields, size_t kCount>
const Fields& fieldsOn(const Fields (&rows)[kCount], const Chip& chip) {
  return std::ranges::upper_bound(rows, chip.generation, {}, &Fields::since)[-1];
}

struct Layout {
  uint8_t number;
  std::array<uint8_t, 4> bits;
};
constexpr Layout kLayouts[] = {
    {1, {8}},
    {2, {16}},
    {3, {8, 8}},
    {4, {32}},
    {5, {16, 16}},
    {6, {11, 11, 10}},
    {9, {10, 10, 10, 2}},
    {10, {8, 8, 8, 8}},
    {11, {32, 32}},
    {16, {5, 6, 5}},
    {12, {16, 16, 16, 16}},
    {14, {32, 32, 32, 32}},
    {17, {5, 5, 5, 1}},
    {18, {1, 5, 5, 5}},
    {19, {4, 4, 4, 4}},
    {24, {9, 9, 9}},
};

std::optional<uint32_t> numberType(NumericType type) {
  switch (type) {
    case NumericType::Unorm: return 0;
    case NumericType::Snorm: return 1;
    case NumericType::Uint: return 4;
    case NumericType::Sint: return 5;
    case NumericType::Srgb: return 6;
    case NumericType::Float:
    case NumericType::SharedExponent: return 7;
    default: return std::nullopt;
  }
}

// The layout and the number type of CB_COLORn_INFO.
using FormatFields = std::pair<uint32_t, uint32_t>;

std::optional<FormatFields> formatFields(Format format) {
  const Layout* layout = std::ranges::find(kLayouts, info(format).bits, &Layout::bits);
  const std::optional<uint32_t> type = numberType(info(format).type);
  if (layout == std::end(kLayouts) || !type) return std::nullopt;
  return FormatFields(layout->number, *type);
}

// The component that each channel in memory takes, by the number of channels and the swap.
constexpr std::array<uint8_t, 4> kSwaps[4][4] = {
    {{0}, {1}, {2}, {3}},
    {{0, 1}, {0, 3}, {1, 0}, {3, 0}},
    {{0, 1, 2}, {0, 1, 3}, {2, 1, 0}, {3, 1, 0}},
    {{0, 1, 2, 3}, {2, 1, 0, 3}, {3, 2, 1, 0}, {3, 0, 1, 2}},
};

Swizzle swizzleOf(Format format, uint32_t swap) {
  Swizzle swizzle = {Select::Zero, Select::Zero, Select::Zero, Select::One};
  const uint32_t channels = info(format).channels();
  for (uint32_t i = 0; i < channels; ++i) swizzle[kSwaps[channels - 1][swap][i]] = Select(uint32_t(Select::X) + i);
  return swizzle;
}

std::optional<uint32_t> findSwap(Format format, const Swizzle& wanted) {
  const auto agrees = [](Select swapped, Select other) { return !isChannel(swapped) || swapped == other; };
  for (uint32_t swap = 0; swap < 4; ++swap)
    if (std::ranges::equal(swizzleOf(format, swap), wanted, agrees)) return swap;
  return std::nullopt;
}

Format findColourFormat(FormatFields fields) {
  for (unsigned i = 0; i < unsigned(Format::Count); ++i)
    if (formatFields(Format(i)) == fields) return Format(i);
  failInvalid(Origin::Unknown, "CB_COLOR_INFO has layout {} and number type {}, which name no format", fields.first,
              fields.second);
}

uint32_t lastLayer(const ImageDescription& image) { return image.firstLayer + image.layerCount - 1; }

}  // namespace

void setColourTarget(RegisterFile& registers, uint32_t index, const RenderTarget& target) {
  const ColourFields& at = fieldsOn(kColourFields, registers.chip());
  const auto set = [&](const ColourField& field, uint32_t value) { registers.set(field.of(index), value); };
  if (!target) return set(at.layout, 0);
  const ImageShape& shape = target->shape;
  const std::optional<FormatFields> fields = formatFields(shape.format);
  const std::optional<uint32_t> swap = findSwap(shape.format, target->swizzle);
  if (!fields || !swap)
    failUnsupported(Origin::Unknown, "the hardware cannot draw to {} with this swizzle", info(shape.format).name);

  const bool isVolume = target->type == ImageType::D3 || shape.size[2] > 1;
  registers.setPointer(at.base.of(index), at.baseHigh.of(index), target->address);
  set(at.firstLayer, target->firstLayer);
  set(at.lastLayer, lastLayer(*target));
  set(at.level, target->firstLevel);
  set(at.layout, fields->first);
  set(at.numberType, fields->second);
  set(at.swap, *swap);
  set(at.samplesLog2, std::countr_zero(shape.samples));
  set(at.width, shape.size[0] - 1);
  set(at.height, shape.size[1] - 1);
  set(at.levels, shape.levels - 1);
  set(at.slices, isVolume ? shape.size[2] - 1 : lastLayer(*target));
  set(at.dimensions, isVolume ? 2 : 1);
}

RenderTarget describeColourTarget(const RegisterFile& registers, uint32_t index) {
  const ColourFields& at = fieldsOn(kColourFields, registers.chip());
  const auto get = [&](const ColourField& field) { return registers.get(field.of(index)); };
  if (get(at.layout) == 0) return std::nullopt;
  const bool isVolume = get(at.dimensions) == 2;
  const Format format = findColourFormat({get(at.layout), get(at.numberType)});
  return ImageDescription{.address = registers.getPointer(at.base.of(index), at.baseHigh.of(index)),
                          .type = isVolume ? ImageType::D3 : ImageType::D2Array,
                          .shape = {format,
                                    {get(at.width) + 1, get(at.height) + 1, isVolume ? get(at.slices) + 1 : 1},
                                    get(at.levels) + 1,
                                    1U << get(at.samplesLog2)},
                          .firstLevel = get(at.level),
                          .firstLayer = get(at.firstLayer),
                          .layerCount = get(at.lastLayer) + 1 - get(at.firstLayer),
                          .swizzle = swizzleOf(format, get(at.swap))};
}

void setDepthStencilTarget(RegisterFile& registers, const DepthStencilTarget& target) {
  const DepthFields& at = fieldsOn(kDepthFields, registers.chip());
  const ImageDescription image = target.depth.value_or(target.stencil.value_or(ImageDescription{}));
  const ImageShape& shape = image.shape;
  if (target.depth && shape.format != Format::R16Unorm && shape.format != Format::R32Float)
    failUnsupported(Origin::Unknown, "{} is no format for depth", info(shape.format).name);
  const uint32_t format = shape.format == Format::R16Unorm ? kDepthUnorm16 : kDepthFloat32;
  registers.set(at.format, target.depth ? format : 0);
  registers.set(at.samplesLog2, std::countr_zero(shape.samples));
  registers.set(at.levels, shape.levels - 1);
  registers.set(at.hasStencil, target.stencil.has_value());
  registers.set(at.width, shape.size[0] - 1);
  registers.set(at.height, shape.size[1] - 1);
  registers.set(at.firstLayer, image.firstLayer);
  registers.set(at.lastLayer, lastLayer(image) & at.lastLayer.bits.largest());
  registers.set(at.lastLayerHigh, lastLayer(image) >> at.lastLayer.bits.width);
  registers.set(at.level, image.firstLevel);
  const auto setBases = [&](uint32_t base, const RenderTarget& surface) {
    for (const uint32_t each : {base, base + at.toWriteBase})
      registers.setPointer({each}, {each + at.toHighBase}, surface ? surface->address : 0);
  };
  setBases(at.depthBase, target.depth);
  setBases(at.stencilBase, target.stencil);
}

DepthStencilTarget describeDepthStencilTarget(const RegisterFile& registers) {
  const DepthFields& at = fieldsOn(kDepthFields, registers.chip());
  const auto describe = [&](uint32_t base, Format format) {
    const uint32_t last = registers.get(at.lastLayer) | registers.get(at.lastLayerHigh) << at.lastLayer.bits.width;
    return ImageDescription{.address = registers.getPointer({base}, {base + at.toHighBase}),
                            .type = ImageType::D2Array,
                            .shape = {format,
                                      {registers.get(at.width) + 1, registers.get(at.height) + 1, 1},
                                      registers.get(at.levels) + 1,
                                      1U << registers.get(at.samplesLog2)},
                            .firstLevel = registers.get(at.level),
                            .firstLayer = registers.get(at.firstLayer),
                            .layerCount = last + 1 - registers.get(at.firstLayer)};
  };
  DepthStencilTarget target;
  switch (registers.get(at.format)) {
    case 0: break;
    case kDepthUnorm16: target.depth = describe(at.depthBase, Format::R16Unorm); break;
    case kDepthFloat32: target.depth = describe(at.depthBase, Format::R32Float); break;
    default: failUnsupported(Origin::Unknown, "24-bit depth is not supported");
  }
  if (registers.get(at.hasStencil)) target.stencil = describe(at.stencilBase, Format::R8Uint);
  return target;
}

}  // namespace wavecc::target
