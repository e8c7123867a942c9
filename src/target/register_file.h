// The values of the graphics pipeline's registers, by byte address.
#pragma once

#include <array>
#include <bit>
#include <bitset>
#include <cstdint>

namespace wavecc::target {

// It remembers which registers have been set, since on a GPU the others hold what some earlier draw left there.
class RegisterFile {
 public:
  // These throw an Error for an address outside the shader, context and user-configuration ranges.
  void set(uint32_t address, uint32_t value);
  void setFloat(uint32_t address, float value) { set(address, std::bit_cast<uint32_t>(value)); }
  // Bits 8 to 39 of a GPU address in one register, and bits 40 to 47 in another.
  void setPointer(uint32_t low, uint32_t high, uint64_t pointer);
  bool has(uint32_t address) const;

  // These throw an Error for a register that has not been set.
  uint32_t get(uint32_t address) const;
  float getFloat(uint32_t address) const { return std::bit_cast<float>(get(address)); }
  uint64_t getPointer(uint32_t low, uint32_t high) const;

 private:
  static constexpr uint32_t kCount = 4096;
  static uint32_t indexOf(uint32_t address);

  std::array<uint32_t, kCount> values_{};
  std::bitset<kCount> isSet_;
};

}  // namespace wavecc::target
