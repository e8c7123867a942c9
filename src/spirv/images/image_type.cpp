#include "spirv/images/image_type.h"

#include <algorithm>

namespace wavecc::spirv {
namespace {

using ir::Dimension;

// The words of an OpTypeImage. Depth is only a hint: the instruction decides whether to compare.
enum Word : uint8_t { kComponent = 2, kDim, kDepth, kArrayed, kMultisampled, kSampled, kFormat };
constexpr uint32_t kWithoutSampler = 2;

using enum spv::ImageFormat;
constexpr spv::ImageFormat kOneChannel[] = {R32f, R16f, R16, R8,    R16Snorm, R8Snorm,
                                            R32i, R16i, R8i, R32ui, R16ui,    R8ui};
constexpr spv::ImageFormat kTwoChannels[] = {Rg32f, Rg16f, Rg16, Rg8,    Rg16Snorm, Rg8Snorm,
                                             Rg32i, Rg16i, Rg8i, Rg32ui, Rg16ui,    Rg8ui};

uint8_t channelsOf(spv::ImageFormat format) {
  if (std::ranges::count(kOneChannel, format)) return 1;
  if (std::ranges::count(kTwoChannels, format)) return 2;
  return format == R11fG11fB10f ? 3 : 4;
}

Instruction declarationOf(const Module& module, const Instruction& user, const Type& type) {
  const uint32_t id = type.kind == Type::Kind::SampledImage ? module.definition(user, type.id)[2] : type.id;
  return module.definition(user, id, spv::Op::OpTypeImage);
}

Dimension dimensionOf(const Instruction& user, const Instruction& image) {
  const auto dim = spv::Dim(image[kDim]);
  const bool isArray = image[kArrayed];
  if (dim == spv::Dim::SubpassData) return image[kMultisampled] ? Dimension::MultisampledArray : Dimension::D2Array;
  if (image[kMultisampled] && dim == spv::Dim::Dim2D)
    return isArray ? Dimension::MultisampledArray : Dimension::Multisampled;
  if (dim > spv::Dim::Cube && dim != spv::Dim::Buffer)
    user.unsupported("only 1D, 2D, 3D, cube and buffer images are supported");
  if (image[kMultisampled]) user.invalid("only a 2D image can be multisampled");
  if (dim == spv::Dim::Dim1D) return isArray ? Dimension::D1Array : Dimension::D1;
  if (dim == spv::Dim::Dim2D) return isArray ? Dimension::D2Array : Dimension::D2;
  if (dim == spv::Dim::Cube) return Dimension::Cube;
  if (isArray) user.invalid("a 3D or buffer image has no layers");
  return dim == spv::Dim::Dim3D ? Dimension::D3 : Dimension::Buffer;
}

}  // namespace

ImageType describeImage(const Module& module, const Types& types, const Instruction& user, const Type& type) {
  const Instruction image = declarationOf(module, user, type);
  const Type& component = types.named(image, image[kComponent]);
  if (component.kind != Type::Kind::Scalar || component.category == Category::Bool)
    image.invalid("its components must be numbers");
  if (component.width() > 32) user.unsupported("images of 64-bit components are not supported");
  return {.dimension = dimensionOf(user, image),
          .isArray = image[kArrayed] != 0,
          .isAttachment = spv::Dim(image[kDim]) == spv::Dim::SubpassData,
          .isSigned = component.category == Category::Integer && module.definition(image, component.id)[3],
          .channels = channelsOf(spv::ImageFormat(image[kFormat])),
          .component = &component};
}

Dimension imageDimension(const Module& module, const Instruction& user, const Type& type) {
  return dimensionOf(user, declarationOf(module, user, type));
}

ir::Binding::Kind bindingKindOf(const Module& module, const Instruction& user, const Type& type) {
  using enum ir::Binding::Kind;
  if (type.kind == Type::Kind::Sampler) return Sampler;
  const Instruction image = declarationOf(module, user, type);
  const bool isStorage = image[kSampled] == kWithoutSampler;
  if (spv::Dim(image[kDim]) == spv::Dim::Buffer) return isStorage ? StorageTexelBuffer : UniformTexelBuffer;
  if (type.kind == Type::Kind::SampledImage) return CombinedImageSampler;
  if (spv::Dim(image[kDim]) == spv::Dim::SubpassData) return InputAttachment;
  return isStorage ? StorageImage : SampledImage;
}

}  // namespace wavecc::spirv
