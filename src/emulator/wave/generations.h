// How the generations differ in ways that no Feature or Erratum names. The compiler keeps its own account of these.
#pragma once

#include <array>

#include "target/chip.h"

namespace wavecc::emulator {

// What a 16-bit result does to the other half of its register.
enum class OtherHalf : uint8_t { Zeroed, ZeroedByOldOpcodes, Kept };

// What decides how a buffer access is checked.
enum class RangeRule : uint8_t { Stride, StrideAndSwizzle, Instruction, BoundsField };

enum class FlatScratch : uint8_t {
  SizeAndOffset,  // In SGPRs: a lane's size, and the distance from a hidden base in units of 256 bytes.
  AddressInSgprs,
  AddressInHardware,
};

struct GenerationRules {
  OtherHalf otherHalf;
  RangeRule ranges;
  FlatScratch flatScratch;
  uint8_t sgprGranule;      // What RSRC1's count is rounded up to.
  bool unalignedLds;        // A driver can allow it.
  bool fixedElements;       // A swizzled buffer names no element size, and an access may span its elements.
  bool laneIdWidensStride;  // In a buffer that adds the lane's id, the data format is the top of the stride.
  bool flatInOrder;         // A flat access keeps its place among LDS accesses.
  bool loadsWriteInOrder;   // A vector load may overwrite the result of an earlier one.
};

inline constexpr auto kGenerationRules = [] {
  using enum OtherHalf;
  using enum RangeRule;
  using enum FlatScratch;
  // clang-format off
  return std::to_array<GenerationRules>({
      {Zeroed,             Stride,           SizeAndOffset,      8, false, false, false, false, true},   // 6
      {Zeroed,             Stride,           SizeAndOffset,      8, false, false, false, false, true},   // 7
      {Zeroed,             StrideAndSwizzle, SizeAndOffset,      8, false, false, true,  false, true},   // 8
      {ZeroedByOldOpcodes, Instruction,      AddressInSgprs,    16, true,  true,  true,  false, true},   // 9
      {Kept,               BoundsField,      AddressInHardware,  0, true,  true,  false, true,  true},   // 10.1
      {Kept,               BoundsField,      AddressInHardware,  0, true,  true,  false, true,  true},   // 10.3
      {Kept,               BoundsField,      AddressInHardware,  0, true,  true,  false, true,  true},   // 11
      {Kept,               BoundsField,      AddressInHardware,  0, true,  true,  false, true,  true},   // 11.5
      {Kept,               BoundsField,      AddressInHardware,  0, true,  true,  false, true,  false},  // 12
  });
  // clang-format on
}();

constexpr const GenerationRules& rulesOf(const target::Chip& chip) {
  return kGenerationRules[unsigned(chip.generation)];
}

}  // namespace wavecc::emulator
