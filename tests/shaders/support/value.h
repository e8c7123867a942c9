// Scalar types as data, and what a test accepts as one result.
#pragma once

#include <cstdint>
#include <string>

namespace wavecc::shaders {

using Wide = __int128;     // Holds a value of any integer type.
using Real = long double;  // Holds a value of any float type.

struct Scalar {
  enum class Kind : uint8_t { Unsigned, Signed, Float };

  Kind kind;
  uint32_t width;

  bool isSigned() const { return kind == Kind::Signed; }
  bool isFloat() const { return kind == Kind::Float; }
  std::string name(uint32_t components = 1) const;  // In GLSL.

  Wide least() const { return isSigned() ? -(Wide{1} << (width - 1)) : 0; }
  Wide greatest() const { return least() + (Wide{1} << width) - 1; }
  Wide wrap(Wide value) const { return ((value - least()) & ((Wide{1} << width) - 1)) + least(); }

  // Encoding rounds to nearest even. Integers are extended to 64 bits by their sign, as put() does.
  uint64_t encode(Real value) const;
  Real decode(uint64_t bits) const;
};

constexpr Scalar kIntegerTypes[] = {
    {Scalar::Kind::Unsigned, 8},  {Scalar::Kind::Unsigned, 16}, {Scalar::Kind::Unsigned, 32},
    {Scalar::Kind::Unsigned, 64}, {Scalar::Kind::Signed, 8},    {Scalar::Kind::Signed, 16},
    {Scalar::Kind::Signed, 32},   {Scalar::Kind::Signed, 64},
};
constexpr Scalar kHalf{Scalar::Kind::Float, 16};
constexpr Scalar kFloat{Scalar::Kind::Float, 32};
constexpr Scalar kDouble{Scalar::Kind::Float, 64};
constexpr Scalar kFloatTypes[] = {kHalf, kFloat, kDouble};

struct Expected {
  enum class Kind : uint8_t { Anything, Bits, Range };

  static Expected anything() { return {}; }
  static Expected exactly(uint64_t bits) { return {Kind::Bits, bits}; }
  // Either zero will do for zero, and any NaN if the bounds are NaN.
  static Expected between(Scalar type, Real low, Real high) { return {Kind::Range, 0, type, low, high}; }

  bool accepts(uint64_t found) const;
  std::string complaint(uint64_t found) const;

  Kind kind = Kind::Anything;
  uint64_t bits = 0;
  Scalar type{};
  Real low = 0;
  Real high = 0;
};

// A well-mixed function of its argument, for repeatable test data.
uint64_t scramble(uint64_t seed);

}  // namespace wavecc::shaders
