// Reads and writes the bytes of a place. Workgroups on other threads may race for them, as a program is free to, so
// each access is one of the host's relaxed atomics.
#pragma once

#include <atomic>

#include "emulator/access/places.h"

namespace wavecc::emulator {

// Null unless all of the value is in range, in one piece, and aligned.
template <typename T>
T* wholeValueAt(const Place& place, uint32_t first) {
  if (place.skew != 0 || first + sizeof(T) > place.bytesInRange) return nullptr;
  std::byte* start = place.dword + first / 4 * place.stride;
  return reinterpret_cast<uintptr_t>(start) % sizeof(T) == 0 ? reinterpret_cast<T*>(start) : nullptr;
}

// Up to a dword, from byte `first` of the data, which is a multiple of four.
template <typename T>
uint32_t loadFrom(const Place& place, uint32_t first) {
  if (T* whole = wholeValueAt<T>(place, first)) [[likely]]
    return std::atomic_ref(*whole).load(std::memory_order_relaxed);
  uint32_t value = 0;
  for (uint32_t i = 0; i < sizeof(T) && first + i < place.bytesInRange; ++i)
    value |= uint32_t(std::atomic_ref(*place.at(first + i)).load(std::memory_order_relaxed)) << 8 * i;
  return value;
}

template <typename T>
void storeTo(const Place& place, uint32_t first, T value) {
  if (T* whole = wholeValueAt<T>(place, first)) [[likely]]
    return std::atomic_ref(*whole).store(value, std::memory_order_relaxed);
  for (uint32_t i = 0; i < sizeof(T) && first + i < place.bytesInRange; ++i)
    std::atomic_ref(*place.at(first + i)).store(std::byte(value >> 8 * i), std::memory_order_relaxed);
}

}  // namespace wavecc::emulator
