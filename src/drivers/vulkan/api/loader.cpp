// What the Vulkan loader sees: it finds every command by name, through the three exported functions.
#include <algorithm>
#include <string_view>

#include "drivers/vulkan/api/tables.h"
#include "drivers/vulkan/device/device.h"

namespace wavecc::vulkan {
namespace {

constexpr uint32_t kOldestLoaderInterface = 2;
constexpr uint32_t kNewestLoaderInterface = 5;

EntryPoints loaderEntryPoints();

constexpr EntryPoints (*kTables[])() = {
    absentEntryPoints,
    bindingEntryPoints,
    bufferEntryPoints,
    commandPoolEntryPoints,
    computeEntryPoints,
    descriptorPoolEntryPoints,
    descriptorUpdateEntryPoints,
    deviceEntryPoints,
    drawEntryPoints,
    dynamicStateEntryPoints,
    eventEntryPoints,
    formatEntryPoints,
    imageEntryPoints,
    imageCommandEntryPoints,
    instanceEntryPoints,
    layoutEntryPoints,
    loaderEntryPoints,
    matrixEntryPoints,
    memoryEntryPoints,
    messageEntryPoints,
    physicalDeviceEntryPoints,
    pipelineEntryPoints,
    pipelineCacheEntryPoints,
    privateDataEntryPoints,
    queryEntryPoints,
    renderPassEntryPoints,
    renderingEntryPoints,
    shaderInfoEntryPoints,
    signalEntryPoints,
    submitEntryPoints,
    surfaceEntryPoints,
    swapchainEntryPoints,
    transferEntryPoints,
    viewEntryPoints,
    ycbcrEntryPoints,
};

// The "KHR" of "VK_KHR_maintenance1".
std::string_view vendorOf(std::string_view extension) { return extension.substr(3, extension.find('_', 3) - 3); }

const EntryPoint* find(std::string_view name) {
  for (const auto table : kTables)
    for (const EntryPoint& entry : table()) {
      const std::string_view own = entry.name;
      if (!name.starts_with(own)) continue;
      if (name == own || (entry.extension && name.substr(own.size()) == vendorOf(entry.extension))) return &entry;
    }
  return nullptr;
}

PFN_vkVoidFunction getDeviceProcAddr(const Device& device, const char* name) {
  const EntryPoint* entry = find(name);
  if (!entry || !entry->onDevice) return nullptr;
  const char* extension = entry->extension;
  const bool core = !extension || !std::string_view(name).ends_with(vendorOf(extension));
  return core || device.extensions.has(extension) || device.physical.instance.extensions.has(extension)
             ? entry->function
             : nullptr;
}

PFN_vkVoidFunction getInstanceProcAddr(VkInstance /*instance*/, const char* name) {
  const EntryPoint* entry = find(name);
  return entry ? entry->function : nullptr;
}

const EntryPoint kEntryPoints[] = {
    WAVECC_ENTRY(vkGetInstanceProcAddr, getInstanceProcAddr),
    WAVECC_ENTRY(vkGetDeviceProcAddr, getDeviceProcAddr),
};

EntryPoints loaderEntryPoints() { return kEntryPoints; }

}  // namespace

// NOLINTBEGIN(readability-identifier-naming): the loader chooses these names.
#pragma GCC visibility push(default)
extern "C" {

VkResult vk_icdNegotiateLoaderICDInterfaceVersion(uint32_t* version) {
  if (*version < kOldestLoaderInterface) return VK_ERROR_INCOMPATIBLE_DRIVER;
  *version = std::min(*version, kNewestLoaderInterface);
  return VK_SUCCESS;
}

PFN_vkVoidFunction vk_icdGetInstanceProcAddr(VkInstance instance, const char* name) {
  return getInstanceProcAddr(instance, name);
}

PFN_vkVoidFunction vk_icdGetPhysicalDeviceProcAddr(VkInstance instance, const char* name) {
  return std::string_view(name).starts_with("vkGetPhysicalDevice") ? getInstanceProcAddr(instance, name) : nullptr;
}

}  // extern "C"
#pragma GCC visibility pop
// NOLINTEND(readability-identifier-naming)

}  // namespace wavecc::vulkan
