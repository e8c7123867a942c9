#include "emulator/wave/junk.h"

#include <algorithm>
#include <array>
#include <cstring>

namespace wavecc::emulator {
namespace {

constexpr auto kJunk = [] {
  std::array<uint32_t, 1021> words{};
  for (uint32_t i = 0; i < words.size(); ++i) words[i] = junkWord(i);
  return words;
}();

}  // namespace

void fillWithJunk(std::span<std::byte> bytes) {
  for (size_t done = 0; done < bytes.size(); done += sizeof kJunk)
    std::memcpy(bytes.data() + done, kJunk.data(), std::min(sizeof kJunk, bytes.size() - done));
}

void markUnwritten(std::span<std::byte> bytes) {
  for (size_t done = 0; done + 4 <= bytes.size(); done += 4) std::memcpy(bytes.data() + done, &kUnwritten, 4);
}

}  // namespace wavecc::emulator
