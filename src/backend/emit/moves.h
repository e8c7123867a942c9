// Turns a set of moves that happen at once into instructions, between registers and spill slots alike.
#pragma once

#include "backend/emit/code.h"

namespace wavecc::backend {

struct Location {
  Bank bank;
  uint32_t place;

  bool operator==(const Location&) const = default;
};

// Of a register. A slot has none.
inline isa::Operand operandOf(Location location) {
  return location.bank == Bank::Scalar ? isa::sgpr(location.place) : isa::vgpr(location.place);
}

inline Location locationOf(isa::Operand fixed) {
  return isa::isVgpr(fixed) ? Location{Bank::Vector, isa::vgprIndex(fixed)} : Location{Bank::Scalar, uint32_t(fixed)};
}

// Where the slots and the spare VGPRs are.
struct SpillLayout {
  uint32_t firstSlotVgpr = 0;
  uint32_t firstSpareVgpr = 0;
  uint32_t scratchOffset = 0;
};

class Mover {
 public:
  Mover(Code& code, const Allocation& allocation, SpillLayout layout);

  void add(Location to, Location from);
  void add(Location to, uint32_t constant) { constants_.push({to, constant}); }
  bool empty() const { return moves_.empty() && constants_.empty(); }

  // Emits the moves, none of which changes SCC, and forgets them.
  void flush(Origin origin);

  uint32_t copies() const { return copies_; }

 private:
  struct Move {
    Location to, from;
    bool done = false;
  };
  struct Constant {
    Location to;
    uint32_t bits;
  };
  struct Place {
    uint32_t readers = 0;
    uint32_t writer = UINT32_MAX;  // The index of the move.
  };

  Place& placeOf(Location location) { return places_[location.place * kBankCount + unsigned(location.bank)]; }
  Location spare(Bank bank, unsigned index);

  void emitChain(uint32_t index);
  void emitCycle(uint32_t index);
  void emitMove(Location to, Location from);
  void write(Location to, isa::Operand from, uint32_t literal = 0);
  void accessScratch(uint32_t slot, isa::Operand loaded, isa::Operand stored);
  bool widenLastMove(isa::Operand to, isa::Operand from);
  void swap(isa::Operand a, isa::Operand b);
  void emit(isa::Instruction instruction, uint32_t literal = 0);

  Code& code_;
  SpillLayout layout_;
  Vector<Move> moves_;
  Vector<Constant> constants_;
  Vector<Place> places_;
  Origin origin_ = Origin::Unknown;
  uint32_t firstItem_ = 0;  // Of this flush.
  uint32_t copies_ = 0;
};

}  // namespace wavecc::backend
