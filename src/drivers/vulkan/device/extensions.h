// The extensions that the driver offers.
#pragma once

#include <vulkan/vulkan_core.h>

#include <cstdint>
#include <span>
#include <string_view>

namespace wavecc::vulkan {

enum class ExtensionLevel : uint8_t { Instance, Device };

class ExtensionSet {
 public:
  // Throws Failure for a name that is not offered.
  ExtensionSet(ExtensionLevel level, std::span<const char* const> names);

  bool has(std::string_view name) const;

 private:
  ExtensionLevel level_;
  uint64_t rows_ = 0;
};

VkResult enumerateExtensions(ExtensionLevel level, uint32_t& count, VkExtensionProperties* properties);

}  // namespace wavecc::vulkan
