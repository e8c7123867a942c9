// Image views, buffer views and samplers. Each is only its descriptor's words.
#include "drivers/vulkan/api/structures.h"
#include "drivers/vulkan/device/device.h"
#include "drivers/vulkan/images/hooks.h"
#include "drivers/vulkan/images/image.h"
#include "drivers/vulkan/resources/buffer.h"
#include "target/image_descriptors.h"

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

target::ImageDescription describe(const VkImageViewCreateInfo& info) {
  const Image& image = *Image::from(info.image);
  const FormatMapping& format = requireFormat(info.format);
  const VkImageSubresourceRange range = image.resolve(info.subresourceRange);
  Plane plane = image.plane(range.aspectMask);
  plane.shape.format = format.of(range.aspectMask);
  ImageType type = kViewTypes[info.viewType];
  if (plane.shape.samples > 1) type = type == ImageType::D2 ? ImageType::Multisampled : ImageType::MultisampledArray;
  return {.address = image.bound.address + plane.offset,
          .type = type,
          .shape = plane.shape,
          .firstLevel = range.baseMipLevel,
          .levelCount = range.levelCount,
          .firstLayer = range.baseArrayLayer,
          .layerCount = range.layerCount,
          .swizzle = compose(format.swizzle, info.components),
          .isAlphaFirst = format.swizzle[3] == Select::X};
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

struct ImageView : Object<ImageView, VkImageView> {
  ImageView(const HostMemory& memory, const Device& device, const VkImageViewCreateInfo& info) : Object(memory) {
    target::ImageDescription description = describe(info);
    sampled = target::imageDescriptor(device.chip, description);
    if (description.type == ImageType::Cube) description.type = ImageType::D2Array;
    storage = target::imageDescriptor(device.chip, description);
  }

  target::ImageDescriptor sampled;
  target::ImageDescriptor storage;
};

struct Sampler : Object<Sampler, VkSampler> {
  Sampler(const HostMemory& memory, const Device& /*device*/, const VkSamplerCreateInfo& info)
      : Object(memory), words(target::samplerDescriptor(describe(info))) {}

  const target::SamplerDescriptor words;
};

struct BufferView : Object<BufferView, VkBufferView> {
  BufferView(const HostMemory& memory, const Device& device, const VkBufferViewCreateInfo& info) : Object(memory) {
    const FormatMapping& format = requireFormat(info.format);
    const GpuSpan range = Buffer::from(info.buffer)->range(info.offset, info.range);
    const auto texels = uint32_t(range.bytes.size() / target::info(format.hardware).bytes());
    words = target::typedBufferDescriptor(device.chip, range.address, texels, format.hardware, format.swizzle);
  }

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

std::array<uint32_t, 8> descriptorOf(VkImageView view, VkDescriptorType type) {
  if (!view) return {};
  return type == VK_DESCRIPTOR_TYPE_STORAGE_IMAGE ? ImageView::from(view)->storage : ImageView::from(view)->sampled;
}

std::array<uint32_t, 4> descriptorOf(VkSampler sampler) {
  return sampler ? Sampler::from(sampler)->words : target::SamplerDescriptor{};
}

std::array<uint32_t, 4> descriptorOf(VkBufferView view) {
  return view ? BufferView::from(view)->words : std::array<uint32_t, 4>{};
}

EntryPoints viewEntryPoints() { return kEntryPoints; }

}  // namespace wavecc::vulkan
