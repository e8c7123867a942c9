// Bump allocation for everything that lives as long as one compilation.
#pragma once

#include <cstddef>
#include <cstdint>

namespace wavecc {

class Arena {
 public:
  Arena() = default;
  Arena(const Arena&) = delete;
  Arena& operator=(const Arena&) = delete;
  ~Arena();

  // Uninitialised room for `count` objects. Their destructors never run.
  template <typename T>
  T* allocate(size_t count) {
    static_assert(alignof(T) <= kAlignment);
    const size_t bytes = (count * sizeof(T) + kAlignment - 1) & ~(kAlignment - 1);
    if (bytes > size_t(end_ - next_)) [[unlikely]]
      addChunk(bytes);
    void* memory = next_;
    next_ += bytes;
    return static_cast<T*>(memory);
  }

  // Ends the life of every object, but keeps the memory, so that the next shader takes no page faults.
  void reset();

  size_t bytesReserved() const { return reserved_; }

 private:
  static constexpr size_t kAlignment = 8;

  struct Chunk {
    Chunk* previous;
    size_t size;
  };

  void addChunk(size_t bytes);
  void release();

  Chunk* last_ = nullptr;
  std::byte* next_ = nullptr;
  std::byte* end_ = nullptr;
  size_t reserved_ = 0;
};

}  // namespace wavecc
