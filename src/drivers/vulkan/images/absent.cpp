// A device with no formats. No image or buffer view can then be made.
#include "drivers/vulkan/api/tables.h"
#include "drivers/vulkan/images/hooks.h"

namespace wavecc::vulkan {
namespace {

template <typename Command>
struct Refused;

template <typename Result, typename... Parameters>
struct Refused<Result (*)(Parameters...)> {
  static void call(Parameters... /*unused*/) { throw Failure{VK_ERROR_FORMAT_NOT_SUPPORTED}; }
};

void getFormat(VkPhysicalDevice /*device*/, VkFormat /*format*/, VkFormatProperties& properties) { properties = {}; }
void getFormat2(VkPhysicalDevice /*device*/, VkFormat /*format*/, VkFormatProperties2& properties) {
  properties.formatProperties = {};
}

#define REFUSED(command) WAVECC_ENTRY(command, Refused<PFN_##command>::call)
const EntryPoint kEntryPoints[] = {
    WAVECC_ENTRY(vkGetPhysicalDeviceFormatProperties, getFormat),
    WAVECC_ENTRY(vkGetPhysicalDeviceFormatProperties2, getFormat2),
    REFUSED(vkGetPhysicalDeviceImageFormatProperties),
    REFUSED(vkGetPhysicalDeviceImageFormatProperties2),
    REFUSED(vkGetPhysicalDeviceSparseImageFormatProperties),
    REFUSED(vkCreateImage),
    REFUSED(vkCreateImageView),
    REFUSED(vkCreateSampler),
    REFUSED(vkCreateBufferView),
    REFUSED(vkBindImageMemory),
    REFUSED(vkGetImageMemoryRequirements),
    REFUSED(vkCmdCopyBufferToImage),
    REFUSED(vkCmdCopyImageToBuffer),
    WAVECC_NOTHING_TO_DO(vkDestroyImage),
    WAVECC_NOTHING_TO_DO(vkDestroyImageView),
    WAVECC_NOTHING_TO_DO(vkDestroySampler),
    WAVECC_NOTHING_TO_DO(vkDestroyBufferView),
};

}  // namespace

std::array<uint32_t, 8> descriptorOf(VkImageView /*view*/, VkDescriptorType /*type*/) { return {}; }
std::array<uint32_t, 4> descriptorOf(VkSampler /*sampler*/) { return {}; }
std::array<uint32_t, 4> descriptorOf(VkBufferView /*view*/) { return {}; }
EntryPoints imageEntryPoints() { return {}; }
EntryPoints imageCommandEntryPoints() { return {}; }
EntryPoints formatEntryPoints() { return kEntryPoints; }

}  // namespace wavecc::vulkan
