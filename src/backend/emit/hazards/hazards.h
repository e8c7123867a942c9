// The passes that cure what the hardware does not interlock. docs/hardware.md gives each hazard's trigger.
//
// Each does nothing on a chip without its errata, and records its cures in the items.
#pragma once

#include "backend/emit/code.h"
#include "isa/register_sets.h"

namespace wavecc::backend {

void insertWaitStates(Code& code);
void avoidMemoryHazards(Code& code);
void avoidForwardingHazards(Code& code);
void avoidSgprReadHazards(Code& code);
void avoidParameterHazards(Code& code);
void avoidMatrixHazards(Code& code);

using isa::Sgprs;
using isa::Vgprs;

inline Sgprs vccSgprs() { return Sgprs(0b11) << unsigned(isa::Operand::VccLo); }

// Adds `more` to `set`, and gives whether that grew.
template <class Set>
bool grow(Set& set, const Set& more) {
  const bool grows = (more & ~set).any();
  set |= more;
  return grows;
}

inline bool leavesPart(const Item& item) { return item.instruction.opcode == isa::Opcode::s_setpc_b64; }

// What walkToFixedPoint asks of a pass, for one whose state is a plain value with `bool join(const State&)`.
template <typename State>
class ForwardPass {
 public:
  explicit ForwardPass(const Code& code) : labels_(code.arena, code.labelCount) {}

  void enter(LabelId label) { state = labels_[label]; }
  bool leave(LabelId label) { return labels_[label].join(state); }

 protected:
  State state{};

 private:
  IdVector<LabelId, State> labels_;
};

}  // namespace wavecc::backend
