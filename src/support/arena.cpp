#include "support/arena.h"

#include <algorithm>
#include <new>
#include <utility>

#include "support/diagnostic.h"

namespace wavecc {
namespace {

constexpr size_t kSmallestChunk = size_t{1} << 20;
// One unusually large shader should not hold its memory for the life of the compiler.
constexpr size_t kMostKept = size_t{64} << 20;
// Some work grows as a product, such as of live values and labels. This bounds it all, and with it the time.
constexpr size_t kMostReserved = size_t{1} << 30;

// AddressSanitizer sees the end of an allocation only if each has a chunk to itself.
#if defined(__SANITIZE_ADDRESS__)
constexpr bool kSharesChunks = false;
#else
constexpr bool kSharesChunks = true;
#endif

}  // namespace

Arena::~Arena() { release(); }

void Arena::addChunk(size_t bytes) {
  const size_t room = kMostReserved - reserved_;
  if (bytes > room)
    failUnsupported(Origin::Unknown, "the shader is too complex: it needs over {} MiB to compile", kMostReserved >> 20);
  const size_t size = kSharesChunks ? std::clamp(std::max(kSmallestChunk, reserved_ / 2), bytes, room) : bytes;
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
