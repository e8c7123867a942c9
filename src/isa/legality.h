// Which combinations of operands and modifiers the hardware can be given. The encoder enforces these rules.
#pragma once

#include <cstdint>

#include "isa/instruction.h"

namespace wavecc::isa {

// The byte offsets that a memory instruction can hold, both ends included.
struct OffsetRange {
  int32_t lowest;
  int32_t highest;

  constexpr bool contains(int64_t offset) const { return offset >= lowest && offset <= highest; }
};

// With Trait::TwoAddresses this is the range of offset0 | offset1 << 8.
OffsetRange offsetRange(const target::Chip& chip, Opcode opcode);

// How many different SGPRs and literals a vector ALU opcode may read.
unsigned scalarSourceLimit(const target::Chip& chip, Opcode opcode);

// Whether a buffer instruction's scalar offset may be an inline constant.
inline bool takesInlineBufferOffset(const target::Chip& chip) { return familyOf(chip) < Family::Gfx12; }

// Every chip with DPP takes it on a comparison, and ACO uses that. LLVM's assembler allows it only with LongDpp.
inline bool canSpellExtension(const target::Chip& chip, Encoding encoding, Extension extension) {
  const bool isDpp = extension == Extension::Dpp16 || extension == Extension::Dpp8;
  return !isDpp || encoding != Encoding::Vopc || chip.has(target::Feature::LongDpp);
}

// Whether both the chip and the assembler take `opcode` with `extension` in `encoding`, given suitable operands.
bool canExtend(const target::Chip& chip, Opcode opcode, Encoding encoding, Extension extension);

// The rule of the chip's that the instruction breaks, or null. What only the assembler refuses is a matter for
// canSpell.
const char* whyIllegal(const target::Chip& chip, unsigned waveSize, const Instruction& instruction);

// The rule that forbids issuing two legal wave32 instructions as one pair, or null. It ignores their DualSlot, and
// does not ask whether Y needs the result of X: both halves read before either writes.
const char* whyIllegalDual(const target::Chip& chip, const Instruction& x, const Instruction& y);

}  // namespace wavecc::isa
