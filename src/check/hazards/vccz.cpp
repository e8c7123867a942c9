// GCN's branches on VCC test a flag, VCCZ, which can disagree with the register.

#include <fmt/core.h>

#include "check/hazards/hazards.h"
#include "check/path_search.h"

namespace wavecc::check {
namespace {

using isa::Instruction;
using isa::Opcode;
using isa::RegisterRange;

bool testsVccz(const Instruction& instruction) {
  return instruction.opcode == Opcode::s_cbranch_vccz || instruction.opcode == Opcode::s_cbranch_vccnz;
}

}  // namespace

void checkVcczAfterScalarLoad(Inspection& inspection) {
  struct State {
    bool isBeforeWrite = false;
    bool covers(const State& other) const { return isBeforeWrite <= other.isBeforeWrite; }
  };
  PathSearch<State, Direction::Backward> search(inspection);
  for (const uint32_t branch : inspection.reachableInstructions()) {
    if (!testsVccz(inspection[branch])) continue;
    search.from(branch, {}, [&](State& state, uint32_t index) {
      if (inspection[index].encoding == isa::Encoding::Smem) {
        inspection.report(Finding::Kind::Hazard, branch,
                          fmt::format("VcczAfterScalarLoad: {} may spoil VCCZ; VCC must be written after a wait for it",
                                      inspection.describe(index)));
        return Path::Ends;
      }
      state.isBeforeWrite |= inspection.writes(index).overlaps(kVcc);
      return state.isBeforeWrite && inspection.wait(index)[isa::Counter::Lgkm] == 0 ? Path::Ends : Path::Continues;
    });
  }
}

void checkPartialVccWrite(Inspection& inspection) {
  PathSearch<Distance, Direction::Backward> search(inspection);
  for (const uint32_t branch : inspection.reachableInstructions()) {
    if (!testsVccz(inspection[branch])) continue;
    search.from(branch, {}, [&](Distance&, uint32_t index) {
      for (const RegisterRange written : inspection.writes(index))
        if (written.overlaps(kVcc) && written.count == 1)
          inspection.report(Finding::Kind::Hazard, branch,
                            fmt::format("PartialVccWrite: {} writes half of VCC, which leaves VCCZ as it was",
                                        inspection.describe(index)));
      return inspection.writes(index).overlaps(kVcc) ? Path::Ends : Path::Continues;
    });
  }
}

}  // namespace wavecc::check
