// The machine's operations, and what each one reads, writes and allows. The rows are in isa/opcodes/.
//
// An operation has one enumerator on every generation: its gfx11 mnemonic, or the older one if gfx11 lacks it.
#pragma once

#include <array>
#include <cstdint>
#include <string_view>

#include "support/enum_set.h"
#include "target/chip.h"

namespace wavecc::isa {

enum class Opcode : uint16_t {
#define OPCODE(name, ...) name,
#include "isa/opcodes/all.def"
  Count,  // Also stands for "no opcode".
};

constexpr unsigned kOpcodeCount = unsigned(Opcode::Count);

constexpr bool isMatrixProduct(Opcode opcode) {
  return opcode >= Opcode::v_wmma_f32_16x16x16_f16 && opcode <= Opcode::v_wmma_i32_16x16x16_iu4_gfx12;
}

// Smem is also gfx6's SMRD, and Mubuf to Scratch are also the three-word encodings of gfx12.
// Dual issue is no encoding of its own: each half keeps its Vop1 or Vop2, and has a DualSlot.
enum class Encoding : uint8_t {
  Sop1,
  Sop2,
  Sopk,
  Sopc,
  Sopp,
  Smem,
  Vop1,
  Vop2,
  Vopc,
  Vop3,
  Vop3p,
  Vintrp,   // Interpolation from LDS, before gfx11.
  Vinterp,  // Interpolation from registers.
  LdsDirect,
  Exp,
  Ds,
  Mubuf,
  Mtbuf,
  Mimg,
  Flat,
  Global,
  Scratch,
};

constexpr unsigned kEncodingCount = unsigned(Encoding::Scratch) + 1;

constexpr bool isScalarAlu(Encoding encoding) { return encoding <= Encoding::Sopc; }  // Not Sopp.
constexpr bool isVectorAlu(Encoding encoding) { return encoding >= Encoding::Vop1 && encoding <= Encoding::Vinterp; }
constexpr bool isGraphics(Encoding encoding) { return encoding >= Encoding::Vintrp && encoding <= Encoding::Exp; }
constexpr bool isBuffer(Encoding encoding) { return encoding == Encoding::Mubuf || encoding == Encoding::Mtbuf; }
constexpr bool isShortVectorAlu(Encoding encoding) { return encoding >= Encoding::Vop1 && encoding <= Encoding::Vopc; }
constexpr bool isVectorMemory(Encoding encoding) { return encoding >= Encoding::Mubuf; }  // Not Ds.

// What an operand holds. It decides the operand's width, and the meaning of a constant in its place.
enum class OperandType : uint8_t {
  None,
  B16,
  F16,
  Bf16,
  B32,
  F32,
  PackedB16,
  PackedF16,
  PackedBf16,
  B64,
  I64,  // Unlike B64, sign-extends a literal.
  F64,
  B96,
  B128,
  B256,
  B512,
  Mask,     // One bit for each lane.
  Matrix8,  // 16 by 16 elements of that many bits, spread over the wave.
  Matrix16,
  Matrix32,
};

constexpr unsigned dwords(OperandType type, unsigned waveSize) {
  constexpr uint8_t kDwords[] = {0, 1, 1, 1, 1, 1, 1, 1, 1, 2, 2, 2, 3, 4, 8, 16};
  if (type < OperandType::Mask) return kDwords[unsigned(type)];
  if (type == OperandType::Mask) return waveSize / 32;
  return (waveSize == 32 ? 2 : 1) << (unsigned(type) - unsigned(OperandType::Matrix8));
}

constexpr bool is16Bit(OperandType type) { return type >= OperandType::B16 && type <= OperandType::Bf16; }

constexpr bool isPacked(OperandType type) { return type >= OperandType::PackedB16 && type <= OperandType::PackedBf16; }

constexpr bool isFloat(OperandType type) {
  using enum OperandType;
  return EnumSet<OperandType>{F16, Bf16, F32, PackedF16, PackedBf16, F64}.has(type);
}

// The Reads and Writes traits are for registers that no operand names.
enum class Trait : uint8_t {
  ReadsScc,
  WritesScc,
  ReadsExec,   // Every vector opcode has it, unless its row says IgnoresExec.
  WritesExec,  // The scalar opcodes write as much of EXEC as their result is wide.
  IgnoresExec,
  ReadsVcc,
  ReadsM0,
  ReadsResult,   // May keep part of what results[0] held.
  Accumulates,   // sources[2] has no field, and is the same register as results[0].
  WritesSource,  // Also writes sources[0].
  Relative,      // M0 is added to a register number.
  ScalarResult,  // A vector opcode whose 32-bit result is an SGPR.

