// The extensions that the driver offers.
#pragma once

#include <vulkan/vulkan_core.h>

#include <bitset>
#include <cstdint>
#include <span>
#include <string_view>

namespace wavecc::vulkan {

enum class ExtensionLevel : uint8_t { Instance, Device };

class ExtensionSet {
 public:
  static constexpr size_t kMost = 128;

  // Throws Failure for a name that is not offered.
  ExtensionSet(ExtensionLevel level, std::span<const char* const> names);

  bool has(std::string_view name) const;

 private:
  ExtensionLevel level_;
  std::bitset<kMost> rows_;
};

VkResult enumerateExtensions(ExtensionLevel level, uint32_t& count, VkExtensionProperties* properties);

}  // namespace wavecc::vulkan
