// What the driver offers only from some generation on. It draws the lines where RADV does.
#pragma once

#include <cstdint>

#include "target/chip.h"

namespace wavecc::vulkan {

enum class Offer : uint8_t {
  Always,
  DeviceClock,
  ByteIndices,
  DoubleControls,
  Halves,
  SwizzledMinMax,
  Barycentrics,
  Matrices
};

constexpr bool offers(const target::Chip& chip, Offer offer) {
  using enum target::Generation;
  constexpr target::Generation kSince[] = {Gfx6, Gfx8, Gfx8, Gfx8, Gfx9, Gfx9, Gfx10_3, Gfx11};  // By Offer.
  return chip.generation >= kSince[unsigned(offer)];
}

}  // namespace wavecc::vulkan
