// A set of enumerators, one bit each.
#pragma once

#include <cstdint>
#include <initializer_list>

namespace wavecc {

template <typename Enum, typename Bits = uint32_t>
class EnumSet {
 public:
  constexpr EnumSet() = default;
  constexpr EnumSet(Enum member) : bits_(Bits(Bits{1} << unsigned(member))) {}
  constexpr EnumSet(std::initializer_list<Enum> members) {
    for (const Enum member : members) *this |= member;
  }
  static constexpr EnumSet fromBits(Bits bits) {
    EnumSet set;
    set.bits_ = bits;
    return set;
  }

  constexpr Bits bits() const { return bits_; }
  constexpr bool empty() const { return bits_ == 0; }
  constexpr bool has(Enum member) const { return (bits_ >> unsigned(member)) & 1; }
  constexpr bool hasAny(EnumSet members) const { return (bits_ & members.bits_) != 0; }

  constexpr EnumSet operator|(EnumSet other) const { return fromBits(bits_ | other.bits_); }
  constexpr EnumSet operator&(EnumSet other) const { return fromBits(bits_ & other.bits_); }
  constexpr EnumSet operator-(EnumSet other) const { return fromBits(bits_ & ~other.bits_); }
  constexpr EnumSet& operator|=(EnumSet other) { return *this = *this | other; }
  constexpr EnumSet& operator-=(EnumSet other) { return *this = *this - other; }
  constexpr bool operator==(const EnumSet&) const = default;

 private:
  Bits bits_ = 0;
};

}  // namespace wavecc
