// What a vector ALU instruction does to its operands on their way to and from its lane function. Every encoding's
// modifiers (opsel, true16, SDWA, VOP3P, abs and neg) come down to the same few steps.
#pragma once

#include "emulator/vector/lane_function.h"

namespace wavecc::emulator {

// The float format whose denormal and rounding modes apply.
enum class Format : uint8_t { Bits, F16, F32, F64 };

// Some bits of a dword.
struct Field {
  uint8_t shift = 0;
  uint8_t width = 32;
  bool isSigned = false;
};

// The steps, in the order of these members.
struct SourcePlan {
  isa::Operand vgpr = isa::Operand::None;
  ScalarSource scalar;  // Used where there is no VGPR.
  bool isMask = false;
  bool isWide = false;
  std::array<uint8_t, 2> pairShifts = {0, 16};  // Where the halves of a packed source come from.
  Field selected;                               // By SDWA.
  Field half;                                   // Of a 16-bit source.
  uint32_t cleared = 0;                         // Sign bits for abs,
  uint32_t flipped = 0;                         // and for neg.
  Format format = Format::Bits;
  bool isReshaped = false;  // Whether any step from pairShifts to flipped does something.
};

// The lane for each lane to take its first source from.
struct DppPlan {
  static constexpr uint8_t kNoLane = 0xff;

  std::array<uint8_t, 64> from{};
  uint64_t enabled = ~uint64_t{0};
  bool fetchesInactive = false;
  bool zeroesMissing = false;  // Otherwise a lane that has no source is not written.
};

struct VectorPlan {
  LaneFunction::Loop loop = nullptr;
  uint32_t variant = 0;
  int64_t lowest = 0;
  int64_t highest = 0;
  uint32_t modeSet = 0;  // Bits of MODE that the opcode overrides.
  uint32_t modeCleared = 0;

  // A packed instruction is two 16-bit ones.
  uint8_t parts = 1;
  uint8_t sourceCount = 0;
  std::array<std::array<SourcePlan, 4>, 2> sources;
  std::optional<DppPlan> dpp;

  isa::Operand result = isa::Operand::None;
  isa::Operand maskResult = isa::Operand::None;
  isa::Operand secondMask = isa::Operand::None;  // Of v_cmpx, before gfx10.
  bool isScalar = false;                         // It ignores EXEC, and gives an SGPR or SCC.
  bool isWide = false;
  Format format = Format::Bits;
  Format rounding = Format::Bits;
  uint8_t outputModifier = 0;
  bool clamps = false;
  Field placed;       // Where the result goes in its register,
  uint32_t kept = 0;  // and the bits that stay as they were.
};

// Nothing if no table has the opcode. Scalar floats are planned here too.
std::optional<VectorPlan> planVectorAlu(const Site& site, bool wideHost);

DppPlan planDpp(const isa::Modifiers& modifiers);

}  // namespace wavecc::emulator
