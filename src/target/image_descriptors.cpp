#include "target/image_descriptors.h"

#include <algorithm>
#include <bit>

#include "target/registers.h"

namespace wavecc::target {
namespace {

constexpr unsigned kSelectBits = 3;
constexpr uint32_t kBorderSwizzleWzyx = 2;
constexpr uint32_t kBorderSwizzleWxyz = 3;
constexpr float kLodUnit = 256;

// The hardware does not fill in the channels that a format lacks, so they become constants here.
uint32_t packSwizzle(Format format, const Swizzle& swizzle) {
  uint32_t bits = 0;
  for (unsigned i = 0; i < 4; ++i) {
    Select select = swizzle[i];
    if (isChannel(select) && channelOf(select) >= info(format).channels())
      select = select == Select::W ? Select::One : Select::Zero;
    bits |= uint32_t(select) << i * kSelectBits;
  }
  return bits;
}

ImageType typeWithLayers(ImageType type) {
  switch (type) {
    case ImageType::D1: return ImageType::D1Array;
    case ImageType::D2: return ImageType::D2Array;
    case ImageType::Multisampled: return ImageType::MultisampledArray;
    default: return type;
  }
}

uint32_t packLod(float lod, float lowest, float highest) {
  return int32_t(std::clamp(lod, lowest, highest) * kLodUnit);
}

}  // namespace

Swizzle unpackSwizzle(uint32_t bits) {
  Swizzle swizzle;
  for (unsigned i = 0; i < 4; ++i) swizzle[i] = Select(bits >> i * kSelectBits & lowBits(kSelectBits));
  return swizzle;
}

ImageDescriptor imageDescriptor(const Chip& chip, const ImageDescription& image) {
  using namespace image_descriptor;
  constexpr uint32_t kUsualPerformanceMode = 4;
  const ImageShape& shape = image.shape;
  const bool isGfx11 = chip.generation >= Generation::Gfx11;
  const bool isMultisampled = image.type >= ImageType::Multisampled;
  const uint32_t sampleBits = std::countr_zero(shape.samples);
  const uint32_t maxLevel = isMultisampled ? sampleBits : shape.levels - 1;
  const uint32_t lastLevel = isMultisampled ? sampleBits : image.firstLevel + image.levelCount - 1;
  const uint32_t lastLayer = image.firstLayer + image.layerCount - 1;
  const uint32_t width = shape.size[0] - 1;
  return {uint32_t(image.address >> 8),
          kWord1AddressHigh.put(uint32_t(image.address >> 40)) | kWord1MaxLevel.put(isGfx11 ? maxLevel : 0) |
              kWord1Format.put(formatNumber(chip, shape.format)) | kWord1WidthLow.put(width),
          kWord2WidthHigh.put(width >> kWord1WidthLow.width) | kWord2Height.put(shape.size[1] - 1) |
              kWord2ResourceLevel.put(!isGfx11),
          kWord3Select.put(packSwizzle(shape.format, image.swizzle)) | kWord3BaseLevel.put(image.firstLevel) |
              kWord3LastLevel.put(lastLevel) | kWord3BorderSwizzle.put(image.isAlphaFirst ? kBorderSwizzleWzyx : 0) |
              kWord3Type.put(uint32_t(lastLayer ? typeWithLayers(image.type) : image.type)),
          kWord4Depth.put(image.type == ImageType::D3 ? shape.size[2] - 1 : lastLayer) |
              kWord4BaseLayer.put(image.firstLayer),
          kWord5MaxLevel.put(isGfx11 ? 0 : maxLevel) | kWord5PerformanceMode.put(kUsualPerformanceMode),
          0,
          0};
}

std::optional<ImageDescription> describeImage(const Chip& chip, const ImageDescriptor& words) {
  using namespace image_descriptor;
  const bool isGfx11 = chip.generation >= Generation::Gfx11;
  const std::optional<Format> format = findFormat(chip, kWord1Format.get(words[1]));
  const auto type = ImageType(kWord3Type.get(words[3]));
  if (!format || !info(*format).suitsImages() || type < ImageType::D1 || kWord3Tiling.get(words[3]) ||
      kWord2ResourceLevel.get(words[2]) == isGfx11)
    return std::nullopt;

  const uint32_t borderSwizzle = kWord3BorderSwizzle.get(words[3]);
  const uint32_t width = kWord1WidthLow.get(words[1]) | kWord2WidthHigh.get(words[2]) << kWord1WidthLow.width;
  ImageDescription image = {.address = uint64_t{words[0]} << 8 | uint64_t{kWord1AddressHigh.get(words[1])} << 40,
                            .type = type,
                            .shape = {.format = *format, .size = {width + 1, kWord2Height.get(words[2]) + 1, 1}},
                            .swizzle = unpackSwizzle(words[3]),
                            .isAlphaFirst = borderSwizzle == kBorderSwizzleWzyx || borderSwizzle == kBorderSwizzleWxyz};

  const uint32_t maxLevel = isGfx11 ? kWord1MaxLevel.get(words[1]) : kWord5MaxLevel.get(words[5]);
  const uint32_t lastLevel = kWord3LastLevel.get(words[3]);
  image.firstLevel = kWord3BaseLevel.get(words[3]);
  if (image.firstLevel > lastLevel || lastLevel > maxLevel) return std::nullopt;
  if (type >= ImageType::Multisampled) {
    if (image.firstLevel || lastLevel > 4) return std::nullopt;
    image.shape.samples = 1 << lastLevel;
  } else {
    image.shape.levels = maxLevel + 1;
    image.levelCount = lastLevel - image.firstLevel + 1;
  }

  const uint32_t depth = kWord4Depth.get(words[4]);
  if (type == ImageType::D3) {
    image.shape.size[2] = depth + 1;
    return image;
  }
  image.firstLayer = kWord4BaseLayer.get(words[4]);
  image.layerCount = depth - image.firstLayer + 1;
  // In a type without layers, the field would be a row pitch.
  if (image.firstLayer > depth || (depth && type != typeWithLayers(type))) return std::nullopt;
  return image;
}

SamplerDescriptor samplerDescriptor(const SamplerDescription& sampler) {
  using namespace sampler_descriptor;
  const bool isNearest = sampler.magFilter == Filter::Nearest && sampler.minFilter == Filter::Nearest;
  uint32_t modes = 0;
  for (unsigned axis = 0; axis < 3; ++axis) modes |= kWord0AddressModes[axis].put(uint32_t(sampler.addressModes[axis]));
  return {modes | kWord0Comparison.put(uint32_t(sampler.comparison)) | kWord0Unnormalised.put(sampler.isUnnormalised) |
              kWord0TruncateCoordinates.put(isNearest) | kWord0CubeSeams.put(sampler.hasCubeSeams) |
              kWord0Reduction.put(uint32_t(sampler.reduction)),
          kWord1MinLod.put(packLod(sampler.minLod, 0, 15)) | kWord1MaxLod.put(packLod(sampler.maxLod, 0, 15)),
          kWord2LodBias.put(packLod(sampler.lodBias, -32, 31)) | kWord2MagFilter.put(uint32_t(sampler.magFilter)) |
              kWord2MinFilter.put(uint32_t(sampler.minFilter)) | kWord2MipFilter.put(uint32_t(sampler.mipFilter)),
          kWord3BorderColour.put(uint32_t(sampler.borderColour))};
}

std::optional<SamplerDescription> describeSampler(const SamplerDescriptor& words) {
  using namespace sampler_descriptor;
  SamplerDescription sampler = {
      .magFilter = Filter(kWord2MagFilter.get(words[2])),
      .minFilter = Filter(kWord2MinFilter.get(words[2])),
      .mipFilter = MipFilter(kWord2MipFilter.get(words[2])),
      .lodBias = float(signExtend(kWord2LodBias.get(words[2]), kWord2LodBias.width)) / kLodUnit,
      .minLod = float(kWord1MinLod.get(words[1])) / kLodUnit,
      .maxLod = float(kWord1MaxLod.get(words[1])) / kLodUnit,
      .comparison = Comparison(kWord0Comparison.get(words[0])),
      .borderColour = BorderColour(kWord3BorderColour.get(words[3])),
      .reduction = Reduction(kWord0Reduction.get(words[0])),
      .isUnnormalised = kWord0Unnormalised.get(words[0]) != 0,
      .hasCubeSeams = kWord0CubeSeams.get(words[0]) != 0};
  for (unsigned axis = 0; axis < 3; ++axis) {
    const auto mode = AddressMode(kWord0AddressModes[axis].get(words[0]));
    if (mode > AddressMode::MirrorClampToEdge && mode != AddressMode::ClampToBorder) return std::nullopt;
    sampler.addressModes[axis] = mode;
  }
  if (sampler.magFilter > Filter::Linear || sampler.minFilter > Filter::Linear ||
      sampler.mipFilter > MipFilter::Linear || sampler.borderColour > BorderColour::OpaqueWhite ||
      sampler.reduction > Reduction::Maximum)
    return std::nullopt;
  return sampler;
}

std::array<uint32_t, 4> typedBufferDescriptor(const Chip& chip, uint64_t address, uint32_t texels, Format format,
                                              const Swizzle& swizzle) {
  using namespace buffer_descriptor;
  constexpr uint32_t kBoundsIndexAndOffset = 0;
  return {uint32_t(address), kWord1AddressHigh.put(uint32_t(address >> 32)) | kWord1Stride.put(info(format).bytes()),
          texels,
          kWord3Select.put(packSwizzle(format, swizzle)) | kWord3Format.put(formatNumber(chip, format)) |
              kWord3BoundsMode.put(kBoundsIndexAndOffset) |
              kWord3ResourceLevel.put(chip.generation < Generation::Gfx11)};
}

}  // namespace wavecc::target
