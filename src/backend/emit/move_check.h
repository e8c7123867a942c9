// Proves the instructions that stand for a set of moves, by running them on a symbol for each location.
#pragma once

#include <map>

#include "backend/emit/moves.h"

namespace wavecc::backend {

class MoveCheck {
 public:
  MoveCheck(const Code& code, SpillLayout layout) : code_(code), layout_(layout) {}

  void expect(Location to, Location from) { expected_[keyOf(to)] = symbolOf(keyOf(from)); }
  void expect(Location to, uint32_t constant) { expected_[keyOf(to)] = constant; }

  // What a place is known to hold before the moves.
  void assume(Location place, uint32_t constant) { written_[keyOf(place)] = constant; }

  // Fails unless the items make those moves and change nothing else but spare registers. Then it forgets the moves.
  void check(std::span<const Item> items);

 private:
  // A symbol is 64 well-mixed bits, so that the exclusive or of two is a value too.
  using Values = std::map<uint64_t, uint64_t>;

  static uint64_t keyOf(Location location) { return uint64_t{unsigned(location.bank) + 1} << 32 | location.place; }
  static uint64_t symbolOf(uint64_t key);

  uint64_t read(Location location) const;
  uint64_t read(const isa::Instruction& instruction, unsigned source, unsigned dword = 0) const;
  Location laneOf(isa::Operand vgpr, isa::Operand lane) const;
  Location scratchOf(const isa::Instruction& access) const;
  void run(const Item& item);
  bool isSpare(uint64_t key) const;

  const Code& code_;
  SpillLayout layout_;
  Values expected_, written_;
};

}  // namespace wavecc::backend
