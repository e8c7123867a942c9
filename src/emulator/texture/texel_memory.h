// Moves a texel between its place in memory and its channels, which are in memory order.
#pragma once

#include "emulator/access/place_bytes.h"
#include "target/formats/texel.h"

namespace wavecc::emulator {

inline target::Texel loadTexel(target::Format format, const Place& place) {
  std::array<uint32_t, 4> words{};
  for (uint32_t i = 0; 4 * i < place.bytesInRange; ++i) words[i] = loadFrom<uint32_t>(place, 4 * i);
  return target::unpackTexel(format, std::as_bytes(std::span(words)).data());
}

inline void storeTexel(target::Format format, const target::Texel& channels, const Place& place) {
  std::array<uint32_t, 4> words{};
  target::packTexel(format, channels, std::as_writable_bytes(std::span(words)).data());
  for (uint32_t i = 0; 4 * i < place.bytesInRange; ++i) storeTo(place, 4 * i, words[i]);
}

}  // namespace wavecc::emulator
