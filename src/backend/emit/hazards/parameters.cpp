// A parameter load writes its register from outside the pipelines of other instructions, so it must wait until those
// that use the register are done with it.
#include <algorithm>

#include "backend/emit/hazards/hazards.h"
#include "isa/graphics.h"

namespace wavecc::backend {
namespace {

// The VGPRs that unfinished instructions may use.
struct State {
  bool join(const State& other) {
    bool grew = grow(byValu, other.byValu);
    grew |= grow(byMemory, other.byMemory);
    return grew;
  }

  Vgprs byValu, byMemory;
};

class ParameterHazards : public ForwardPass<State> {
 public:
  explicit ParameterHazards(const Code& code)
      : ForwardPass(code), waveSize_(code.waveSize), hasOwnMemoryWait_(code.chip.has(target::Feature::SplitCounters)) {}

  void visit(Item& item) {
    const isa::Encoding encoding = item.instruction.encoding;
    if (!item.hasInstruction() || encoding < isa::Encoding::Vop1) return;
    if (encoding == isa::Encoding::LdsDirect) {
      protect(item);
    } else if (isa::isVectorAlu(encoding)) {
      state.byMemory.reset();
      state.byValu |= usedBy(item.instruction);
    } else {
      // The hardware lets vector ALU instructions finish before it issues any of these.
      state.byValu.reset();
      if (encoding != isa::Encoding::Exp) state.byMemory |= usedBy(item.instruction);
    }
  }

 private:
  Vgprs usedBy(const isa::Instruction& instruction) const {
    return vgprsIn(isa::registersRead(instruction, waveSize_)) | vgprsIn(isa::registersWritten(instruction, waveSize_));
  }

  void protect(Item& item) {
    const unsigned result = isa::vgprIndex(item.instruction.results[0]);
    isa::ParameterControl control = isa::parameterControl(item.instruction);
    control.valuWait = state.byValu[result] ? 0 : isa::ParameterControl::kNoValuWait;
    control.skipsMemoryWait = hasOwnMemoryWait_ && !state.byMemory[result];
    item.instruction.modifiers.immediate = isa::immediateOf(control);
    item.dependencyWait = {};
    if (!hasOwnMemoryWait_ && state.byMemory[result]) item.dependencyWait.memoryVgprReads = 0;

    if (state.byValu[result]) state.byValu.reset();
    if (state.byMemory[result]) state.byMemory.reset();
  }

  unsigned waveSize_;
  bool hasOwnMemoryWait_;
};

}  // namespace

void avoidParameterHazards(Code& code) {
  const auto loadsParameter = [](const Item& item) { return item.instruction.opcode == isa::Opcode::lds_param_load; };
  if (!code.chip.has(target::Erratum::LdsDirectValu) || std::ranges::none_of(code.items, loadsParameter)) return;
  ParameterHazards hazards(code);
  walkToFixedPoint(code, hazards);
}

}  // namespace wavecc::backend
