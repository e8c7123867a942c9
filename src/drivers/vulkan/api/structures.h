// Vulkan's conventions for passing data: chains of structures, and arrays that are asked for twice.
#pragma once

#include <vulkan/vulkan_core.h>

#include <cstddef>
#include <cstdint>
#include <cstring>

namespace wavecc::vulkan {

constexpr uint32_t flagIf(bool condition, uint32_t flag) { return condition ? flag : 0; }

// The structure of that type in a pNext chain, or null. T is const for a chain of inputs.
template <typename T>
T* findInChain(const void* chain, VkStructureType type) {
  auto* link = static_cast<VkBaseOutStructure*>(const_cast<void*>(chain));
  while (link && link->sType != type) link = link->pNext;
  return reinterpret_cast<T*>(link);
}

// From bytes that need not be aligned.
template <typename T>
T readAt(const std::byte* from) {
  T value;
  std::memcpy(static_cast<void*>(&value), from,
              sizeof(T));  // NOLINT(bugprone-sizeof-expression): handles are pointers.
  return value;
}

// Fills an array of the application's, or only counts if that is null.
template <typename T>
class Enumeration {
 public:
  Enumeration(uint32_t& count, T* items) : count_(count), items_(items), room_(items ? count : 0) { count = 0; }

  // The place of one more item, or null if there is none to fill.
  T* next() {
    if (items_ && count_ == room_) {
      result_ = VK_INCOMPLETE;
      return nullptr;
    }
    ++count_;
    return items_ ? &items_[count_ - 1] : nullptr;
  }

  void add(const T& value) {
    if (T* item = next()) *item = value;
  }

  VkResult result() const { return result_; }

 private:
  uint32_t& count_;
  T* items_;
  uint32_t room_;
  VkResult result_ = VK_SUCCESS;
};

// Fills one of Vulkan's fixed arrays of characters.
template <size_t kSize>
void copyText(char (&to)[kSize], const char* from) {
  size_t length = 0;
  for (; length + 1 < kSize && from[length]; ++length) to[length] = from[length];
  to[length] = 0;
}

}  // namespace wavecc::vulkan
