// Instructions that must come in a certain order on every path: exports, and the two halves of a split barrier.

#include <fmt/core.h>

#include "check/export_kind.h"
#include "check/inspection.h"
#include "check/path_search.h"

namespace wavecc::check {
namespace {

using isa::Opcode;

class SequenceChecker {
 public:
  explicit SequenceChecker(Inspection& inspection)
      : inspection_(inspection), forward_(inspection), backward_(inspection) {}

  void check(uint32_t index) {
    const ExportKind kind = exportKindOf(inspection_[index]);
    // Each row of a mesh shader's outputs has a last export of its own.
    if (kind != ExportKind::None && kind != ExportKind::Parameter && !inspection_[index].modifiers.indexEnable)
      checkDone(index);
    if (inspection_[index].opcode == Opcode::s_barrier_signal) checkSignal(index);
    if (inspection_[index].opcode == Opcode::s_barrier_wait) checkWait(index);
  }

 private:
  void checkDone(uint32_t first) {
    const bool isDone = isa::exportControl(inspection_[first]).done;
    forward_.from(first, {}, [&](Distance&, uint32_t index) {
      const bool isAnother = exportKindOf(inspection_[index]) == exportKindOf(inspection_[first]);
      if (isDone && isAnother)
        inspection_.report(Finding::Kind::IllegalInstruction, index,
                           fmt::format("it follows {}, which was marked done", inspection_.describe(first)));
      if (!isDone && inspection_[index].opcode == Opcode::s_endpgm)
        inspection_.report(Finding::Kind::IllegalInstruction, first,
                           "it may be the last of its kind, but is not marked done");
      return isAnother ? Path::Ends : Path::Continues;
    });
  }

  void checkSignal(uint32_t signal) {
    forward_.from(signal, {}, [&](Distance&, uint32_t index) {
      const Opcode opcode = inspection_[index].opcode;
      if (opcode == Opcode::s_barrier_signal || opcode == Opcode::s_endpgm)
        inspection_.report(Finding::Kind::MissingWait, index,
                           fmt::format("no s_barrier_wait lies between it and {}", inspection_.describe(signal)));
      return opcode == Opcode::s_barrier_signal || opcode == Opcode::s_barrier_wait ? Path::Ends : Path::Continues;
    });
  }

  void checkWait(uint32_t wait) {
    const auto report = [&] {
      inspection_.report(Finding::Kind::IllegalInstruction, wait, "the wave may get here with no s_barrier_signal");
    };
    if (inspection_.program().isEntry(wait)) report();
    backward_.from(wait, {}, [&](Distance&, uint32_t index) {
      const Opcode opcode = inspection_[index].opcode;
      if (opcode == Opcode::s_barrier_signal) return Path::Ends;
      if (opcode != Opcode::s_barrier_wait && !inspection_.program().isEntry(index)) return Path::Continues;
      report();
      return Path::Ends;
    });
  }

  Inspection& inspection_;
  PathSearch<Distance> forward_;
  PathSearch<Distance, Direction::Backward> backward_;
};

}  // namespace

void checkSequences(Inspection& inspection) {
  SequenceChecker checker(inspection);
  for (const uint32_t index : inspection.reachableInstructions()) checker.check(index);
}

}  // namespace wavecc::check
