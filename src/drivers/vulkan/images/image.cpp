#include "drivers/vulkan/images/image.h"

#include "drivers/vulkan/api/structures.h"
#include "drivers/vulkan/api/tables.h"
#include "drivers/vulkan/device/device.h"
#include "drivers/vulkan/presentation/swapchain.h"

namespace wavecc::vulkan {

Image::Image(const HostMemory& memory, Device& /*device*/, const VkImageCreateInfo& info)
    : Object(memory),
      format(requireFormat(info.format)),
      planar(target::findPlanarFormat(info.format)),
      type(info.imageType),
      shape{format.hardware,
            {info.extent.width, info.extent.height, info.extent.depth},
            info.mipLevels,
            uint32_t(info.samples)},
      layers(info.arrayLayers) {}

Plane Image::plane(VkImageAspectFlags aspect) const {
  target::ImageShape own = shape;
  if (aspect & (VK_IMAGE_ASPECT_PLANE_1_BIT | VK_IMAGE_ASPECT_PLANE_2_BIT)) {
    own.format = planar->planeFormat(1);
    own.size = {shape.size[0] >> planar->halfWidth, shape.size[1] >> planar->halfHeight, 1};
    const uint64_t pitch = target::layerPitch(own);
    return {own, layers * (target::layerPitch(shape) + (aspect == VK_IMAGE_ASPECT_PLANE_2_BIT ? pitch : 0)), pitch};
  }
  own.format = format.of(aspect);
  return {own, own == shape ? 0 : layers * target::layerPitch(shape), target::layerPitch(own)};
}

uint64_t Image::bytes() const {
  const Plane last = plane(planar ? VK_IMAGE_ASPECT_PLANE_0_BIT << (planar->planes - 1)
                                  : format.aspects & VK_IMAGE_ASPECT_STENCIL_BIT);
  return last.offset + layers * last.layerPitch;
}

TexelBox Image::box(VkImageAspectFlags aspect, uint32_t level, uint32_t firstLayer, uint32_t layerCount) const {
  const Plane own = plane(aspect);
  const target::LevelLayout layout = target::levelLayout(own.shape, level);
  return {.origin = &bound.bytes[own.offset + firstLayer * own.layerPitch + layout.offset],
          .size = {layout.size[0], layout.size[1], layout.size[2] * layerCount},
          .texelPitch = layout.texelPitch,
          .rowPitch = int64_t(layout.rowPitch),
          .slicePitch = int64_t(type == VK_IMAGE_TYPE_3D ? layout.slicePitch : own.layerPitch),
          .format = own.shape.format,
          .swizzle = format.swizzle};
}

VkImageSubresourceRange Image::resolve(VkImageSubresourceRange range) const {
  if (range.levelCount == VK_REMAINING_MIP_LEVELS) range.levelCount = shape.levels - range.baseMipLevel;
  if (range.layerCount == VK_REMAINING_ARRAY_LAYERS) range.layerCount = layers - range.baseArrayLayer;
  return range;
}

namespace {

void getRequirements(VkDevice /*device*/, const Image& image, VkMemoryRequirements& requirements) {
  VkMemoryRequirements2 all{};
  describeRequirements(all, image.bytes(), target::kImageAlignment);
  requirements = all.memoryRequirements;
}

void getRequirements2(VkDevice /*device*/, const VkImageMemoryRequirementsInfo2& info,
                      VkMemoryRequirements2& requirements) {
  describeRequirements(requirements, Image::from(info.image)->bytes(), target::kImageAlignment);
}

void foreseeRequirements(Device& device, const VkDeviceImageMemoryRequirements& info,
                         VkMemoryRequirements2& requirements) {
  describeRequirements(requirements, Image(device.host, device, *info.pCreateInfo).bytes(), target::kImageAlignment);
}

template <typename Subject, typename Requirements>
void getSparseRequirements(VkDevice /*device*/, Subject /*subject*/, uint32_t& count, Requirements* /*requirements*/) {
  count = 0;
}

void bindMemory(VkDevice /*device*/, Image& image, const DeviceMemory& memory, VkDeviceSize offset) {
  image.bound = memory.allocation.slice(offset, image.bytes());
}

void bindMemory2(VkDevice device, uint32_t count, const VkBindImageMemoryInfo* infos) {
  for (const VkBindImageMemoryInfo& info : std::span(infos, count)) {
    Image& image = *Image::from(info.image);
    if (const auto* shared = findInChain<const VkBindImageMemorySwapchainInfoKHR>(
            info.pNext, VK_STRUCTURE_TYPE_BIND_IMAGE_MEMORY_SWAPCHAIN_INFO_KHR)) {
      image.bound = memoryOfSwapchain(shared->swapchain, shared->imageIndex);
    } else {
      bindMemory(device, image, *DeviceMemory::from(info.memory), info.memoryOffset);
    }
  }
}

void getLayout(VkDevice /*device*/, const Image& image, const VkImageSubresource& subresource,
               VkSubresourceLayout& layout) {
  const Plane plane = image.plane(subresource.aspectMask);
  const target::LevelLayout level = target::levelLayout(plane.shape, subresource.mipLevel);
  layout = {.offset = plane.offset + subresource.arrayLayer * plane.layerPitch + level.offset,
            .size = level.bytes(),
            .rowPitch = level.rowPitch,
            .arrayPitch = plane.layerPitch,
            .depthPitch = level.slicePitch};
}

constexpr const char* kRequirements2 = "VK_KHR_get_memory_requirements2";
constexpr const char* kMaintenance4 = "VK_KHR_maintenance4";

const EntryPoint kEntryPoints[] = {
    WAVECC_ENTRY(vkCreateImage, createObject<Image, VkImageCreateInfo>),
    WAVECC_ENTRY(vkDestroyImage, destroyObject<Image>),
    WAVECC_ENTRY(vkGetImageMemoryRequirements, getRequirements),
    WAVECC_ENTRY(vkGetImageMemoryRequirements2, getRequirements2).in(kRequirements2),
    WAVECC_ENTRY(vkGetDeviceImageMemoryRequirements, foreseeRequirements).in(kMaintenance4),
    WAVECC_ENTRY(vkGetImageSparseMemoryRequirements, getSparseRequirements<VkImage, VkSparseImageMemoryRequirements>),
    WAVECC_ENTRY(vkGetImageSparseMemoryRequirements2,
                 getSparseRequirements<const VkImageSparseMemoryRequirementsInfo2*, VkSparseImageMemoryRequirements2>)
        .in(kRequirements2),
    WAVECC_ENTRY(vkGetDeviceImageSparseMemoryRequirements,
                 getSparseRequirements<const VkDeviceImageMemoryRequirements*, VkSparseImageMemoryRequirements2>)
        .in(kMaintenance4),
    WAVECC_ENTRY(vkBindImageMemory, bindMemory),
    WAVECC_ENTRY(vkBindImageMemory2, bindMemory2).in("VK_KHR_bind_memory2"),
    WAVECC_ENTRY(vkGetImageSubresourceLayout, getLayout),
};

}  // namespace

EntryPoints imageEntryPoints() { return kEntryPoints; }

}  // namespace wavecc::vulkan
