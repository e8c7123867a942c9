// What each format can be used for. All images are linear, so the tiling makes no difference.
#include <bit>

#include "drivers/vulkan/api/structures.h"
#include "drivers/vulkan/device/instance.h"
#include "drivers/vulkan/device/limits.h"
#include "drivers/vulkan/images/formats.h"
#include "drivers/vulkan/images/hooks.h"
#include "drivers/vulkan/resources/memory.h"

namespace wavecc::vulkan {
namespace {

using target::NumericType;

constexpr VkFormatFeatureFlags2 kWithoutFormat =
    VK_FORMAT_FEATURE_2_STORAGE_READ_WITHOUT_FORMAT_BIT | VK_FORMAT_FEATURE_2_STORAGE_WRITE_WITHOUT_FORMAT_BIT;

// No feature stands for a use as an attachment, since there are no graphics.
constexpr struct {
  VkImageUsageFlags usage;
  VkFormatFeatureFlags2 feature;
} kUsages[] = {{VK_IMAGE_USAGE_TRANSFER_SRC_BIT, VK_FORMAT_FEATURE_2_TRANSFER_SRC_BIT},
               {VK_IMAGE_USAGE_TRANSFER_DST_BIT, VK_FORMAT_FEATURE_2_TRANSFER_DST_BIT},
               {VK_IMAGE_USAGE_SAMPLED_BIT, VK_FORMAT_FEATURE_2_SAMPLED_IMAGE_BIT},
               {VK_IMAGE_USAGE_STORAGE_BIT, VK_FORMAT_FEATURE_2_STORAGE_IMAGE_BIT}};

constexpr VkImageCreateFlags kCreateFlags = VK_IMAGE_CREATE_MUTABLE_FORMAT_BIT | VK_IMAGE_CREATE_CUBE_COMPATIBLE_BIT |
                                            VK_IMAGE_CREATE_2D_ARRAY_COMPATIBLE_BIT | VK_IMAGE_CREATE_ALIAS_BIT |
                                            VK_IMAGE_CREATE_EXTENDED_USAGE_BIT;

bool hasAtomics(uint32_t format) { return format == VK_FORMAT_R32_UINT || format == VK_FORMAT_R32_SINT; }

VkFormatFeatureFlags2 imageFeatures(const FormatMapping* format) {
  if (!format || !info(format->hardware).suitsImages()) return 0;
  const target::FormatInfo& texels = info(format->hardware);
  VkFormatFeatureFlags2 features = VK_FORMAT_FEATURE_2_SAMPLED_IMAGE_BIT | VK_FORMAT_FEATURE_2_TRANSFER_SRC_BIT |
                                   VK_FORMAT_FEATURE_2_TRANSFER_DST_BIT;
  if (!texels.isInteger())
    features |=
        VK_FORMAT_FEATURE_2_SAMPLED_IMAGE_FILTER_LINEAR_BIT | VK_FORMAT_FEATURE_2_SAMPLED_IMAGE_FILTER_MINMAX_BIT;
  if (format->aspects & VK_IMAGE_ASPECT_DEPTH_BIT) features |= VK_FORMAT_FEATURE_2_SAMPLED_IMAGE_DEPTH_COMPARISON_BIT;
  features |= VK_FORMAT_FEATURE_2_BLIT_SRC_BIT | VK_FORMAT_FEATURE_2_BLIT_DST_BIT;
  if (format->aspects == VK_IMAGE_ASPECT_COLOR_BIT && texels.type != NumericType::Srgb &&
      texels.type != NumericType::SharedExponent)
    features |= VK_FORMAT_FEATURE_2_STORAGE_IMAGE_BIT | kWithoutFormat;
  // Amber asks this of its default framebuffer's format even for a compute script, which never makes that framebuffer.
  if (format->number == VK_FORMAT_B8G8R8A8_UNORM) features |= VK_FORMAT_FEATURE_2_COLOR_ATTACHMENT_BIT;
  return hasAtomics(format->number) ? features | VK_FORMAT_FEATURE_2_STORAGE_IMAGE_ATOMIC_BIT : features;
}

VkFormatFeatureFlags2 bufferFeatures(const FormatMapping* format) {
  if (!format || format->aspects != VK_IMAGE_ASPECT_COLOR_BIT || !info(format->hardware).suitsBuffers()) return 0;
  return VK_FORMAT_FEATURE_2_UNIFORM_TEXEL_BUFFER_BIT | VK_FORMAT_FEATURE_2_STORAGE_TEXEL_BUFFER_BIT | kWithoutFormat |
         (hasAtomics(format->number) ? VK_FORMAT_FEATURE_2_STORAGE_TEXEL_BUFFER_ATOMIC_BIT : 0);
}

void getFormat(VkPhysicalDevice /*device*/, VkFormat format, VkFormatProperties& properties) {
  constexpr VkFormatFeatureFlags kOlderBits = 0x7fffffff;
  const auto image = VkFormatFeatureFlags(imageFeatures(findFormat(format)) & kOlderBits);
  properties = {image, image, VkFormatFeatureFlags(bufferFeatures(findFormat(format)) & kOlderBits)};
}

void getFormat2(VkPhysicalDevice device, VkFormat format, VkFormatProperties2& properties) {
  getFormat(device, format, properties.formatProperties);
  if (auto* wide = findInChain<VkFormatProperties3>(properties.pNext, VK_STRUCTURE_TYPE_FORMAT_PROPERTIES_3)) {
    wide->linearTilingFeatures = wide->optimalTilingFeatures = imageFeatures(findFormat(format));
    wide->bufferFeatures = bufferFeatures(findFormat(format));
  }
}

VkExtent3D largestExtent(const VkPhysicalDeviceLimits& limits, VkImageType type) {
  if (type == VK_IMAGE_TYPE_1D) return {limits.maxImageDimension1D, 1, 1};
  if (type == VK_IMAGE_TYPE_2D) return {limits.maxImageDimension2D, limits.maxImageDimension2D, 1};
  return {limits.maxImageDimension3D, limits.maxImageDimension3D, limits.maxImageDimension3D};
}

VkResult getImageFormat(const PhysicalDevice& device, VkFormat format, VkImageType type, VkImageTiling tiling,
                        VkImageUsageFlags usage, VkImageCreateFlags flags, VkImageFormatProperties& properties) {
  properties = {};
  const VkFormatFeatureFlags2 features = imageFeatures(findFormat(format));
  // With extended usage, a view of another format may have the feature.
  for (const auto& [each, feature] : kUsages)
    if ((features & feature) || (flags & VK_IMAGE_CREATE_EXTENDED_USAGE_BIT)) usage &= ~each;
  if (!features || usage || (flags & ~kCreateFlags)) return VK_ERROR_FORMAT_NOT_SUPPORTED;

  const VkPhysicalDeviceLimits limits = limitsOf(device.chip);
  const VkExtent3D extent = largestExtent(limits, type);
  const bool hasSamples =
      type == VK_IMAGE_TYPE_2D && tiling == VK_IMAGE_TILING_OPTIMAL && !(flags & VK_IMAGE_CREATE_CUBE_COMPATIBLE_BIT);
  properties = {
      .maxExtent = extent,
      .maxMipLevels = uint32_t(std::bit_width(extent.width)),
      .maxArrayLayers = type == VK_IMAGE_TYPE_3D ? 1 : limits.maxImageArrayLayers,
      .sampleCounts = hasSamples ? limits.sampledImageColorSampleCounts : VkSampleCountFlags{VK_SAMPLE_COUNT_1_BIT},
      .maxResourceSize = kLargestAllocation};
  return VK_SUCCESS;
}

VkResult getImageFormat2(const PhysicalDevice& device, const VkPhysicalDeviceImageFormatInfo2& info,
                         VkImageFormatProperties2& properties) {
  if (auto* gather = findInChain<VkTextureLODGatherFormatPropertiesAMD>(
          properties.pNext, VK_STRUCTURE_TYPE_TEXTURE_LOD_GATHER_FORMAT_PROPERTIES_AMD))
    gather->supportsTextureGatherLODBiasAMD = VK_TRUE;
  const auto* external = findInChain<const VkPhysicalDeviceExternalImageFormatInfo>(
      info.pNext, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_EXTERNAL_IMAGE_FORMAT_INFO);
  const auto* stencil =
      findInChain<const VkImageStencilUsageCreateInfo>(info.pNext, VK_STRUCTURE_TYPE_IMAGE_STENCIL_USAGE_CREATE_INFO);
  return getImageFormat(device, external && uint32_t(external->handleType) != 0 ? VK_FORMAT_UNDEFINED : info.format,
                        info.type, info.tiling, info.usage | (stencil ? stencil->stencilUsage : 0), info.flags,
                        properties.imageFormatProperties);
}

void getSparseFormat(VkPhysicalDevice /*device*/, VkFormat /*format*/, VkImageType /*type*/,
                     VkSampleCountFlagBits /*samples*/, VkImageUsageFlags /*usage*/, VkImageTiling /*tiling*/,
                     uint32_t& count, VkSparseImageFormatProperties* /*properties*/) {
  count = 0;
}

void getSparseFormat2(VkPhysicalDevice /*device*/, const VkPhysicalDeviceSparseImageFormatInfo2& /*info*/,
                      uint32_t& count, VkSparseImageFormatProperties2* /*properties*/) {
  count = 0;
}

constexpr const char* kProperties2 = "VK_KHR_get_physical_device_properties2";

const EntryPoint kEntryPoints[] = {
    WAVECC_ENTRY(vkGetPhysicalDeviceFormatProperties, getFormat),
    WAVECC_ENTRY(vkGetPhysicalDeviceFormatProperties2, getFormat2).in(kProperties2),
    WAVECC_ENTRY(vkGetPhysicalDeviceImageFormatProperties, getImageFormat),
    WAVECC_ENTRY(vkGetPhysicalDeviceImageFormatProperties2, getImageFormat2).in(kProperties2),
    WAVECC_ENTRY(vkGetPhysicalDeviceSparseImageFormatProperties, getSparseFormat),
    WAVECC_ENTRY(vkGetPhysicalDeviceSparseImageFormatProperties2, getSparseFormat2).in(kProperties2),
};

}  // namespace

EntryPoints formatEntryPoints() { return kEntryPoints; }

}  // namespace wavecc::vulkan
