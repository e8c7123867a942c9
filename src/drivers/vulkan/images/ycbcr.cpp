// A Y'CbCr conversion is only what the compiler must know of it. It gets there through an immutable sampler.
#include "drivers/vulkan/api/structures.h"
#include "drivers/vulkan/device/device.h"
#include "drivers/vulkan/images/hooks.h"

namespace wavecc::vulkan {
namespace {

uint32_t flagsOf(const VkSamplerYcbcrConversionCreateInfo& info) {
  uint32_t flags = 0;
  if (info.ycbcrRange == VK_SAMPLER_YCBCR_RANGE_ITU_NARROW) flags |= WAVECC_YCBCR_NARROW_RANGE;
  if (info.xChromaOffset == VK_CHROMA_LOCATION_COSITED_EVEN) flags |= WAVECC_YCBCR_COSITED_X;
  if (info.yChromaOffset == VK_CHROMA_LOCATION_COSITED_EVEN) flags |= WAVECC_YCBCR_COSITED_Y;
  return flags;
}

struct Conversion : Object<Conversion, VkSamplerYcbcrConversion> {
  Conversion(const HostMemory& memory, const Device& /*device*/, const VkSamplerYcbcrConversionCreateInfo& info)
      : Object(memory),
        facts{sizeof facts,
              flagsOf(info),
              uint32_t(info.format),
              uint32_t(info.ycbcrModel),
              {uint32_t(info.components.r), uint32_t(info.components.g), uint32_t(info.components.b),
               uint32_t(info.components.a)}} {}

  const wavecc_ycbcr_conversion facts;
};

constexpr const char* kExtension = "VK_KHR_sampler_ycbcr_conversion";

const EntryPoint kEntryPoints[] = {
    WAVECC_ENTRY(vkCreateSamplerYcbcrConversion, createObject<Conversion, VkSamplerYcbcrConversionCreateInfo>)
        .in(kExtension),
    WAVECC_ENTRY(vkDestroySamplerYcbcrConversion, destroyObject<Conversion>).in(kExtension),
};

}  // namespace

wavecc_ycbcr_conversion conversionOf(const VkSamplerCreateInfo& info) {
  const auto* link =
      findInChain<const VkSamplerYcbcrConversionInfo>(info.pNext, VK_STRUCTURE_TYPE_SAMPLER_YCBCR_CONVERSION_INFO);
  return link ? Conversion::from(link->conversion)->facts : wavecc_ycbcr_conversion{};
}

EntryPoints ycbcrEntryPoints() { return kEntryPoints; }

}  // namespace wavecc::vulkan
