#include "target/image_descriptors.h"

#include <algorithm>
#include <bit>
#include <cmath>

#include "target/registers.h"

namespace wavecc::target {
namespace {

constexpr unsigned kSelectBits = 3;
constexpr uint32_t kBorderSwizzleWzyx = 2;
constexpr uint32_t kBorderSwizzleWxyz = 3;
constexpr float kLodUnit = 256;

// clang-format off
// Before gfx9 no field has the image's last level, which image_layout.h needs. It takes the place of MIN_LOD_WARN, which
// has no effect on an image that is resident.
constexpr ImageFields kGfx6Image = {
    .format = {1, {20, 10}}, .widthLow = {2, {0, 14}}, .height = {2, {14, 14}},
    .baseLevel = {3, {12, 4}}, .lastLevel = {3, {16, 4}}, .maxLevel = {6, {0, 4}},
    .depth = {4, {0, 13}}, .baseLayer = {5, {0, 13}}, .lastLayer = {5, {13, 13}}, .pitch = {4, {13, 14}},
    .performanceMode = {2, {28, 3}}, .linearTiling = 8};
constexpr ImageFields kGfx9Image = {
    .format = {1, {20, 10}}, .widthLow = {2, {0, 14}}, .height = {2, {14, 14}},
    .baseLevel = {3, {12, 4}}, .lastLevel = {3, {16, 4}}, .maxLevel = {5, {28, 4}},
    .depth = {4, {0, 13}}, .baseLayer = {5, {0, 13}}, .lastLayer = {4, {0, 13}}, .pitch = {4, {13, 16}},
    .borderSwizzle = {4, {29, 3}}, .performanceMode = {2, {28, 3}}};
constexpr ImageFields kGfx10Image = {
    .format = {1, {20, 9}}, .widthLow = {1, {30, 2}}, .widthHigh = {2, {0, 12}}, .height = {2, {14, 14}},
    .baseLevel = {3, {12, 4}}, .lastLevel = {3, {16, 4}}, .maxLevel = {5, {4, 4}},
    .depth = {4, {0, 13}}, .baseLayer = {4, {16, 13}}, .lastLayer = {4, {0, 13}},
    .borderSwizzle = {3, {25, 3}}, .performanceMode = {5, {20, 3}}, .resourceLevel = {2, {31, 1}}};
constexpr ImageFields kGfx11Image = {
    .format = {1, {20, 8}}, .widthLow = {1, {30, 2}}, .widthHigh = {2, {0, 12}}, .height = {2, {14, 14}},
    .baseLevel = {3, {12, 4}}, .lastLevel = {3, {16, 4}}, .maxLevel = {1, {16, 4}},
    .depth = {4, {0, 13}}, .baseLayer = {4, {16, 13}}, .lastLayer = {4, {0, 13}},
    .borderSwizzle = {3, {25, 3}}, .performanceMode = {5, {20, 3}}};
constexpr ImageFields kGfx12Image = {
    .format = {1, {17, 8}}, .widthLow = {1, {30, 2}}, .widthHigh = {2, {0, 14}}, .height = {2, {14, 16}},
    .baseLevel = {1, {25, 5}}, .lastLevel = {3, {15, 5}}, .maxLevel = {1, {12, 5}},
    .depth = {4, {0, 14}}, .baseLayer = {4, {16, 13}}, .lastLayer = {4, {0, 14}},
    .borderSwizzle = {3, {25, 3}}, .performanceMode = {5, {20, 3}}};

struct Layouts {
  const ImageFields& image;
  BitField minLod, maxLod;  // In word 1 of a sampler.
  uint8_t mostLodBias;
  uint32_t samplerWord0, samplerWord2;  // Bits that choose the exact filtering that the APIs ask for.
};

// By generation.
constexpr Layouts kLayouts[] = {
    {kGfx6Image,  {0, 12}, {12, 12}, 16, 0,        3U << 29},
    {kGfx6Image,  {0, 12}, {12, 12}, 16, 0,        3U << 29},
    {kGfx6Image,  {0, 12}, {12, 12}, 16, 1U << 31, 3U << 29},
    {kGfx9Image,  {0, 12}, {12, 12}, 16, 1U << 31, 2U << 29},
    {kGfx10Image, {0, 12}, {12, 12}, 31},
    {kGfx10Image, {0, 12}, {12, 12}, 31},
    {kGfx11Image, {0, 12}, {12, 12}, 31},
    {kGfx11Image, {0, 12}, {12, 12}, 31},
    {kGfx12Image, {0, 13}, {13, 13}, 31},
};
// clang-format on

const Layouts& layoutsOf(const Chip& chip) { return kLayouts[unsigned(chip.generation)]; }

uint32_t get(const ImageDescriptor& words, DescriptorField field) { return field.bits.get(words[field.word]); }

bool hasOwnLastLayer(const ImageFields& fields) { return fields.lastLayer.word != fields.depth.word; }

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

ImageType storedType(const Chip& chip, const ImageDescription& image) {
  const ImageType type = image.firstLayer + image.layerCount > 1 ? typeWithLayers(image.type) : image.type;
  if (!chip.has(Erratum::OneDimensionalImages) || image.isForKernel) return type;
  return type == ImageType::D1 ? ImageType::D2 : type == ImageType::D1Array ? ImageType::D2Array : type;
}

bool describeLevels(const ImageFields& fields, const ImageDescriptor& words, ImageDescription& image) {
  const uint32_t maxLevel = get(words, fields.maxLevel);
  const uint32_t lastLevel = get(words, fields.lastLevel);
  image.firstLevel = get(words, fields.baseLevel);
  if (image.type >= ImageType::Multisampled) {
    image.shape.samples = 1 << lastLevel;
    return image.firstLevel == 0 && lastLevel <= std::min(maxLevel, 4U);
  }
  image.shape.levels = maxLevel + 1;
  image.levelCount = lastLevel - image.firstLevel + 1;
  return image.firstLevel <= lastLevel && lastLevel <= maxLevel;
}

// NaN gives the lowest.
uint32_t packLod(float lod, float lowest, float highest) {
  return int32_t(std::fmin(std::fmax(lod, lowest), highest) * kLodUnit);
}

}  // namespace

Swizzle unpackSwizzle(uint32_t bits) {
  Swizzle swizzle;
  for (unsigned i = 0; i < 4; ++i) swizzle[i] = Select(bits >> i * kSelectBits & lowBits(kSelectBits));
  return swizzle;
}

const ImageFields& imageFields(const Chip& chip) { return layoutsOf(chip).image; }

ImageDescriptor imageDescriptor(const Chip& chip, const ImageDescription& image) {
  using namespace image_descriptor;
  constexpr uint32_t kUsualPerformanceMode = 4;
  constexpr uint32_t kCubeFaces = 6;
  const ImageFields& fields = imageFields(chip);
  const ImageShape& shape = image.shape;
  ImageDescriptor words = {uint32_t(image.address >> 8), kWord1AddressHigh.put(uint32_t(image.address >> 40)), 0,
                           kWord3Select.put(packSwizzle(shape.format, image.swizzle)) |
                               kWord3Tiling.put(fields.linearTiling) |
                               kWord3Type.put(uint32_t(storedType(chip, image)))};
  const auto put = [&](DescriptorField field, uint32_t value) { words[field.word] |= field.bits.put(value); };

  put(fields.format, imageFormatNumber(chip, shape.format));
  put(fields.widthLow, shape.size[0] - 1);
  put(fields.widthHigh, (shape.size[0] - 1) >> fields.widthLow.bits.width);
  put(fields.height, shape.size[1] - 1);
  const LevelLayout top = levelLayout(shape, 0);
  put(fields.pitch, uint32_t(top.rowPitch / top.texelPitch) - 1);

  const bool isMultisampled = image.type >= ImageType::Multisampled;
  const uint32_t sampleBits = std::countr_zero(shape.samples);
  put(fields.baseLevel, image.firstLevel);
  put(fields.lastLevel, isMultisampled ? sampleBits : image.firstLevel + image.levelCount - 1);
  put(fields.maxLevel, isMultisampled ? sampleBits : shape.levels - 1);

  const uint32_t lastLayer = image.type == ImageType::D3 ? shape.size[2] - 1 : image.firstLayer + image.layerCount - 1;
  put(fields.baseLayer, image.firstLayer);
  put(fields.lastLayer, lastLayer);
  if (hasOwnLastLayer(fields)) put(fields.depth, image.type == ImageType::Cube ? lastLayer / kCubeFaces : lastLayer);

  put(fields.borderSwizzle, image.isAlphaFirst ? kBorderSwizzleWzyx : 0);
  put(fields.performanceMode, kUsualPerformanceMode);
  put(fields.resourceLevel, 1);
  if (chip.has(Erratum::SingleLevelAnisotropy))
    words[kSamplerMaskWord] = ~sampler_descriptor::kWord0MostAnisotropy.put(image.levelCount == 1 ? ~0U : 0);
  return words;
}

std::optional<ImageDescription> describeImage(const Chip& chip, const ImageDescriptor& words) {
  using namespace image_descriptor;
  const ImageFields& fields = imageFields(chip);
  const std::optional<Format> format = findImageFormat(chip, get(words, fields.format));
  const auto type = ImageType(kWord3Type.get(words[3]));
  // A gather that works round IntegerGather reads integers as scaled ones.
  if (!format || !(info(*format).suitsImages() || (info(*format).isScaled() && chip.has(Erratum::IntegerGather))) ||
      type < ImageType::D1 || kWord3Tiling.get(words[3]) != fields.linearTiling ||
      get(words, fields.resourceLevel) != fields.resourceLevel.bits.largest())
    return std::nullopt;

  const uint32_t width = get(words, fields.widthLow) | get(words, fields.widthHigh) << fields.widthLow.bits.width;
  ImageDescription image = {.address = uint64_t{words[0]} << 8 | uint64_t{kWord1AddressHigh.get(words[1])} << 40,
                            .type = type,
                            .shape = {.format = *format, .size = {width + 1, get(words, fields.height) + 1, 1}},
                            .swizzle = unpackSwizzle(words[3])};
  // Without a field for it, the hardware finds the alpha through the swizzle.
  const uint32_t borderSwizzle = get(words, fields.borderSwizzle);
  image.isAlphaFirst = fields.borderSwizzle.bits.width
                           ? borderSwizzle == kBorderSwizzleWzyx || borderSwizzle == kBorderSwizzleWxyz
                           : info(*format).channels() == 4 && image.swizzle[3] == Select::X;
  if (!describeLevels(fields, words, image)) return std::nullopt;

  if (type == ImageType::D3) {
    image.shape.size[2] = get(words, fields.depth) + 1;
    return image;
  }
  const uint32_t lastLayer = get(words, fields.lastLayer);
  image.firstLayer = get(words, fields.baseLayer);
  image.layerCount = lastLayer - image.firstLayer + 1;
  // In a type without layers, the field may be a row pitch.
  if (image.firstLayer > lastLayer || (lastLayer && type != typeWithLayers(type))) return std::nullopt;
  return image;
}

SamplerDescriptor singleLevelSamplerDescriptor(const SamplerDescription& sampler) {
  using namespace sampler_descriptor;
  const bool isNearest = sampler.magFilter == Filter::Nearest && sampler.minFilter == Filter::Nearest;
  uint32_t modes = 0;
  for (unsigned axis = 0; axis < 3; ++axis) modes |= kWord0AddressModes[axis].put(uint32_t(sampler.addressModes[axis]));
  return {modes | kWord0Comparison.put(uint32_t(sampler.comparison)) | kWord0Unnormalised.put(sampler.isUnnormalised) |
              kWord0TruncateCoordinates.put(isNearest) | kWord0CubeSeams.put(sampler.hasCubeSeams) |
              kWord0Reduction.put(uint32_t(sampler.reduction)),
          0,
          kWord2MagFilter.put(uint32_t(sampler.magFilter)) | kWord2MinFilter.put(uint32_t(sampler.minFilter)) |
              kWord2MipFilter.put(uint32_t(sampler.mipFilter)),
          kWord3BorderColour.put(uint32_t(sampler.borderColour))};
}

SamplerDescriptor samplerDescriptor(const Chip& chip, const SamplerDescription& sampler) {
  const Layouts& layouts = layoutsOf(chip);
  const float mostBias = layouts.mostLodBias;
  SamplerDescriptor words = singleLevelSamplerDescriptor(sampler);
  words[0] |= layouts.samplerWord0;
  words[1] = layouts.minLod.put(packLod(sampler.minLod, 0, 15)) | layouts.maxLod.put(packLod(sampler.maxLod, 0, 15));
  words[2] |=
      layouts.samplerWord2 | sampler_descriptor::kWord2LodBias.put(packLod(sampler.lodBias, -mostBias, mostBias));
  return words;
}

std::optional<SamplerDescription> describeSampler(const Chip& chip, const SamplerDescriptor& words) {
  using namespace sampler_descriptor;
  SamplerDescription sampler = {
      .magFilter = Filter(kWord2MagFilter.get(words[2])),
      .minFilter = Filter(kWord2MinFilter.get(words[2])),
      .mipFilter = MipFilter(kWord2MipFilter.get(words[2])),
      .lodBias = float(signExtend(kWord2LodBias.get(words[2]), kWord2LodBias.width)) / kLodUnit,
      .minLod = float(layoutsOf(chip).minLod.get(words[1])) / kLodUnit,
      .maxLod = float(layoutsOf(chip).maxLod.get(words[1])) / kLodUnit,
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
  const uint32_t stride = info(format).bytes();
  return {uint32_t(address), kWord1AddressHigh.put(uint32_t(address >> 32)) | kWord1Stride.put(stride),
          chip.has(Erratum::RecordsInBytes) ? texels * stride : texels,
          makeWord3(chip, formatNumber(chip, format), packSwizzle(format, swizzle), BoundsMode::IndexAndOffset)};
}

}  // namespace wavecc::target
