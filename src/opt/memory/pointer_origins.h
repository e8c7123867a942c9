// Finds where a kernel's pointers come from: the local that each is into, and the spaces that a generic one may be in.
//
// A local escapes unless every value made from its address is only moved, compared, merged with others into the same
// local, or used as an address. One that does not escape needs no address at all, since any would do.
#pragma once

#include "ir/function.h"

namespace wavecc::opt {

using LocalId = Id<struct LocalTag>;
using Spaces = EnumSet<ir::Space, uint16_t>;

class PointerOrigins {
 public:
  explicit PointerOrigins(const ir::Function& function);

  LocalId localOf(ir::Value pointer) const { return facts_[pointer].local; }
  // Empty if the value is not known to be a generic pointer. Space::Generic stands for any that it may also be in.
  Spaces spacesOf(ir::Value pointer) const { return facts_[pointer].spaces; }
  bool escapes(LocalId local) const { return escapes_[local]; }

  // The operand of a Scratch or Generic access that holds its pointer.
  unsigned pointerOperand(const ir::Instruction& access) const {
    return access.space == ir::Space::Generic && !isInWindow_ ? 0 : 1;
  }

 private:
  struct Facts {
    LocalId local;
    Spaces spaces;

    bool operator==(const Facts&) const = default;
  };

  bool settle(bool distrustsUnknown);
  Facts derive(ir::Value value, bool distrustsUnknown) const;
  Facts merge(std::span<const ir::Value> inputs, bool distrustsUnknown) const;
  bool isHarmless(ir::Value user, std::span<const ir::Value> operands, unsigned index) const;
  bool mayMergeWith(ir::Value other, LocalId local) const;

  const ir::Function& function_;
  bool isInWindow_;  // Pointers have 32 bits.
  IdVector<ir::Value, Facts> facts_;
  IdVector<LocalId, bool> escapes_;
};

}  // namespace wavecc::opt
