// Seeded random bit patterns that favour the values at which arithmetic goes wrong.
#pragma once

#include <cstdint>

#include "ir/signature.h"

namespace wavecc::harness {

class EdgeValues {
 public:
  explicit EdgeValues(uint64_t seed) : state_(seed) {}

  uint64_t next();
  uint32_t below(uint32_t limit) { return uint32_t(next() % limit); }
  ir::Type oneOf(ir::Types types);

  // Small numbers, powers of two and their neighbours, masks, and noise of every length.
  uint64_t integer(ir::Type type);
  // Zeros, denormals, infinities, NaN, whole numbers, ties and noise, of either sign.
  uint64_t real(ir::Type type);

 private:
  uint64_t state_;
};

// The number of floats from `a` to `b`. All NaNs are one value, and the two zeros are far apart.
uint64_t floatDistance(ir::Type type, uint64_t a, uint64_t b);

}  // namespace wavecc::harness
