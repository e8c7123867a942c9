// SplitMix64. The standard distributions differ between libraries, and a seed must name the same program everywhere.
#pragma once

#include <cstdint>
#include <initializer_list>
#include <iterator>

namespace wavecc::random {

class Dice {
 public:
  explicit Dice(uint64_t seed) : state_(seed) {}

  uint64_t bits() {
    uint64_t mixed = state_ += 0x9e3779b97f4a7c15;
    mixed = (mixed ^ mixed >> 30) * 0xbf58476d1ce4e5b9;
    mixed = (mixed ^ mixed >> 27) * 0x94d049bb133111eb;
    return mixed ^ mixed >> 31;
  }
  uint32_t below(uint64_t limit) { return uint32_t(bits() % limit); }
  uint32_t between(uint32_t least, uint32_t most) { return least + below(most - least + 1); }
  bool percent(uint32_t chance) { return below(100) < chance; }

  template <typename Choices>
  auto pick(const Choices& choices) {
    return std::begin(choices)[below(std::size(choices))];
  }
  template <typename Choice>
  Choice pick(std::initializer_list<Choice> choices) {
    return choices.begin()[below(choices.size())];
  }

  // Favours the values at which rewrites and encodings change: small ones, powers of two and their neighbours, masks.
  int64_t integer(uint32_t width) {
    const uint64_t power = uint64_t{1} << below(width);
    const uint64_t value = pick({bits(), bits(), bits() % 9, bits() % 90 - 20, power, power - 1, -power,
                                 uint64_t{0xff} << 8 * below(width / 8), uint64_t{1} << (width - 1)});
    return int64_t(value << (64 - width)) >> (64 - width);
  }

 private:
  uint64_t state_;
};

}  // namespace wavecc::random
