// Numbers as the command line spells them, and as they lie in memory.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace wavecc::cli {

struct ScalarType {
  enum class Kind : char { Boolean = 'b', Signed = 'i', Unsigned = 'u', Hexadecimal = 'x', Float = 'f' };

  Kind kind;
  uint32_t width;  // In bits.

  // From a name such as "f32". Booleans have none, since they have no form in memory.
  static std::optional<ScalarType> named(std::string_view name);
  std::string name() const;

  // The bits of a value. There are none if the text is not wholly a value of this type, or is out of its range.
  std::optional<uint64_t> parse(std::string_view text) const;

  // A float gets the fewest digits that read back as the same value.
  std::string format(uint64_t bits) const;
};

// Decimal, or hexadecimal after "0x".
std::optional<uint64_t> parseCount(std::string_view text);

}  // namespace wavecc::cli
