// Most of Vulkan's structures of features and properties repeat a run of fields from the structure of a whole version.
// So the driver states each value once, in one large record, and a table says which bytes of it each structure holds.
#pragma once

#include <vulkan/vulkan_core.h>

#include <cstddef>
#include <cstring>
#include <span>

namespace wavecc::vulkan {

struct Excerpt {
  VkStructureType type;
  size_t begin;
  size_t end;
};

// NOLINTBEGIN(bugprone-macro-parentheses): a member's name cannot have them.
#define WAVECC_EXCERPT(Record, type, first, last)                     \
  {VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_##type, offsetof(Record, first), \
   offsetof(Record, last) + sizeof(static_cast<Record*>(nullptr)->last)}
// NOLINTEND(bugprone-macro-parentheses)

// Empty for a structure that the table lacks.
inline std::span<const std::byte> excerptOf(const void* record, std::span<const Excerpt> table, VkStructureType type) {
  for (const Excerpt& row : table)
    if (row.type == type) return {static_cast<const std::byte*>(record) + row.begin, row.end - row.begin};
  return {};
}

inline void fillChain(void* chain, const void* record, std::span<const Excerpt> table) {
  for (auto* link = static_cast<VkBaseOutStructure*>(chain); link; link = link->pNext)
    if (const std::span<const std::byte> bytes = excerptOf(record, table, link->sType); !bytes.empty())
      std::memcpy(link + 1, bytes.data(), bytes.size());
}

}  // namespace wavecc::vulkan
