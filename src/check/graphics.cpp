// The rules of exports and parameter loads. docs/hardware.md gives each one.

#include <fmt/core.h>

#include "check/inspection.h"
#include "check/path_search.h"
#include "isa/graphics.h"
#include "isa/print.h"
#include "isa/waitcnt.h"

namespace wavecc::check {
namespace {

using isa::Encoding;
using isa::ExportControl;
using isa::Instruction;
using isa::Opcode;
using isa::RegisterRange;
using target::Erratum;

struct Count {
  uint8_t steps = 0;
  bool isOutOfOrder = false;

  bool covers(const Count& other) const { return steps <= other.steps && isOutOfOrder >= other.isOutOfOrder; }
};

// Exports of one kind finish in order, and the last of each kind says that it is.
enum class ExportKind : uint8_t { Pixel, Position, Primitive, Parameter };

ExportKind kindOf(const Instruction& instruction) {
  const unsigned target = isa::exportControl(instruction).target;
  if (target >= ExportControl::kParameter0) return ExportKind::Parameter;
  if (target == ExportControl::kPrimitive) return ExportKind::Primitive;
  return target >= ExportControl::kPosition0 && target < ExportControl::kPrimitive ? ExportKind::Position
                                                                                   : ExportKind::Pixel;
}

bool isLike(const Instruction& instruction, const Instruction& first) {
  if (instruction.encoding != Encoding::Exp || first.encoding != Encoding::Exp) return false;
  return kindOf(instruction) == kindOf(first);
}

class GraphicsChecker {
 public:
  explicit GraphicsChecker(Inspection& inspection)
      : inspection_(inspection), forward_(inspection.program()), backward_(inspection.program()) {}

  void check(uint32_t index) {
    const Instruction& instruction = inspection_[index];
    if (instruction.encoding == Encoding::Exp || instruction.modifiers.gds) checkLateReads(index);
    if (instruction.encoding == Encoding::Exp && kindOf(instruction) != ExportKind::Parameter) checkDone(index);
    if (instruction.encoding != Encoding::LdsDirect) return;
    if (inspection_.chip().has(Erratum::LdsDirectValu)) checkAfterValu(index);
    if (inspection_.chip().has(Erratum::LdsDirectMemory)) checkAfterMemory(index);
  }

 private:
  bool touches(uint32_t index, RegisterRange range) const {
    return inspection_.reads(index).overlaps(range) || inspection_.writes(index).overlaps(range);
  }

  void checkLateReads(uint32_t reader) {
    forward_.from(reader, {}, [&](Count& younger, uint32_t index) {
      const Instruction& instruction = inspection_[index];
      const isa::Wait wait = isa::waitOf(inspection_.chip(), instruction).value_or(isa::Wait());
      // The result of a GDS access shows that it has read its sources.
      const bool hasReturned = inspection_[reader].modifiers.gds && wait[isa::Counter::Lgkm] == 0;
      if (wait[isa::Counter::Exp] <= younger.steps || hasReturned) return Path::Ends;
      for (const RegisterRange read : inspection_.reads(reader)) {
        if (read.first == isa::Operand::M0 || !inspection_.writes(index).overlaps(read)) continue;
        inspection_.report(
            Finding::Kind::MissingWait, index,
            fmt::format("overwrites {}, which {} may still be reading; it needs a wait for expcnt({})",
                        isa::registerName(read.first, read.count), inspection_.describe(reader), younger.steps));
        return Path::Ends;
      }
      younger.steps += isLike(instruction, inspection_[reader]);
      return younger.steps < isa::counterMaximum(inspection_.chip(), isa::Counter::Exp) ? Path::Continues : Path::Ends;
    });
  }

  void checkDone(uint32_t first) {
    const bool isDone = isa::exportControl(inspection_[first]).done;
    forward_.from(first, {}, [&](Count&, uint32_t index) {
      const bool isAnother = isLike(inspection_[index], inspection_[first]);
      if (isDone && isAnother)
        inspection_.report(Finding::Kind::IllegalInstruction, index,
                           fmt::format("it follows {}, which was marked done", inspection_.describe(first)));
      if (!isDone && inspection_[index].opcode == Opcode::s_endpgm)
        inspection_.report(Finding::Kind::IllegalInstruction, first,
                           "it may be the last of its kind, but is not marked done");
      return isAnother ? Path::Ends : Path::Continues;
    });
  }

  void checkAfterValu(uint32_t load) {
    const unsigned allowed = isa::parameterControl(inspection_[load]).valuWait;
    if (allowed == 0) return;
    backward_.from(load, {}, [&](Count& between, uint32_t index) {
      const Instruction& instruction = inspection_[index];
      if (!isVectorAlu(instruction.encoding)) {
        const bool waits = instruction.opcode == Opcode::s_waitcnt_depctr &&
                           isa::unpackDependencyWait(instruction.modifiers.immediate).valuVgprWrites == 0;
        const bool loadWaits =
            instruction.encoding == Encoding::LdsDirect && isa::parameterControl(instruction).valuWait == 0;
        return waits || loadWaits || instruction.encoding >= Encoding::Exp ? Path::Ends : Path::Continues;
      }
      between.isOutOfOrder |= info(instruction.opcode).has(isa::Trait::Transcendental);
      if (!touches(index, {inspection_[load].results[0], 1})) {
        between.steps += instruction.dual != isa::DualSlot::X;
        return between.steps < isa::ParameterControl::kNoValuWait ? Path::Continues : Path::Ends;
      }
      if (const unsigned most = between.isOutOfOrder ? 0 : between.steps; allowed > most)
        inspection_.report(
            Finding::Kind::Hazard, load,
            fmt::format("LdsDirectValu: {} may still be using its result's register; it needs wait_vdst:{}",
                        inspection_.describe(index), most));
      return Path::Ends;
    });
  }

  void checkAfterMemory(uint32_t load) {
    backward_.from(load, {}, [&](Count&, uint32_t index) {
      const Instruction& instruction = inspection_[index];
      const bool waits = instruction.opcode == Opcode::s_waitcnt_depctr &&
                         isa::unpackDependencyWait(instruction.modifiers.immediate).memoryVgprReads == 0;
      if (waits || isVectorAlu(instruction.encoding) || instruction.encoding == Encoding::Exp) return Path::Ends;
      // A wait for the access itself serves too, and ACO counts on that.
      if (isa::waitOf(inspection_.chip(), instruction) && !inspection_.isStrict()) return Path::Ends;
      if (instruction.encoding < Encoding::Ds || !touches(index, {inspection_[load].results[0], 1}))
        return Path::Continues;
      inspection_.report(
          Finding::Kind::Hazard, load,
          fmt::format("LdsDirectMemory: {} may still be using its result's register; it needs a wait for "
                      "vm_vsrc(0)",
                      inspection_.describe(index)));
      return Path::Ends;
    });
  }

  Inspection& inspection_;
  PathSearch<Count> forward_;
  PathSearch<Count, Direction::Backward> backward_;
};

}  // namespace

void checkGraphics(Inspection& inspection) {
  GraphicsChecker checker(inspection);
  for (const uint32_t index : inspection.reachableInstructions()) checker.check(index);
}

}  // namespace wavecc::check
