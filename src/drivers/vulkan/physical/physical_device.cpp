// The commands that ask about the physical device.
#include "drivers/gpu.h"
#include "drivers/vulkan/api/structures.h"
#include "drivers/vulkan/api/tables.h"
#include "drivers/vulkan/device/instance.h"
#include "drivers/vulkan/physical/features.h"
#include "drivers/vulkan/physical/properties.h"

namespace wavecc::vulkan {
namespace {

constexpr const char* kProperties2 = "VK_KHR_get_physical_device_properties2";

constexpr VkQueueFamilyProperties kQueueFamily = {
    .queueFlags = VK_QUEUE_GRAPHICS_BIT | VK_QUEUE_COMPUTE_BIT | VK_QUEUE_TRANSFER_BIT,
    .queueCount = 1,
    .timestampValidBits = 64,
    .minImageTransferGranularity = {1, 1, 1}};

constexpr VkPhysicalDeviceMemoryProperties kMemory = {
    .memoryTypeCount = 1,
    .memoryTypes = {{VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT | VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT |
                         VK_MEMORY_PROPERTY_HOST_COHERENT_BIT | VK_MEMORY_PROPERTY_HOST_CACHED_BIT,
                     0}},
    .memoryHeapCount = 1,
    .memoryHeaps = {{Gpu::kHeapBytes, VK_MEMORY_HEAP_DEVICE_LOCAL_BIT}}};

void getFeatures2(const PhysicalDevice& device, VkPhysicalDeviceFeatures2& features) {
  describeFeatures(device.chip, features);
}

void getFeatures(const PhysicalDevice& device, VkPhysicalDeviceFeatures& features) {
  VkPhysicalDeviceFeatures2 all{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2};
  describeFeatures(device.chip, all);
  features = all.features;
}

void getProperties(const PhysicalDevice& device, VkPhysicalDeviceProperties& properties) {
  VkPhysicalDeviceProperties2 all{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PROPERTIES_2};
  describeProperties(device, all);
  properties = all.properties;
}

void getQueueFamilies(VkPhysicalDevice /*device*/, uint32_t& count, VkQueueFamilyProperties* families) {
  Enumeration(count, families).add(kQueueFamily);
}

void getQueueFamilies2(VkPhysicalDevice /*device*/, uint32_t& count, VkQueueFamilyProperties2* families) {
  if (VkQueueFamilyProperties2* family = Enumeration(count, families).next())
    family->queueFamilyProperties = kQueueFamily;
}

void getMemory(VkPhysicalDevice /*device*/, VkPhysicalDeviceMemoryProperties& memory) { memory = kMemory; }

void getMemory2(VkPhysicalDevice /*device*/, VkPhysicalDeviceMemoryProperties2& memory) {
  memory.memoryProperties = kMemory;
}

VkResult enumerateDeviceExtensions(const PhysicalDevice& device, const char* layer, uint32_t& count,
                                   VkExtensionProperties* properties) {
  return layer ? VK_ERROR_LAYER_NOT_PRESENT : enumerateExtensions(&device.chip, count, properties);
}

// Nothing can be shared with another process.
template <typename Info, typename Properties>
void getExternal(VkPhysicalDevice /*device*/, const Info& /*info*/, Properties& properties) {
  properties = {properties.sType, properties.pNext};
}

void getTools(VkPhysicalDevice /*device*/, uint32_t& count, VkPhysicalDeviceToolProperties* /*tools*/) { count = 0; }

const EntryPoint kEntryPoints[] = {
    WAVECC_ENTRY(vkGetPhysicalDeviceFeatures, getFeatures),
    WAVECC_ENTRY(vkGetPhysicalDeviceFeatures2, getFeatures2).in(kProperties2),
    WAVECC_ENTRY(vkGetPhysicalDeviceProperties, getProperties),
    WAVECC_ENTRY(vkGetPhysicalDeviceProperties2, describeProperties).in(kProperties2),
    WAVECC_ENTRY(vkGetPhysicalDeviceQueueFamilyProperties, getQueueFamilies),
    WAVECC_ENTRY(vkGetPhysicalDeviceQueueFamilyProperties2, getQueueFamilies2).in(kProperties2),
    WAVECC_ENTRY(vkGetPhysicalDeviceMemoryProperties, getMemory),
    WAVECC_ENTRY(vkGetPhysicalDeviceMemoryProperties2, getMemory2).in(kProperties2),
    WAVECC_ENTRY(vkEnumerateDeviceExtensionProperties, enumerateDeviceExtensions),
    WAVECC_ENTRY(vkGetPhysicalDeviceExternalBufferProperties,
                 getExternal<VkPhysicalDeviceExternalBufferInfo, VkExternalBufferProperties>),
    WAVECC_ENTRY(vkGetPhysicalDeviceExternalFenceProperties,
                 getExternal<VkPhysicalDeviceExternalFenceInfo, VkExternalFenceProperties>),
    WAVECC_ENTRY(vkGetPhysicalDeviceExternalSemaphoreProperties,
                 getExternal<VkPhysicalDeviceExternalSemaphoreInfo, VkExternalSemaphoreProperties>),
    WAVECC_ENTRY(vkGetPhysicalDeviceToolProperties, getTools),
};

}  // namespace

EntryPoints physicalDeviceEntryPoints() { return kEntryPoints; }

}  // namespace wavecc::vulkan
