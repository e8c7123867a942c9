#include "shaders/support/value.h"

#include <fmt/core.h>

#include <bit>
#include <cmath>

namespace wavecc::shaders {

std::string Scalar::name(uint32_t components) const {
  const char* word = isFloat() ? "float" : isSigned() ? "int" : "uint";
  return components == 1 ? fmt::format("{}{}_t", word, width) : fmt::format("{}{}vec{}", word[0], width, components);
}

uint64_t Scalar::encode(Real value) const {
  if (!isFloat()) return uint64_t(wrap(Wide(value)));
  if (width == 16) return std::bit_cast<uint16_t>(_Float16(value));
  return width == 32 ? std::bit_cast<uint32_t>(float(value)) : std::bit_cast<uint64_t>(double(value));
}

Real Scalar::decode(uint64_t bits) const {
  if (!isFloat()) return Real(wrap(bits));
  if (width == 16) return std::bit_cast<_Float16>(uint16_t(bits));
  return width == 32 ? std::bit_cast<float>(uint32_t(bits)) : std::bit_cast<double>(bits);
}

bool Expected::accepts(uint64_t found) const {
  if (kind != Kind::Range) return kind == Kind::Anything || found == bits;
  if (type.width < 64 && found >> type.width != 0) return false;
  const Real value = type.decode(found);
  return std::isnan(low) ? std::isnan(value) : low <= value && value <= high;
}

std::string Expected::complaint(uint64_t found) const {
  if (kind == Kind::Bits) return fmt::format("is {:#x}, not {:#x}", found, bits);
  return fmt::format("is {} ({:#x}), not in [{}, {}]", double(type.decode(found)), found, double(low), double(high));
}

uint64_t scramble(uint64_t seed) {
  uint64_t mixed = (seed + 1) * 0x9e3779b97f4a7c15;
  mixed = (mixed ^ mixed >> 30) * 0xbf58476d1ce4e5b9;
  mixed = (mixed ^ mixed >> 27) * 0x94d049bb133111eb;
  return mixed ^ mixed >> 31;
}

}  // namespace wavecc::shaders
