#include "harness/ir/edge_values.h"

#include <cmath>

#include "ir/evaluate.h"
#include "support/bits.h"

namespace wavecc::harness {

using namespace ir;

// SplitMix64.
uint64_t EdgeValues::next() {
  uint64_t bits = state_ += 0x9e3779b97f4a7c15;
  bits = (bits ^ bits >> 30) * 0xbf58476d1ce4e5b9;
  bits = (bits ^ bits >> 27) * 0x94d049bb133111eb;
  return bits ^ bits >> 31;
}

Type EdgeValues::oneOf(Types types) {
  for (;;)
    if (const auto type = Type(below(kTypeCount)); types.has(type)) return type;
}

uint64_t EdgeValues::integer(Type type) {
  const unsigned width = bitsOf(type);
  const uint64_t power = uint64_t{1} << below(width);
  const uint64_t noise = next() & lowBits(below(width) + 1);
  const uint64_t mask = lowBits(8 * below(5));
  const uint64_t choices[] = {below(4), below(40), 8 * below(5), power,         power - 1, power + 1,          -power,
                              mask,     noise,     -noise,       noise * power, next(),    ~uint64_t{below(3)}};
  return choices[below(std::size(choices))] & lowBits(width);
}

uint64_t EdgeValues::real(Type type) {
  const uint64_t infinity = floatBits(type, INFINITY);
  const uint64_t smallestNormal = infinity & -infinity;
  const uint64_t fraction = integer(type) % smallestNormal;
  const uint64_t nearOne = floatBits(type, std::ldexp(1, int(below(100)) - 30)) + fraction;
  const uint64_t choices[] = {0,
                              fraction,
                              smallestNormal + fraction,
                              infinity - 1 - fraction,
                              infinity,
                              floatBits(type, NAN),
                              floatBits(type, below(9) * 0.5),
                              floatBits(type, double(integer(Type::B64))),
                              nearOne < infinity ? nearOne : 0,
                              next() % infinity,
                              next() % infinity};
  return choices[below(std::size(choices))] | uint64_t{below(2)} << (bitsOf(type) - 1);
}

uint64_t floatDistance(Type type, uint64_t a, uint64_t b) {
  const bool firstIsNan = std::isnan(floatValue(type, a));
  const bool secondIsNan = std::isnan(floatValue(type, b));
  if (firstIsNan || secondIsNan) return firstIsNan == secondIsNan ? 0 : UINT64_MAX;
  return a < b ? b - a : a - b;
}

}  // namespace wavecc::harness
