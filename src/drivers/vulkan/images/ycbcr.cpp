// A Y'CbCr conversion is only what the compiler must know of it. It gets there through an immutable sampler.
#include "drivers/vulkan/api/structures.h"
#include "drivers/vulkan/api/tables.h"
#include "drivers/vulkan/device/device.h"
#include "drivers/vulkan/images/descriptors.h"
#include "runner/vulkan_state.h"

namespace wavecc::vulkan {
namespace {

struct Conversion : Object<Conversion, VkSamplerYcbcrConversion> {
  Conversion(const HostMemory& memory, const Device& /*device*/, const VkSamplerYcbcrConversionCreateInfo& info)
      : Object(memory),
        facts{sizeof facts,
              runner::conversionFlags(info.ycbcrRange, info.xChromaOffset, info.yChromaOffset),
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
