// Image views, buffer views and samplers.
#include "drivers/vulkan/images/views.h"

#include <bit>
#include <optional>

#include "drivers/vulkan/api/structures.h"
#include "drivers/vulkan/api/tables.h"
#include "drivers/vulkan/device/device.h"
#include "drivers/vulkan/images/decoded_views.h"
#include "drivers/vulkan/images/descriptors.h"
#include "drivers/vulkan/resources/buffer.h"

namespace wavecc::vulkan {
namespace {

using target::AddressMode;
using target::ImageType;
using target::Select;

// Indexed by Vulkan's enumerators.
constexpr ImageType kViewTypes[] = {ImageType::D1,      ImageType::D2,      ImageType::D3,  ImageType::Cube,
                                    ImageType::D1Array, ImageType::D2Array, ImageType::Cube};
constexpr AddressMode kAddressModes[] = {AddressMode::Repeat, AddressMode::MirroredRepeat, AddressMode::ClampToEdge,
                                         AddressMode::ClampToBorder, AddressMode::MirrorClampToEdge};

target::Swizzle compose(const target::Swizzle& format, const VkComponentMapping& view) {
  const auto select = [&](VkComponentSwizzle choice, unsigned own) {
    if (choice == VK_COMPONENT_SWIZZLE_ZERO) return Select::Zero;
    if (choice == VK_COMPONENT_SWIZZLE_ONE) return Select::One;
    return format[choice == VK_COMPONENT_SWIZZLE_IDENTITY ? own : choice - VK_COMPONENT_SWIZZLE_R];
  };
  return {select(view.r, 0), select(view.g, 1), select(view.b, 2), select(view.a, 3)};
}

// A flat view of a 3D image has a layer for each slice.
VkImageSubresourceRange rangeOf(const Image& image, const VkImageViewCreateInfo& info) {
  VkImageSubresourceRange range = info.subresourceRange;
  if (image.type == VK_IMAGE_TYPE_3D && info.viewType != VK_IMAGE_VIEW_TYPE_3D &&
      range.layerCount == VK_REMAINING_ARRAY_LAYERS)
    range.layerCount = target::levelLayout(image.shape, range.baseMipLevel).size[2] - range.baseArrayLayer;
  return image.resolve(range);
}

// Filters, comparisons and reductions have the hardware's numbers. Each border colour comes as a float and as an
// integer.
target::SamplerDescription describe(const VkSamplerCreateInfo& info) {
  const auto* reduction = findInChain<const VkSamplerReductionModeCreateInfo>(
      info.pNext, VK_STRUCTURE_TYPE_SAMPLER_REDUCTION_MODE_CREATE_INFO);
  const bool hasBorderColour = uint32_t(info.borderColor) <= VK_BORDER_COLOR_INT_OPAQUE_WHITE;
  return {.magFilter = target::Filter(info.magFilter),
          .minFilter = target::Filter(info.minFilter),
          .mipFilter =
              info.mipmapMode == VK_SAMPLER_MIPMAP_MODE_LINEAR ? target::MipFilter::Linear : target::MipFilter::Nearest,
          .addressModes = {kAddressModes[info.addressModeU], kAddressModes[info.addressModeV],
                           kAddressModes[info.addressModeW]},
          .lodBias = info.mipLodBias,
          .minLod = info.minLod,
          .maxLod = info.maxLod,
          .comparison = target::Comparison(info.compareEnable ? info.compareOp : VK_COMPARE_OP_NEVER),
          .borderColour = target::BorderColour(hasBorderColour ? info.borderColor / 2 : 0),
          .reduction = reduction ? target::Reduction(reduction->reductionMode) : target::Reduction::Average,
          .isUnnormalised = info.unnormalizedCoordinates != VK_FALSE};
}

struct Sampler : Object<Sampler, VkSampler> {
  Sampler(const HostMemory& memory, const Device& device, const VkSamplerCreateInfo& info)
      : Object(memory), words(target::samplerDescriptor(device.chip, describe(info))), conversion(conversionOf(info)) {}

  const target::SamplerDescriptor words;
  const wavecc_ycbcr_conversion conversion;
};

struct BufferView : Object<BufferView, VkBufferView> {
  BufferView(const HostMemory& memory, const Device& device, const VkBufferViewCreateInfo& info) : Object(memory) {
    const FormatMapping& format = requireFormat(info.format);
    const GpuSpan range = Buffer::from(info.buffer)->range(info.offset, info.range);
    const auto texels = uint32_t(range.bytes.size() / target::info(format.hardware).bytes());
    if (!target::info(format.hardware).suitsBuffers())
      copy.emplace(*device.decodedViews, range.address, texels, format.hardware);
    words = target::typedBufferDescriptor(device.chip, copy ? copy->decoded.address : range.address, texels,
                                          copy ? DecodedViews::kFormat : format.hardware, format.swizzle);
  }

