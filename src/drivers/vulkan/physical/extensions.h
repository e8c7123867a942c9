// The extensions that the driver offers.
#pragma once

#include <vulkan/vulkan_core.h>

#include <bitset>
#include <cstdint>
#include <span>
#include <string_view>

#include "target/chip.h"

namespace wavecc::vulkan {

// The chip of a device, or kInstanceLevel.
using ExtensionLevel = const target::Chip*;
constexpr const target::Chip* kInstanceLevel = nullptr;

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
