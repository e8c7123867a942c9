// An array in an arena whose pages are made on first write, so that it costs what is used of it and not its size.
#pragma once

#include <algorithm>

#include "support/vector.h"

namespace wavecc {

// Elements never move.
template <typename T>
class SparseVector {
 public:
  SparseVector(Arena& arena, uint32_t count)
      : arena_(&arena), pages_(arena, (count + kPageSize - 1) / kPageSize, nullptr) {}

  // Null for an index whose page has not been written, or that is out of range.
  const T* find(uint32_t index) const {
    const T* page = index / kPageSize < pages_.size() ? pages_[index / kPageSize] : nullptr;
    return page ? page + index % kPageSize : nullptr;
  }

  T& operator[](uint32_t index) {
    T*& page = pages_[index / kPageSize];
    if (!page) [[unlikely]]
      std::fill_n(page = arena_->allocate<T>(kPageSize), kPageSize, T());
    return page[index % kPageSize];
  }

 private:
  static constexpr uint32_t kPageSize = 64;

  Arena* arena_;
  Vector<T*> pages_;
};

}  // namespace wavecc