  std::optional<DecodedViews::Copy> copy;
  std::array<uint32_t, 4> words;
};

const EntryPoint kEntryPoints[] = {
    WAVECC_ENTRY(vkCreateImageView, createObject<ImageView, VkImageViewCreateInfo>),
    WAVECC_ENTRY(vkDestroyImageView, destroyObject<ImageView>),
    WAVECC_ENTRY(vkCreateSampler, createObject<Sampler, VkSamplerCreateInfo>),
    WAVECC_ENTRY(vkDestroySampler, destroyObject<Sampler>),
    WAVECC_ENTRY(vkCreateBufferView, createObject<BufferView, VkBufferViewCreateInfo>),
    WAVECC_ENTRY(vkDestroyBufferView, destroyObject<BufferView>),
};

}  // namespace

ImageView::ImageView(const HostMemory& memory, const Device& device, const VkImageViewCreateInfo& info)
    : Object(memory),
      image(*Image::from(info.image)),
      format(requireFormat(info.format)),
      type(info.viewType),
      range(rangeOf(image, info)) {
  target::ImageDescription description = describe(range.aspectMask);
  description.swizzle = compose(format.swizzle, info.components);
  sampled = target::imageDescriptor(device.chip, description);
  if (description.type == ImageType::Cube) description.type = ImageType::D2Array;
  storage = target::imageDescriptor(device.chip, description);
  for (unsigned plane = 1; target::findPlanarFormat(info.format) && plane < image.planar->planes; ++plane) {
    description = describe(VK_IMAGE_ASPECT_PLANE_0_BIT << plane);
    description.shape.format = image.planar->planeFormat(plane);
    chroma[plane - 1] = target::imageDescriptor(device.chip, description);
  }
}

target::ImageDescription ImageView::describe(VkImageAspectFlags aspect) const {
  Plane plane = image.plane(aspect);
  plane.shape.format = format.of(aspect);
  ImageType own = kViewTypes[type];
  if (plane.shape.samples > 1) own = own == ImageType::D2 ? ImageType::Multisampled : ImageType::MultisampledArray;
  return {.address = image.bound.address + plane.offset,
          .type = own,
          .shape = plane.shape,
          .firstLevel = range.baseMipLevel,
          .levelCount = range.levelCount,
          .firstLayer = range.baseArrayLayer,
          .layerCount = range.layerCount,
          .swizzle = format.swizzle,
          .isAlphaFirst = format.swizzle[3] == Select::X};
}

TexelBox ImageView::box(VkImageAspectFlags aspect, uint32_t layer, const VkRect2D& part) const {
  TexelBox texels = image.box(aspect, range.baseMipLevel, 0, image.layers)
                        .from({part.offset.x, part.offset.y, int32_t(range.baseArrayLayer + layer)});
  texels.size = {part.extent.width, part.extent.height, 1};
  texels.format = format.of(aspect);
  texels.swizzle = format.swizzle;
  return texels;
}

std::array<uint32_t, 8> descriptorOf(VkImageView view, VkDescriptorType type) {
  if (!view) return {};
  return type == VK_DESCRIPTOR_TYPE_STORAGE_IMAGE || type == VK_DESCRIPTOR_TYPE_INPUT_ATTACHMENT
             ? ImageView::from(view)->storage
             : ImageView::from(view)->sampled;
}

std::array<uint32_t, 16> chromaDescriptorsOf(VkImageView view) {
  return view ? std::bit_cast<std::array<uint32_t, 16>>(ImageView::from(view)->chroma) : std::array<uint32_t, 16>{};
}

wavecc_ycbcr_conversion conversionOf(VkSampler sampler) { return Sampler::from(sampler)->conversion; }

std::array<uint32_t, 4> descriptorOf(VkSampler sampler) {
  return sampler ? Sampler::from(sampler)->words : target::SamplerDescriptor{};
}

std::array<uint32_t, 4> descriptorOf(VkBufferView view) {
  return view ? BufferView::from(view)->words : std::array<uint32_t, 4>{};
}

EntryPoints viewEntryPoints() { return kEntryPoints; }

}  // namespace wavecc::vulkan
