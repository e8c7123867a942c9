#include "drivers/vulkan/device/instance.h"

#include "drivers/vulkan/api/structures.h"
#include "drivers/vulkan/api/tables.h"
#include "drivers/vulkan/physical/properties.h"

namespace wavecc::vulkan {
namespace {

void createInstance(const VkInstanceCreateInfo& info, const VkAllocationCallbacks* callbacks, VkInstance& instance) {
  instance =
      create<Instance>(HostMemory().child(callbacks, VK_SYSTEM_ALLOCATION_SCOPE_INSTANCE), info).release()->handle();
}

void destroyInstance(Instance* instance, const VkAllocationCallbacks* /*callbacks*/) { Destroy()(instance); }

void enumerateVersion(uint32_t& version) { version = kApiVersion; }

VkResult enumerateInstanceExtensions(const char* layer, uint32_t& count, VkExtensionProperties* properties) {
  return layer ? VK_ERROR_LAYER_NOT_PRESENT : enumerateExtensions(kInstanceLevel, count, properties);
}

VkResult enumerateDevices(Instance& instance, uint32_t& count, VkPhysicalDevice* devices) {
  Enumeration list(count, devices);
  list.add(instance.physicalDevice.handle());
  return list.result();
}

VkResult enumerateGroups(Instance& instance, uint32_t& count, VkPhysicalDeviceGroupProperties* groups) {
  Enumeration list(count, groups);
  if (VkPhysicalDeviceGroupProperties* group = list.next())
    *group = {group->sType, group->pNext, 1, {instance.physicalDevice.handle()}};
  return list.result();
}

const EntryPoint kEntryPoints[] = {
    WAVECC_ENTRY(vkCreateInstance, createInstance),
    WAVECC_ENTRY(vkDestroyInstance, destroyInstance),
    WAVECC_ENTRY(vkEnumerateInstanceVersion, enumerateVersion),
    WAVECC_ENTRY(vkEnumerateInstanceExtensionProperties, enumerateInstanceExtensions),
    WAVECC_ENTRY(vkEnumeratePhysicalDevices, enumerateDevices),
    WAVECC_ENTRY(vkEnumeratePhysicalDeviceGroups, enumerateGroups).in("VK_KHR_device_group_creation"),
};

}  // namespace

Instance::Instance(const HostMemory& memory, const VkInstanceCreateInfo& info)
    : Object(memory),
      settings(Settings::fromEnvironment()),
      extensions(kInstanceLevel, {info.ppEnabledExtensionNames, info.enabledExtensionCount}) {}

EntryPoints instanceEntryPoints() { return kEntryPoints; }

}  // namespace wavecc::vulkan
