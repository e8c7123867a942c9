// The comparisons of samplers, and of the depth and stencil tests.
#pragma once

#include "target/image_descriptors.h"

namespace wavecc::emulator {

// A comparison's number has a bit each for less, equal and greater. A NaN passes only two.
template <typename T>
bool passes(target::Comparison comparison, T value, T stored) {
  if (comparison == target::Comparison::Always) return true;
  if (comparison == target::Comparison::NotEqual) return value != stored;
  return uint32_t(comparison) &
         (uint32_t{value < stored} | uint32_t{value == stored} << 1 | uint32_t{value > stored} << 2);
}

}  // namespace wavecc::emulator
