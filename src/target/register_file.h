// The values of the graphics pipeline's registers on one chip.
#pragma once

#include <array>
#include <bit>
#include <bitset>
#include <cstdint>

#include "support/bits.h"
#include "target/chip.h"

namespace wavecc::target {

// A value whose place differs between chips, at one chip's own address.
struct RegisterField {
  uint32_t address;
  BitField bits = {0, 32};
};

// It remembers which registers have been set, since on a GPU the others hold what some earlier draw left there.
// A `name` is one of graphics_registers.h or state_registers.h, wherever the chip has that register.
class RegisterFile {
 public:
  explicit RegisterFile(const Chip& chip) : chip_(&chip) {}

  const Chip& chip() const { return *chip_; }

  // These throw an Error for an address outside the ranges of graphics registers, or a value too large for its field.
  void set(uint32_t name, uint32_t value);
  void set(RegisterField field, uint32_t value);  // The rest of a register that had not been set is zero.
  void setFloat(auto place, float value) { set(place, std::bit_cast<uint32_t>(value)); }
  // Bits 8 to 39 of a GPU address in one register, and bits 40 to 47 in another.
  void setPointer(RegisterField low, RegisterField high, uint64_t pointer);
  bool has(uint32_t name) const;

  // These throw an Error for a register that has not been set.
  uint32_t get(uint32_t name) const;
  uint32_t get(RegisterField field) const;
  float getFloat(auto place) const { return std::bit_cast<float>(get(place)); }
  uint64_t getPointer(RegisterField low, RegisterField high) const;

 private:
  static constexpr uint32_t kCount = 4224;
  static uint32_t indexOf(uint32_t address);

  const Chip* chip_;
  std::array<uint32_t, kCount> values_{};
  std::bitset<kCount> isSet_;
};

}  // namespace wavecc::target
