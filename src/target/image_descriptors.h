// The descriptors of images, samplers and typed buffers: their bit layouts, and plain descriptions of them.
#pragma once

#include <array>
#include <cstdint>
#include <optional>

#include "support/bits.h"
#include "target/chip.h"
#include "target/formats/texel.h"
#include "target/image_layout.h"

namespace wavecc::target {

// A run of bits in one word of a descriptor. It has no width where a generation lacks it.
struct DescriptorField {
  uint8_t word = 0;
  BitField bits = {};
};

// Word 0 is bits 8 to 39 of the address. Sizes are those of the image's level 0, less one. All zeros is a null image.
struct ImageFields {
  DescriptorField format, widthLow, widthHigh, height;
  DescriptorField baseLevel;
  DescriptorField lastLevel;  // The view's. If multisampled, the logarithm of the sample count.
  DescriptorField maxLevel;   // The image's last level.
  DescriptorField depth, baseLayer;
  DescriptorField lastLayer;  // The view's. A face of a cube is a layer. From gfx9 it is the depth's field.
  DescriptorField pitch;      // In texels, less one.
  DescriptorField borderSwizzle, performanceMode;
  DescriptorField resourceLevel;  // Always 1.
  uint8_t linearTiling;
};

const ImageFields& imageFields(const Chip& chip);

namespace image_descriptor {
constexpr BitField kWord1AddressHigh{0, 8};
constexpr BitField kWord1DataFormat{20, 6};  // These two are the format without UnifiedFormats.
constexpr BitField kWord1NumberFormat{26, 4};
constexpr BitField kWord3Select{0, 12};
constexpr BitField kWord3Tiling{20, 5};
constexpr BitField kWord3Type{28, 4};
// With SingleLevelAnisotropy, a shader masks word 0 of the sampler with this word of the image.
constexpr unsigned kSamplerMaskWord = 7;
}  // namespace image_descriptor

// Levels of detail have eight bits of fraction.
namespace sampler_descriptor {
constexpr BitField kWord0AddressModes[] = {{0, 3}, {3, 3}, {6, 3}};
constexpr BitField kWord0MostAnisotropy{9, 3};
constexpr BitField kWord0Comparison{12, 3};
constexpr BitField kWord0Unnormalised{15, 1};
constexpr BitField kWord0TruncateCoordinates{27, 1};
constexpr BitField kWord0CubeSeams{28, 1};
constexpr BitField kWord0Reduction{29, 2};
constexpr BitField kWord2LodBias{0, 14};
constexpr BitField kWord2MagFilter{20, 2};  // The upper bit allows anisotropy.
constexpr BitField kWord2MinFilter{22, 2};
constexpr BitField kWord2MipFilter{26, 2};
constexpr BitField kWord3BorderColour{30, 2};
}  // namespace sampler_descriptor

// The enumerators below have the hardware's numbers.
enum class ImageType : uint8_t { D1 = 8, D2, D3, Cube, D1Array, D2Array, Multisampled, MultisampledArray };

struct ImageDescription {
  uint64_t address = 0;  // Of the whole image, a multiple of kImageAlignment.
  ImageType type = ImageType::D2;
  ImageShape shape = {};  // Of the whole image.
  uint32_t firstLevel = 0;
  uint32_t levelCount = 1;
  uint32_t firstLayer = 0;
  uint32_t layerCount = 1;
  Swizzle swizzle = kIdentitySwizzle;
  bool isAlphaFirst = false;  // In memory. It says which channel gets the alpha of a border colour.
  bool isForKernel = false;   // A kernel's 1D images keep their type, whatever OneDimensionalImages does to a shader's.

  constexpr bool operator==(const ImageDescription&) const = default;
};

enum class Filter : uint8_t { Nearest, Linear };
enum class MipFilter : uint8_t { None, Nearest, Linear };
enum class AddressMode : uint8_t { Repeat, MirroredRepeat, ClampToEdge, MirrorClampToEdge, ClampToBorder = 6 };
enum class Comparison : uint8_t { Never, Less, Equal, LessOrEqual, Greater, NotEqual, GreaterOrEqual, Always };
enum class BorderColour : uint8_t { TransparentBlack, OpaqueBlack, OpaqueWhite };
enum class Reduction : uint8_t { Average, Minimum, Maximum };

struct SamplerDescription {
  Filter magFilter = Filter::Nearest;
  Filter minFilter = Filter::Nearest;
  MipFilter mipFilter = MipFilter::Nearest;
  std::array<AddressMode, 3> addressModes = {};
  float lodBias = 0;
  float minLod = 0;
  float maxLod = 15;
  Comparison comparison = Comparison::Never;  // The instruction says whether to compare.
  BorderColour borderColour = BorderColour::TransparentBlack;
  Reduction reduction = Reduction::Average;
  bool isUnnormalised = false;
  bool hasCubeSeams = false;

  constexpr bool operator==(const SamplerDescription&) const = default;
};

using ImageDescriptor = std::array<uint32_t, 8>;
using SamplerDescriptor = std::array<uint32_t, 4>;

// A view of one layer other than the first gets the array type, as the hardware needs.
ImageDescriptor imageDescriptor(const Chip& chip, const ImageDescription& image);
SamplerDescriptor samplerDescriptor(const Chip& chip, const SamplerDescription& sampler);
// For images of one level, as kernels have. It suits every chip.
SamplerDescriptor singleLevelSamplerDescriptor(const SamplerDescription& sampler);

// For accesses by index. Word 2 is the number of texels, or with RecordsInBytes their size.
std::array<uint32_t, 4> typedBufferDescriptor(const Chip& chip, uint64_t address, uint32_t texels, Format format,
                                              const Swizzle& swizzle = kIdentitySwizzle);

// These give nothing for words that contradict themselves, or that no description stands for.
std::optional<ImageDescription> describeImage(const Chip& chip, const ImageDescriptor& words);
std::optional<SamplerDescription> describeSampler(const Chip& chip, const SamplerDescriptor& words);

// From the twelve select bits of an image or buffer descriptor.
Swizzle unpackSwizzle(uint32_t bits);

}  // namespace wavecc::target
