// Moves data between VGPRs and places in memory. LDS, buffer and flat instructions differ only in how they find those.
#pragma once

#include "emulator/access/atomics.h"
#include "emulator/access/places.h"
#include "emulator/wave/action.h"

namespace wavecc::emulator {

struct Transfer {
  using Values = std::array<uint64_t, 64>;

  // Reads the size and kind of the access from the words of its mnemonic. Nothing for a formatted access.
  static std::optional<Transfer> of(const Site& site);

  unsigned dwords() const { return divideRoundingUp(bytes, 4); }
  uint32_t ldsAlignment(const Dispatch& dispatch) const;

  void run(Wave& wave, const Places& places) const;

  // The two steps of an atomic.
  Values update(Wave& wave, const Places& places) const;
  void giveOldValues(Wave& wave, const Values& values) const;

  uint8_t bytes = 0;
  bool isSigned = false;
  BitField part = {0, 32};  // Of the register, for an access of up to a dword.
  AtomicFunction atomic = nullptr;
  isa::Operand result = isa::Operand::None;
  isa::Operand data = isa::Operand::None;
  isa::Operand second = isa::Operand::None;  // Of an atomic with two values.
};

// Whether a load could see another workgroup's progress.
inline bool bypassesCaches(const isa::Instruction& instruction) {
  return instruction.modifiers.glc || instruction.modifiers.scope != isa::Scope::ComputeUnit;
}

// Puts a vector memory or LDS instruction on the scoreboard.
class Issue {
 public:
  explicit Issue(const Site& site);
  void operator()(Wave& wave, Queue queue, bool movesData = true) const;

 private:
  InFlight operation_;
  bool writes_;
  bool polls_;
  bool endangersAllLanes_;
};

}  // namespace wavecc::emulator
