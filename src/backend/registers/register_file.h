// The free places of one bank, as bit masks.
#pragma once

#include <bit>
#include <optional>

#include "support/bits.h"
#include "support/vector.h"

namespace wavecc::backend {

class RegisterFile {
 public:
  // What a search may give, and what it likes best.
  struct Search {
    uint32_t size;
    uint32_t alignment;
    uint32_t limit;
    bool avoidsPromised;
    bool fromTop = false;
  };

  // One spare word lets a search read past the end.
  RegisterFile(Arena& arena, uint32_t capacity) : words_(arena, capacity / 64 + 2) {}

  void occupy(uint32_t place) { words_[place / 64].taken |= bit(place); }
  void release(uint32_t place) { words_[place / 64].taken &= ~bit(place); }
  void releaseAll() {
    for (Word& word : words_) word.taken = 0;
  }

  // A promised place is free, but a value that is still to be defined would like it.
  void promise(uint32_t place) { words_[place / 64].promised |= bit(place); }
  void withdrawPromise(uint32_t place) { words_[place / 64].promised &= ~bit(place); }

  bool isFree(uint32_t first, uint32_t size) const {
    for (uint32_t place = first; place < first + size; ++place)
      if (words_[place / 64].taken & bit(place)) return false;
    return true;
  }

  std::optional<uint32_t> find(const Search& search) const {
    constexpr uint64_t kAligned[] = {0, UINT64_MAX, 0x5555555555555555, 0, 0x1111111111111111};
    const uint32_t wordCount = divideRoundingUp(search.limit, 64);
    for (uint32_t step = 0; step < wordCount; ++step) {
      const uint32_t index = search.fromTop ? wordCount - 1 - step : step;
      const uint64_t free = freeWord(index, search);
      uint64_t starts = free & kAligned[search.alignment];
      for (uint32_t i = 1; i < search.size; ++i) starts &= free >> i | freeWord(index + 1, search) << (64 - i);
      if (starts) return 64 * index + (search.fromTop ? 63 - std::countl_zero(starts) : std::countr_zero(starts));
    }
    return std::nullopt;
  }

 private:
  struct Word {
    uint64_t taken = 0;
    uint64_t promised = 0;
  };

  static uint64_t bit(uint32_t place) { return uint64_t{1} << place % 64; }

  uint64_t freeWord(uint32_t index, const Search& search) const {
    const uint64_t below = search.limit > 64 * index ? lowBits(search.limit - 64 * index) : 0;
    return below & ~words_[index].taken & ~(search.avoidsPromised ? words_[index].promised : 0);
  }

  Vector<Word> words_;
};

}  // namespace wavecc::backend
