// Machine words to instructions. It does not judge them: an instruction that decodes may still break legality.h.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <span>

#include "isa/instruction.h"

namespace wavecc::isa {

struct Decoded {
  std::array<Instruction, 2> slots;
  uint8_t count = 1;  // Two for a dual-issue pair, X first.
  uint8_t words = 0;

  std::span<const Instruction> instructions() const { return {slots.data(), count}; }
};

// Decodes the start of `words`. Gives nothing if they end too soon, or hold an opcode, operand or modifier that the
// tables lack.
std::optional<Decoded> decode(const target::Chip& chip, std::span<const uint32_t> words);

}  // namespace wavecc::isa
