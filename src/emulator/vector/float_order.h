// The hardware's minimum and maximum: -0 is below +0, and a NaN loses unless it signals and the mode is IEEE.
#pragma once

#include "emulator/vector/float_bits.h"

namespace wavecc::emulator {

template <typename Float>
Float unlessNan(Float ordered, Float a, Float b, bool ieee) {
  const auto signals = [&](Float value) {
    return ieee && isNan(value) && !(bitsOf(value) & FloatLayout<Float>::kQuiet);
  };
  if (signals(a)) return quiet(a);
  if (signals(b)) return quiet(b);
  if (isNan(a)) return b;
  return isNan(b) ? a : ordered;
}

template <typename Float>
Float minimum(Float a, Float b, bool ieee) {
  return unlessNan(a == b ? floatOf(bitsOf(a) | bitsOf(b)) : std::min(a, b), a, b, ieee);
}

template <typename Float>
Float maximum(Float a, Float b, bool ieee) {
  return unlessNan(a == b ? floatOf(bitsOf(a) & bitsOf(b)) : std::max(a, b), a, b, ieee);
}

}  // namespace wavecc::emulator
