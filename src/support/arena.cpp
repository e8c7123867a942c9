#include "support/arena.h"

#include <algorithm>
#include <new>
#include <utility>

namespace wavecc {
namespace {

constexpr size_t kSmallestChunk = size_t{1} << 20;
// One unusually large shader should not hold its memory for the life of the compiler.
constexpr size_t kMostKept = size_t{64} << 20;

// AddressSanitizer sees the end of an allocation only if each has a chunk to itself.
#if defined(__SANITIZE_ADDRESS__)
constexpr bool kSharesChunks = false;
#else
constexpr bool kSharesChunks = true;
#endif

}  // namespace

Arena::~Arena() { release(); }

void Arena::addChunk(size_t bytes) {
  const size_t size = kSharesChunks ? std::max({bytes, kSmallestChunk, reserved_ / 2}) : bytes;
  last_ = new (::operator new(sizeof(Chunk) + size)) Chunk{last_, size};
  next_ = reinterpret_cast<std::byte*>(last_ + 1);
  end_ = next_ + size;
  reserved_ += size;
}

void Arena::release() {
  while (last_) {
    Chunk* previous = last_->previous;
    ::operator delete(last_);
    last_ = previous;
  }
  next_ = end_ = nullptr;
  reserved_ = 0;
}

void Arena::reset() {
  if (!kSharesChunks) release();
  if (!last_) return;
  const size_t kept = std::min(reserved_, kMostKept);
  while (last_->previous) ::operator delete(std::exchange(last_, last_->previous));
  if (last_->size != kept) {
    release();
    addChunk(kept);
  }
  next_ = reinterpret_cast<std::byte*>(last_ + 1);
  end_ = next_ + kept;
  reserved_ = kept;
}

}  // namespace wavecc
