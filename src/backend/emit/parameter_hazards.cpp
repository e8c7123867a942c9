// A parameter load writes its register from outside the pipelines of other instructions, so it must wait until those
// that use the register are done with it. docs/hardware.md has the triggers.
#include <algorithm>
#include <bitset>

#include "backend/emit/code.h"
#include "isa/accesses.h"
#include "isa/graphics.h"

namespace wavecc::backend {
namespace {

using Vgprs = std::bitset<256>;

// The VGPRs that unfinished instructions may use.
struct State {
  Vgprs byValu, byMemory;
};

class ParameterHazards {
 public:
  explicit ParameterHazards(const Code& code) : waveSize_(code.waveSize), labels_(code.arena, code.labelCount) {}

  void enter(LabelId label, bool fallsIn) {
    if (fallsIn) leave(label);
    state_ = labels_[label];
  }

  bool leave(LabelId label) {
    State& there = labels_[label];
    const bool grows = (state_.byValu & ~there.byValu).any() || (state_.byMemory & ~there.byMemory).any();
    there = {there.byValu | state_.byValu, there.byMemory | state_.byMemory};
    return grows;
  }

  void visit(Item& item) {
    const isa::Encoding encoding = item.instruction.encoding;
    if (!item.hasInstruction() || encoding < isa::Encoding::Vop1) return;
    if (encoding == isa::Encoding::LdsDirect) {
      protect(item);
    } else if (isa::isVectorAlu(encoding)) {
      state_.byMemory.reset();
      mark(state_.byValu, item.instruction);
    } else {
      // The hardware lets vector ALU instructions finish before it issues any of these.
      state_.byValu.reset();
      if (encoding != isa::Encoding::Exp) mark(state_.byMemory, item.instruction);
    }
  }

 private:
  void mark(Vgprs& set, const isa::Instruction& instruction) const {
    for (const auto accesses : {isa::registersRead, isa::registersWritten})
      for (const isa::RegisterRange range : accesses(instruction, waveSize_))
        for (unsigned i = 0; isa::isVgpr(range.first) && i < range.count; ++i)
          set[isa::vgprIndex(range.first) + i] = true;
  }

  void protect(Item& item) {
    const unsigned result = isa::vgprIndex(item.instruction.results[0]);
    isa::ParameterControl control = isa::parameterControl(item.instruction);
    control.valuWait = state_.byValu[result] ? 0 : isa::ParameterControl::kNoValuWait;
    item.instruction.modifiers.immediate = isa::immediateOf(control);
    if (state_.byValu[result]) state_.byValu.reset();

    item.dependencyWait = {};
    if (!state_.byMemory[result]) return;
    item.dependencyWait.memoryVgprReads = 0;
    state_.byMemory.reset();
  }

  unsigned waveSize_;
  State state_;
  IdVector<LabelId, State> labels_;
};

}  // namespace

void avoidParameterHazards(Code& code) {
  const auto loadsParameter = [](const Item& item) { return item.instruction.opcode == isa::Opcode::lds_param_load; };
  if (!code.chip.has(target::Erratum::LdsDirectValu) || std::ranges::none_of(code.items, loadsParameter)) return;
  ParameterHazards hazards(code);
  walkToFixedPoint(code, hazards);
}

}  // namespace wavecc::backend
