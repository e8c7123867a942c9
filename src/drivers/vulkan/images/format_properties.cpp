// What each format can be used for. All images are linear, so the tiling makes almost no difference.
#include <bit>

#include "drivers/vulkan/api/structures.h"
#include "drivers/vulkan/api/tables.h"
#include "drivers/vulkan/device/instance.h"
#include "drivers/vulkan/images/formats.h"
#include "drivers/vulkan/physical/limits.h"
#include "drivers/vulkan/resources/memory.h"

namespace wavecc::vulkan {
namespace {

using target::NumericType;

constexpr VkFormatFeatureFlags2 kWithoutFormat =
    VK_FORMAT_FEATURE_2_STORAGE_READ_WITHOUT_FORMAT_BIT | VK_FORMAT_FEATURE_2_STORAGE_WRITE_WITHOUT_FORMAT_BIT;

constexpr VkFormatFeatureFlags2 kAttachment =
    VK_FORMAT_FEATURE_2_COLOR_ATTACHMENT_BIT | VK_FORMAT_FEATURE_2_DEPTH_STENCIL_ATTACHMENT_BIT;

constexpr struct {
  VkImageUsageFlags usage;
  VkFormatFeatureFlags2 feature;
} kUsages[] = {{VK_IMAGE_USAGE_TRANSFER_SRC_BIT, VK_FORMAT_FEATURE_2_TRANSFER_SRC_BIT},
               {VK_IMAGE_USAGE_TRANSFER_DST_BIT, VK_FORMAT_FEATURE_2_TRANSFER_DST_BIT},
               {VK_IMAGE_USAGE_SAMPLED_BIT, VK_FORMAT_FEATURE_2_SAMPLED_IMAGE_BIT},
               {VK_IMAGE_USAGE_STORAGE_BIT, VK_FORMAT_FEATURE_2_STORAGE_IMAGE_BIT},
               {VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT, VK_FORMAT_FEATURE_2_COLOR_ATTACHMENT_BIT},
               {VK_IMAGE_USAGE_DEPTH_STENCIL_ATTACHMENT_BIT, VK_FORMAT_FEATURE_2_DEPTH_STENCIL_ATTACHMENT_BIT},
               {VK_IMAGE_USAGE_INPUT_ATTACHMENT_BIT | VK_IMAGE_USAGE_TRANSIENT_ATTACHMENT_BIT, kAttachment}};

constexpr VkImageCreateFlags kCreateFlags = VK_IMAGE_CREATE_MUTABLE_FORMAT_BIT | VK_IMAGE_CREATE_CUBE_COMPATIBLE_BIT |
                                            VK_IMAGE_CREATE_2D_ARRAY_COMPATIBLE_BIT | VK_IMAGE_CREATE_ALIAS_BIT |
                                            VK_IMAGE_CREATE_EXTENDED_USAGE_BIT;

constexpr VkFormatFeatureFlags2 kPlanarFeatures =
    VK_FORMAT_FEATURE_2_SAMPLED_IMAGE_BIT | VK_FORMAT_FEATURE_2_SAMPLED_IMAGE_FILTER_LINEAR_BIT |
    VK_FORMAT_FEATURE_2_TRANSFER_SRC_BIT | VK_FORMAT_FEATURE_2_TRANSFER_DST_BIT |
    VK_FORMAT_FEATURE_2_MIDPOINT_CHROMA_SAMPLES_BIT | VK_FORMAT_FEATURE_2_COSITED_CHROMA_SAMPLES_BIT |
    VK_FORMAT_FEATURE_2_SAMPLED_IMAGE_YCBCR_CONVERSION_LINEAR_FILTER_BIT;

bool hasAtomics(uint32_t format) { return format == VK_FORMAT_R32_UINT || format == VK_FORMAT_R32_SINT; }

VkFormatFeatureFlags2 attachmentFeatures(const FormatMapping& format) {
  if (format.aspects != VK_IMAGE_ASPECT_COLOR_BIT) return VK_FORMAT_FEATURE_2_DEPTH_STENCIL_ATTACHMENT_BIT;
  if (format.hardware == target::Format::Rg4Unorm || format.hardware == target::Format::Rgb9E5Float) return 0;
  return VK_FORMAT_FEATURE_2_COLOR_ATTACHMENT_BIT |
         (info(format.hardware).isInteger() ? 0 : VK_FORMAT_FEATURE_2_COLOR_ATTACHMENT_BLEND_BIT);
}

VkFormatFeatureFlags2 imageFeatures(VkFormat number, VkImageTiling tiling) {
  if (target::findPlanarFormat(number)) return kPlanarFeatures;
  const FormatMapping* format = findFormat(number);
  if (!format || !info(format->hardware).suitsImages()) return 0;
  if (tiling == VK_IMAGE_TILING_LINEAR && normalisedDepthBits(*format) == 24) return 0;  // The host would see floats.
  const target::FormatInfo& texels = info(format->hardware);
  VkFormatFeatureFlags2 features = VK_FORMAT_FEATURE_2_SAMPLED_IMAGE_BIT | VK_FORMAT_FEATURE_2_TRANSFER_SRC_BIT |
                                   VK_FORMAT_FEATURE_2_TRANSFER_DST_BIT;
  if (!texels.isInteger())
    features |=
        VK_FORMAT_FEATURE_2_SAMPLED_IMAGE_FILTER_LINEAR_BIT | VK_FORMAT_FEATURE_2_SAMPLED_IMAGE_FILTER_MINMAX_BIT;
  if (format->aspects & VK_IMAGE_ASPECT_DEPTH_BIT) features |= VK_FORMAT_FEATURE_2_SAMPLED_IMAGE_DEPTH_COMPARISON_BIT;
  features |= VK_FORMAT_FEATURE_2_BLIT_SRC_BIT | VK_FORMAT_FEATURE_2_BLIT_DST_BIT | attachmentFeatures(*format);
  if (format->aspects == VK_IMAGE_ASPECT_COLOR_BIT && texels.type != NumericType::Srgb &&
      texels.type != NumericType::SharedExponent)
    features |= VK_FORMAT_FEATURE_2_STORAGE_IMAGE_BIT | kWithoutFormat;
  return hasAtomics(format->number) ? features | VK_FORMAT_FEATURE_2_STORAGE_IMAGE_ATOMIC_BIT : features;
}

VkFormatFeatureFlags2 bufferFeatures(VkFormat number) {
  const FormatMapping* format = target::findApiFormat(number);
  if (format && format->type() == NumericType::Srgb && format->suitsTexels())
    return VK_FORMAT_FEATURE_2_UNIFORM_TEXEL_BUFFER_BIT;
  if (!format || !format->suitsVertices()) return 0;
  if (!format->suitsTexels()) return VK_FORMAT_FEATURE_2_VERTEX_BUFFER_BIT;
  return VK_FORMAT_FEATURE_2_VERTEX_BUFFER_BIT | VK_FORMAT_FEATURE_2_UNIFORM_TEXEL_BUFFER_BIT |
         VK_FORMAT_FEATURE_2_STORAGE_TEXEL_BUFFER_BIT | kWithoutFormat |
         (hasAtomics(format->number) ? VK_FORMAT_FEATURE_2_STORAGE_TEXEL_BUFFER_ATOMIC_BIT : 0);
}

void getFormat(VkPhysicalDevice /*device*/, VkFormat format, VkFormatProperties& properties) {
  const auto older = [](VkFormatFeatureFlags2 features) { return VkFormatFeatureFlags(features & 0x7fffffff); };
  properties = {older(imageFeatures(format, VK_IMAGE_TILING_LINEAR)),
                older(imageFeatures(format, VK_IMAGE_TILING_OPTIMAL)), older(bufferFeatures(format))};
}

void getFormat2(VkPhysicalDevice device, VkFormat format, VkFormatProperties2& properties) {
  getFormat(device, format, properties.formatProperties);
  if (auto* wide = findInChain<VkFormatProperties3>(properties.pNext, VK_STRUCTURE_TYPE_FORMAT_PROPERTIES_3))
    *wide = {wide->sType, wide->pNext, imageFeatures(format, VK_IMAGE_TILING_LINEAR),
             imageFeatures(format, VK_IMAGE_TILING_OPTIMAL), bufferFeatures(format)};
}

VkExtent3D largestExtent(const VkPhysicalDeviceLimits& limits, VkImageType type) {
  if (type == VK_IMAGE_TYPE_1D) return {limits.maxImageDimension1D, 1, 1};
  if (type == VK_IMAGE_TYPE_2D) return {limits.maxImageDimension2D, limits.maxImageDimension2D, 1};
  return {limits.maxImageDimension3D, limits.maxImageDimension3D, limits.maxImageDimension3D};
}

VkResult getImageFormat(const PhysicalDevice& device, VkFormat format, VkImageType type, VkImageTiling tiling,
                        VkImageUsageFlags usage, VkImageCreateFlags flags, VkImageFormatProperties& properties) {
  properties = {};
  const VkFormatFeatureFlags2 features = imageFeatures(format, tiling);
  // The depth unit knows layers, and no slices.
  if (type == VK_IMAGE_TYPE_3D && (usage & VK_IMAGE_USAGE_DEPTH_STENCIL_ATTACHMENT_BIT))
    return VK_ERROR_FORMAT_NOT_SUPPORTED;
  // With extended usage, a view of another format may have the feature.
  for (const auto& [each, feature] : kUsages)
    if ((features & feature) || (flags & VK_IMAGE_CREATE_EXTENDED_USAGE_BIT)) usage &= ~each;
  if (!features || usage || (flags & ~kCreateFlags)) return VK_ERROR_FORMAT_NOT_SUPPORTED;

  const VkPhysicalDeviceLimits limits = limitsOf(device.chip);
  const VkExtent3D extent = largestExtent(limits, type);
  const bool hasSamples = (features & kAttachment) && type == VK_IMAGE_TYPE_2D && tiling == VK_IMAGE_TILING_OPTIMAL &&
                          !(flags & VK_IMAGE_CREATE_CUBE_COMPATIBLE_BIT);
  properties = {
      .maxExtent = extent,
      .maxMipLevels = uint32_t(std::bit_width(extent.width)),
      .maxArrayLayers = type == VK_IMAGE_TYPE_3D ? 1 : limits.maxImageArrayLayers,
      .sampleCounts = hasSamples ? limits.sampledImageColorSampleCounts : VkSampleCountFlags{VK_SAMPLE_COUNT_1_BIT},
      .maxResourceSize = kLargestAllocation};
  if (!target::findPlanarFormat(format)) return VK_SUCCESS;
  properties = {extent, 1, 1, VK_SAMPLE_COUNT_1_BIT, kLargestAllocation};
  return type == VK_IMAGE_TYPE_2D ? VK_SUCCESS : VK_ERROR_FORMAT_NOT_SUPPORTED;
}

bool gathersAtLevels(const target::Chip& chip, VkFormat format) {
  const target::ApiFormat* row = target::findApiFormat(format);
  const bool hasIntegers = row && ((row->aspects & VK_IMAGE_ASPECT_STENCIL_BIT) || row->type() == NumericType::Uint ||
                                   row->type() == NumericType::Sint);
  return chip.has(target::Feature::GatherOffsetsAtLevels) && !(hasIntegers && chip.has(target::Erratum::IntegerGather));
}

VkResult getImageFormat2(const PhysicalDevice& device, const VkPhysicalDeviceImageFormatInfo2& info,
                         VkImageFormatProperties2& properties) {
  if (auto* gather = findInChain<VkTextureLODGatherFormatPropertiesAMD>(
          properties.pNext, VK_STRUCTURE_TYPE_TEXTURE_LOD_GATHER_FORMAT_PROPERTIES_AMD))
    gather->supportsTextureGatherLODBiasAMD = gathersAtLevels(device.chip, info.format);
  if (auto* conversion = findInChain<VkSamplerYcbcrConversionImageFormatProperties>(
          properties.pNext, VK_STRUCTURE_TYPE_SAMPLER_YCBCR_CONVERSION_IMAGE_FORMAT_PROPERTIES))
    conversion->combinedImageSamplerDescriptorCount = target::findPlanarFormat(info.format) ? 3 : 1;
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
