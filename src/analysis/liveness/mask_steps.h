// What instructions do to one lane's bit of the masks that scalar registers hold.
#pragma once

#include <bitset>
#include <optional>

#include "isa/instruction.h"

namespace wavecc::analysis {

// The values that a bit may have, as a set.
enum class LaneBit : uint8_t { Clear = 1, Set = 2, Either = 3 };

// A mask is named by its first register. SCC comes after them all.
using MaskSet = std::bitset<129>;

struct MaskStep {
  MaskSet overwritten;
  isa::Operand result = isa::Operand::None;
  isa::Operand a = isa::Operand::None;
  isa::Operand b = isa::Operand::None;
  isa::Operand copyOfB = isa::Operand::None;
  uint8_t truthTable = 0;    // Bit a + 2b is the result.
  bool testsResult = false;  // SCC says whether any lane has it set.

  bool writes(isa::Operand mask) const { return isa::isScalarRegister(mask) && overwritten[unsigned(mask)]; }
  bool writesScc() const { return overwritten[overwritten.size() - 1]; }
  bool dropsLanesOfB() const { return truthTable == 0b0010; }
};

// None if the instruction writes no scalar register.
std::optional<MaskStep> maskStepOf(const isa::Instruction& instruction, unsigned waveSize);

// All that is known of one lane.
class LaneBits {
 public:
  LaneBit operator[](isa::Operand mask) const;
  void set(isa::Operand mask, LaneBit bit);
  void run(const MaskStep& step);

  // Keeps only what both know, and says whether that is less than before.
  bool meet(const LaneBits& other);
  bool operator==(const LaneBits&) const = default;

 private:
  MaskSet clear_;
  MaskSet set_;
};

}  // namespace wavecc::analysis
