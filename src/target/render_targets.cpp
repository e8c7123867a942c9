#include "target/render_targets.h"

#include <algorithm>
#include <bit>

#include "support/diagnostic.h"

namespace wavecc::target {
namespace {

struct ColourRegisters {
  explicit ColourRegisters(uint32_t index)
      : base(0x28c60 + 60 * index),
        view(base + 12),
        info(base + 16),
        attributes(base + 20),
        baseHigh(0x28e40 + 4 * index),
        size(0x28ec0 + 4 * index),
        depth(0x28ee0 + 4 * index) {}

  uint32_t base, view, info, attributes, baseHigh, size, depth;
};

namespace colour {
constexpr BitField kViewFirstLayer{0, 13}, kViewLastLayer{13, 13}, kViewLevel{26, 4};
constexpr BitField kInfoNumberType{8, 3}, kInfoSwap{11, 2};
constexpr BitField kSizeHeight{0, 14}, kSizeWidth{14, 14}, kSizeLastLevel{28, 4};
constexpr BitField kDepthSlices{0, 13}, kDepthDimensions{24, 2};
constexpr BitField infoLayout(const Chip& chip) { return {uint8_t(chip.generation >= Generation::Gfx11 ? 0 : 2), 5}; }
constexpr BitField attributesSamplesLog2(const Chip& chip) {
  return {uint8_t(chip.generation >= Generation::Gfx11 ? 0 : 15), 2};
}
}  // namespace colour

namespace depth {
constexpr uint32_t kView = 0x28008, kSize = 0x2801c, kInfo = 0x28040, kStencilInfo = 0x28044;
constexpr uint32_t kBase = 0x28048, kStencilBase = 0x2804c;
constexpr uint32_t kToWriteBase = 8, kToHighBase = 32;
constexpr BitField kViewFirstLayer{0, 13}, kViewLastLayer{13, 11}, kViewLevel{26, 4}, kViewLastLayerHigh{30, 2};
constexpr BitField kSizeWidth{0, 14}, kSizeHeight{16, 14};
constexpr BitField kInfoFormat{0, 2}, kInfoSamplesLog2{2, 2}, kInfoLastLevel{16, 4};
constexpr uint32_t kUnorm16 = 1, kFloat32 = 3;
}  // namespace depth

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

// The format's fields of CB_COLORn_INFO.
std::optional<uint32_t> formatFields(const Chip& chip, Format format) {
  const Layout* layout = std::ranges::find(kLayouts, info(format).bits, &Layout::bits);
  const std::optional<uint32_t> type = numberType(info(format).type);
  if (layout == std::end(kLayouts) || !type) return std::nullopt;
  return colour::infoLayout(chip).put(layout->number) | colour::kInfoNumberType.put(*type);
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

Format findColourFormat(const Chip& chip, uint32_t fields) {
  const uint32_t mask = colour::infoLayout(chip).put(~0U) | colour::kInfoNumberType.put(~0U);
  for (unsigned i = 0; i < unsigned(Format::Count); ++i)
    if (formatFields(chip, Format(i)) == (fields & mask)) return Format(i);
  failInvalid(Origin::Unknown, "CB_COLOR_INFO is {:#x}, which names no format", fields);
}

uint32_t lastLayer(const ImageDescription& image) { return image.firstLayer + image.layerCount - 1; }

void setDepthBases(RegisterFile& registers, uint32_t base, const RenderTarget& target) {
  for (const uint32_t each : {base, base + depth::kToWriteBase})
    registers.setPointer(each, each + depth::kToHighBase, target ? target->address : 0);
}

}  // namespace

void setColourTarget(const Chip& chip, RegisterFile& registers, uint32_t index, const RenderTarget& target) {
  using namespace colour;
  const ColourRegisters at(index);
  if (!target) return registers.set(at.info, 0);
  const ImageShape& shape = target->shape;
  const std::optional<uint32_t> fields = formatFields(chip, shape.format);
  const std::optional<uint32_t> swap = findSwap(shape.format, target->swizzle);
  if (!fields || !swap)
    failUnsupported(Origin::Unknown, "the hardware cannot draw to {} with this swizzle", info(shape.format).name);

  registers.setPointer(at.base, at.baseHigh, target->address);
  registers.set(at.view, kViewFirstLayer.put(target->firstLayer) | kViewLastLayer.put(lastLayer(*target)) |
                             kViewLevel.put(target->firstLevel));
  registers.set(at.info, *fields | kInfoSwap.put(*swap));
  registers.set(at.attributes, attributesSamplesLog2(chip).put(std::countr_zero(shape.samples)));
  registers.set(at.size, kSizeHeight.put(shape.size[1] - 1) | kSizeWidth.put(shape.size[0] - 1) |
                             kSizeLastLevel.put(shape.levels - 1));
  const bool isVolume = target->type == ImageType::D3 || shape.size[2] > 1;
  registers.set(at.depth, kDepthSlices.put(isVolume ? shape.size[2] - 1 : lastLayer(*target)) |
                              kDepthDimensions.put(isVolume ? 2 : 1));
}

RenderTarget describeColourTarget(const Chip& chip, const RegisterFile& registers, uint32_t index) {
  using namespace colour;
  const ColourRegisters at(index);
  const uint32_t fields = registers.get(at.info);
  if (infoLayout(chip).get(fields) == 0) return std::nullopt;
  const uint32_t view = registers.get(at.view), size = registers.get(at.size), slices = registers.get(at.depth);
  const bool isVolume = kDepthDimensions.get(slices) == 2;
  const Format format = findColourFormat(chip, fields);
  return ImageDescription{
      .address = registers.getPointer(at.base, at.baseHigh),
      .type = isVolume ? ImageType::D3 : ImageType::D2Array,
      .shape = {format,
                {kSizeWidth.get(size) + 1, kSizeHeight.get(size) + 1, isVolume ? kDepthSlices.get(slices) + 1 : 1},
                kSizeLastLevel.get(size) + 1,
                1U << attributesSamplesLog2(chip).get(registers.get(at.attributes))},
      .firstLevel = kViewLevel.get(view),
      .firstLayer = kViewFirstLayer.get(view),
      .layerCount = kViewLastLayer.get(view) + 1 - kViewFirstLayer.get(view),
      .swizzle = swizzleOf(format, kInfoSwap.get(fields))};
}

void setDepthStencilTarget(RegisterFile& registers, const DepthStencilTarget& target) {
  using namespace depth;
  const ImageDescription image = target.depth.value_or(target.stencil.value_or(ImageDescription{}));
  const ImageShape& shape = image.shape;
  if (target.depth && shape.format != Format::R16Unorm && shape.format != Format::R32Float)
    failUnsupported(Origin::Unknown, "{} is no format for depth", info(shape.format).name);
  const uint32_t format = shape.format == Format::R16Unorm ? kUnorm16 : kFloat32;
  registers.set(kInfo, kInfoFormat.put(target.depth ? format : 0) |
                           kInfoSamplesLog2.put(std::countr_zero(shape.samples)) |
                           kInfoLastLevel.put(shape.levels - 1));
  registers.set(kStencilInfo, target.stencil.has_value());
  registers.set(kSize, kSizeWidth.put(shape.size[0] - 1) | kSizeHeight.put(shape.size[1] - 1));
  registers.set(kView, kViewFirstLayer.put(image.firstLayer) | kViewLastLayer.put(lastLayer(image)) |
                           kViewLastLayerHigh.put(lastLayer(image) >> kViewLastLayer.width) |
                           kViewLevel.put(image.firstLevel));
  setDepthBases(registers, kBase, target.depth);
  setDepthBases(registers, kStencilBase, target.stencil);
}

DepthStencilTarget describeDepthStencilTarget(const RegisterFile& registers) {
  using namespace depth;
  const uint32_t fields = registers.get(kInfo);
  const auto describe = [&](uint32_t base, Format format) {
    const uint32_t view = registers.get(kView), size = registers.get(kSize);
    const uint32_t last = kViewLastLayer.get(view) | kViewLastLayerHigh.get(view) << kViewLastLayer.width;
    return ImageDescription{.address = registers.getPointer(base, base + kToHighBase),
                            .type = ImageType::D2Array,
                            .shape = {format,
                                      {kSizeWidth.get(size) + 1, kSizeHeight.get(size) + 1, 1},
                                      kInfoLastLevel.get(fields) + 1,
                                      1U << kInfoSamplesLog2.get(fields)},
                            .firstLevel = kViewLevel.get(view),
                            .firstLayer = kViewFirstLayer.get(view),
                            .layerCount = last + 1 - kViewFirstLayer.get(view)};
  };
  DepthStencilTarget target;
  switch (kInfoFormat.get(fields)) {
    case 0: break;
    case kUnorm16: target.depth = describe(kBase, Format::R16Unorm); break;
    case kFloat32: target.depth = describe(kBase, Format::R32Float); break;
    default: failUnsupported(Origin::Unknown, "24-bit depth is not supported");
  }
  if (registers.get(kStencilInfo) & 1) target.stencil = describe(kStencilBase, Format::R8Uint);
  return target;
}

}  // namespace wavecc::target
