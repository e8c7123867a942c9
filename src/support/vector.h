// Growable arrays in an arena.
#pragma once

#include <cassert>
#include <cstdint>
#include <cstring>
#include <span>
#include <type_traits>

#include "support/arena.h"
#include "support/id.h"

namespace wavecc {

// Elements are moved as bytes and never destroyed. Copying a Vector copies the handle, not the elements.
// Growth leaves the old storage in place, so a span or reference taken earlier stays readable, though stale.
template <typename T>
class Vector {
  static_assert(std::is_trivially_copyable_v<T>);

 public:
  explicit Vector(Arena& arena) : arena_(&arena) {}
  Vector(Arena& arena, uint32_t count, const T& value = T()) : arena_(&arena) { resize(count, value); }

  uint32_t size() const { return size_; }
  bool empty() const { return size_ == 0; }
  T* data() { return data_; }
  const T* data() const { return data_; }
  T* begin() { return data_; }
  T* end() { return data_ + size_; }
  const T* begin() const { return data_; }
  const T* end() const { return data_ + size_; }
  T& back() { return (*this)[size_ - 1]; }
  const T& back() const { return (*this)[size_ - 1]; }

  T& operator[](uint32_t index) {
    assert(index < size_);
    return data_[index];
  }
  const T& operator[](uint32_t index) const {
    assert(index < size_);
    return data_[index];
  }

  std::span<T> slice(uint32_t first, uint32_t count) { return {data_ + first, count}; }
  std::span<const T> slice(uint32_t first, uint32_t count) const { return {data_ + first, count}; }

  T& push(const T& value) {
    if (size_ == capacity_) [[unlikely]]
      grow(size_ + 1);
    return data_[size_++] = value;
  }
  T pop() {
    assert(size_ > 0);
    return data_[--size_];
  }
  void append(std::span<const T> values) {
    reserve(size_ + uint32_t(values.size()));
    for (const T& value : values) data_[size_++] = value;
  }
  void clear() { size_ = 0; }
  void truncate(uint32_t count) {
    assert(count <= size_);
    size_ = count;
  }
  void resize(uint32_t count, const T& value = T()) {
    reserve(count);
    const T fill = value;
    for (T *element = data_ + size_, *last = data_ + count; element < last; ++element) *element = fill;
    size_ = count;
  }
  void reserve(uint32_t count) {
    if (count > capacity_) grow(count);
  }

 private:
  [[gnu::noinline]] void grow(uint32_t count) {
    const uint32_t doubled = capacity_ ? 2 * capacity_ : 4;
    capacity_ = count > doubled ? count : doubled;
    T* larger = arena_->allocate<T>(capacity_);
    if (size_) std::memcpy(static_cast<void*>(larger), static_cast<const void*>(data_), size_ * sizeof(T));
    data_ = larger;
  }

  Arena* arena_;
  T* data_ = nullptr;
  uint32_t size_ = 0;
  uint32_t capacity_ = 0;
};

// A Vector indexed by a typed id: the home of records, and of the facts that analyses keep beside them.
template <typename IdType, typename T>
class IdVector : public Vector<T> {
 public:
  using Vector<T>::Vector;

  T& operator[](IdType id) { return Vector<T>::operator[](id.index()); }
  const T& operator[](IdType id) const { return Vector<T>::operator[](id.index()); }

  IdType nextId() const { return IdType(this->size()); }
  IdRange<IdType> ids() const { return {IdType(0), nextId()}; }
  IdType add(const T& value) {
    this->push(value);
    return IdType(this->size() - 1);
  }
};

}  // namespace wavecc
