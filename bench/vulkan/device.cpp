#include "device.h"

#include <fmt/core.h>

#include <stdexcept>

namespace wavecc::bench {
namespace {

VkPhysicalDevice firstGpu() {
  const VkApplicationInfo application{.sType = VK_STRUCTURE_TYPE_APPLICATION_INFO, .apiVersion = VK_API_VERSION_1_3};
  const VkInstanceCreateInfo info{.sType = VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO, .pApplicationInfo = &application};
  VkInstance instance = nullptr;
  require(vkCreateInstance(&info, nullptr, &instance), "creating an instance");
  uint32_t count = 1;
  VkPhysicalDevice gpu = nullptr;
  require(vkEnumeratePhysicalDevices(instance, &count, &gpu), "listing devices");
  if (count == 0) throw std::runtime_error("there is no Vulkan device");
  return gpu;
}

std::string describe(VkPhysicalDevice gpu) {
  VkPhysicalDeviceDriverProperties driver{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_DRIVER_PROPERTIES, nullptr,
                                          VK_DRIVER_ID_MAX_ENUM};
  VkPhysicalDeviceProperties2 properties{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PROPERTIES_2, &driver};
  vkGetPhysicalDeviceProperties2(gpu, &properties);
  return fmt::format("{}, {}", properties.properties.deviceName, driver.driverInfo);
}

}  // namespace

void require(VkResult result, const char* action) {
  if (result < 0) throw std::runtime_error(fmt::format("{} gave VkResult {}", action, int(result)));
}

Device Device::open(bool withPipelineStatistics) {
  VkPhysicalDevice gpu = firstGpu();
  VkPhysicalDevicePipelineExecutablePropertiesFeaturesKHR executables{
      VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PIPELINE_EXECUTABLE_PROPERTIES_FEATURES_KHR};
  VkPhysicalDeviceVulkan13Features core13{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_3_FEATURES,
                                          withPipelineStatistics ? &executables : nullptr};
  VkPhysicalDeviceVulkan12Features core12{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_2_FEATURES, &core13};
  VkPhysicalDeviceVulkan11Features core11{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_1_FEATURES, &core12};
  VkPhysicalDeviceFeatures2 features{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2, &core11};
  vkGetPhysicalDeviceFeatures2(gpu, &features);
  features.features.robustBufferAccess = VK_FALSE;
  core13.robustImageAccess = VK_FALSE;

  const float priority = 1;
  const VkDeviceQueueCreateInfo queue{
      .sType = VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO, .queueCount = 1, .pQueuePriorities = &priority};
  const char* extension = VK_KHR_PIPELINE_EXECUTABLE_PROPERTIES_EXTENSION_NAME;
  const VkDeviceCreateInfo info{.sType = VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO,
                                .pNext = &features,
                                .queueCreateInfoCount = 1,
                                .pQueueCreateInfos = &queue,
                                .enabledExtensionCount = withPipelineStatistics,
                                .ppEnabledExtensionNames = &extension};
  VkDevice handle = nullptr;
  require(vkCreateDevice(gpu, &info, nullptr, &handle), "creating a device");
  return {gpu, handle, describe(gpu)};
}

}  // namespace wavecc::bench
