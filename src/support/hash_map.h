// A map from 64-bit keys, in an arena, with open addressing.
#pragma once

#include <cstdint>

#include "support/vector.h"

namespace wavecc {

// Spreads the bits of `value`. The upper half of the result is the better one.
constexpr uint64_t mixBits(uint64_t value) { return (value ^ (value >> 32)) * 0x9e3779b97f4a7c15; }

// UINT64_MAX cannot be a key.
template <typename T>
class HashMap {
 public:
  explicit HashMap(Arena& arena) : arena_(&arena), slots_(arena) {}

  const T* find(uint64_t key) const {
    if (slots_.empty()) return nullptr;
    const Slot& slot = slots_[indexOf(key)];
    return slot.key == key ? &slot.value : nullptr;
  }

  // Adds a default value if the key is new. The reference lasts until the next key is added.
  T& operator[](uint64_t key) {
    if (2 * count_ >= slots_.size()) grow();
    Slot& slot = slots_[indexOf(key)];
    if (slot.key != key) ++count_;
    slot.key = key;
    return slot.value;
  }

 private:
  static constexpr uint64_t kEmpty = UINT64_MAX;

  struct Slot {
    uint64_t key = kEmpty;
    T value{};
  };

  uint32_t indexOf(uint64_t key) const {
    const uint32_t mask = slots_.size() - 1;
    uint32_t index = uint32_t(mixBits(key) >> 32) & mask;
    while (slots_[index].key != key && slots_[index].key != kEmpty) index = (index + 1) & mask;
    return index;
  }

  void grow() {
    const Vector<Slot> old = slots_;
    slots_ = Vector<Slot>(*arena_, old.empty() ? 32 : 4 * old.size());
    for (const Slot& slot : old)
      if (slot.key != kEmpty) slots_[indexOf(slot.key)] = slot;
  }

  Arena* arena_;
  Vector<Slot> slots_;
  uint32_t count_ = 0;
};

}  // namespace wavecc