  Commutative,    // In its first two sources.
  ShortOnly,      // A Vop1 or Vop2 opcode with no Vop3 form.
  SignModifiers,  // Takes abs and neg on two sources that are not floats. For a dot product, neg means signed.
  Clamps,
  OutputModifier,
  MixedPrecision,  // opselHigh makes a source 16 bits wide, and `absolute` means abs.
  Transcendental,
  CrossLane,

  Load,
  Store,
  Atomic,  // A vector memory atomic returns the old value only with GLC, and otherwise has no result.
  Float,   // Of an atomic.
  TwoAddresses,
  GlobalShare,  // A DS opcode that works only on GDS.

  Immediate,       // A scalar opcode that uses Modifiers::immediate.
  Branch,          // The immediate is a signed distance in words from the next instruction.
  IndirectBranch,  // The target is sources[0].
  Call,
  NoFallThrough,
};

using Traits = EnumSet<Trait>;

// Generations that share opcode numbers and bit layouts.
enum class Family : uint8_t { Gfx6, Gfx8, Gfx9, Gfx10, Gfx11, Gfx12 };

constexpr unsigned kFamilyCount = 6;

constexpr Family familyOf(const target::Chip& chip) {
  using enum Family;
  constexpr Family kOfGeneration[] = {Gfx6, Gfx6, Gfx8, Gfx9, Gfx10, Gfx10, Gfx11, Gfx11, Gfx12};
  return kOfGeneration[unsigned(chip.generation)];
}

struct OpcodeInfo {
  static constexpr uint16_t kNoNumber = 0xffff;
  static constexpr uint16_t kAsVop2 = 0x4000, kAsVop3 = 0x8000;  // In a number.
  static constexpr uint8_t kNoFeature = 0xff;
  static constexpr uint8_t kNoDualNumber = 0xff;
  static constexpr uint8_t kFirstYOnlyDualNumber = 16;

  Traits traits;
  std::array<uint16_t, kFamilyCount> numbers{};
  // Gives the same result with the first two sources exchanged: itself if commutative, Opcode::Count if none does.
  Opcode swapped = Opcode::Count;
  Encoding encoding{};         // On gfx11, or on the last family that has it.
  uint8_t needs = kNoFeature;  // A target::Feature.
  uint8_t dualNumber = kNoDualNumber;
  std::array<OperandType, 2> results{};
  // The width of a vector address depends on the other operands: see sourceDwords.
  std::array<OperandType, 4> sources{};
  uint8_t sourceCount = 0;        // One past the last source.
  uint8_t modifiableSources = 0;  // Bit i is set if source i takes abs and neg.

  constexpr bool has(Trait trait) const { return traits.has(trait); }
  constexpr bool canSwapSources() const { return swapped != Opcode::Count; }
  constexpr unsigned numberIn(Family family) const { return numbers[unsigned(family)] & ~(kAsVop2 | kAsVop3); }
  constexpr Encoding encodingIn(Family family) const {
    const unsigned marks = numbers[unsigned(family)] & (kAsVop2 | kAsVop3);
    return marks == kAsVop2 ? Encoding::Vop2 : marks == kAsVop3 ? Encoding::Vop3 : encoding;
  }
  constexpr bool hasVop3Form(Family family) const {
    const Encoding own = encodingIn(family);
    return own == Encoding::Vop3 || (isShortVectorAlu(own) && !traits.hasAny({Trait::ShortOnly, Trait::CrossLane}));
  }
  constexpr bool canBeDualX() const { return dualNumber < kFirstYOnlyDualNumber; }
  constexpr bool canBeDualY() const { return dualNumber != kNoDualNumber; }
};

extern const std::array<OpcodeInfo, kOpcodeCount> kOpcodeInfo;

inline const OpcodeInfo& info(Opcode opcode) { return kOpcodeInfo[unsigned(opcode)]; }

inline bool hasOpcode(const target::Chip& chip, Opcode opcode) {
  const OpcodeInfo& row = info(opcode);
  return row.numbers[unsigned(familyOf(chip))] != OpcodeInfo::kNoNumber &&
         (row.needs == OpcodeInfo::kNoFeature || chip.has(target::Feature(row.needs)));
}

// As the enumerator is spelled.
std::string_view name(Opcode opcode);

// As the assembler for `chip` spells it, with no suffix for the encoding.
std::string_view mnemonic(const target::Chip& chip, Opcode opcode);

}  // namespace wavecc::isa
