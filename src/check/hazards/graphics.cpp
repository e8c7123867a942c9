// The hazards of parameter loads and exports.

#include <fmt/core.h>

#include "check/hazards/hazards.h"
#include "check/path_search.h"
#include "isa/graphics.h"

namespace wavecc::check {
namespace {

using isa::Encoding;
using isa::Instruction;
using isa::Opcode;

constexpr int32_t kExportingPriority = 2;

// What must follow a run of exports. Returns what is missing, or null.
const char* missingAfterExports(const Inspection& inspection, uint32_t last) {
  const size_t end = inspection.program().instructions().size();
  uint32_t index = last + 1;
  const auto isNext = [&](Opcode opcode) { return index < end && inspection[index].opcode == opcode; };
  if (!isNext(Opcode::s_setprio) || inspection[index++].modifiers.immediate != 0) return "s_setprio 0";
  const bool waits = index < end && inspection.wait(index)[isa::Counter::Exp] == 0;
  index += waits;
  unsigned waitStates = 0;
  while (isNext(Opcode::s_nop)) waitStates += waitStatesOf(inspection[index++]);
  if (waitStates < 2) return "two wait states at priority 0";
  return waits || isNext(Opcode::s_endpgm) ? nullptr : "a wait for expcnt(0) at priority 0";
}

}  // namespace

void checkLdsDirectValu(Inspection& inspection) {
  struct Between {
    uint8_t valus = 0;
    bool isOutOfOrder = false;
    bool covers(const Between& other) const { return valus <= other.valus && isOutOfOrder >= other.isOutOfOrder; }
  };
  PathSearch<Between, Direction::Backward> search(inspection);
  for (const uint32_t load : inspection.reachableInstructions()) {
    if (inspection[load].encoding != Encoding::LdsDirect) continue;
    const unsigned allowed = isa::parameterControl(inspection[load]).valuWait;
    // ACO stops looking at the distance that it waits for, even past a transcendental.
    const unsigned reach = inspection.isStrict() ? isa::ParameterControl::kNoValuWait : allowed;
    search.from(load, {}, [&](Between& between, uint32_t index) {
      const Instruction& instruction = inspection[index];
      if (!isValu(instruction))
        return dependenciesOf(inspection, index).valuVgprWrites == 0 ? Path::Ends : Path::Continues;
      between.isOutOfOrder |= info(instruction.opcode).has(isa::Trait::Transcendental);
      if (!inspection.touches(index, {inspection[load].results[0], 1})) {
        between.valus += instruction.dual != isa::DualSlot::X;
        return between.valus < reach ? Path::Continues : Path::Ends;
      }
      if (const unsigned most = between.isOutOfOrder ? 0 : between.valus; allowed > most)
        inspection.report(
            Finding::Kind::Hazard, load,
            fmt::format("LdsDirectValu: {} may still be using its result's register; it needs wait_vdst:{}",
                        inspection.describe(index), most));
      return Path::Ends;
    });
  }
}

void checkLdsDirectMemory(Inspection& inspection) {
  const auto waitsForMemory = [&](const Instruction& instruction) {
    if (instruction.encoding != Encoding::LdsDirect) return explicitDependencies(instruction).memoryVgprReads == 0;
    return inspection.chip().has(target::Feature::SplitCounters) && !isa::parameterControl(instruction).skipsMemoryWait;
  };
  PathSearch<Distance, Direction::Backward> search(inspection);
  for (const uint32_t load : inspection.reachableInstructions()) {
    if (inspection[load].encoding != Encoding::LdsDirect || waitsForMemory(inspection[load])) continue;
    search.from(load, {}, [&](Distance&, uint32_t index) {
      const Instruction& instruction = inspection[index];
      if (waitsForMemory(instruction) || isValu(instruction) || instruction.encoding == Encoding::Exp)
        return Path::Ends;
      // A wait for the access itself serves too, and ACO counts on that.
      if (isa::waitOf(inspection.chip(), instruction) && !inspection.isStrict()) return Path::Ends;
      if (instruction.encoding < Encoding::Ds || !inspection.touches(index, {inspection[load].results[0], 1}))
        return Path::Continues;
      inspection.report(
          Finding::Kind::Hazard, load,
          fmt::format("LdsDirectMemory: {} may still be using its result's register; it needs a wait for vm_vsrc(0)",
                      inspection.describe(index)));
      return Path::Ends;
    });
  }
}

void checkExportPriority(Inspection& inspection) {
  PathSearch<Distance, Direction::Backward> search(inspection);
  const size_t end = inspection.program().instructions().size();
  for (const uint32_t last : inspection.reachableInstructions()) {
    if (inspection[last].encoding != Encoding::Exp) continue;
    if (last + 1 < end && inspection[last + 1].encoding == Encoding::Exp) continue;
    const auto report = [&](const char* missing, const char* place) {
      inspection.report(Finding::Kind::Hazard, last, fmt::format("ExportPriority: it needs {} {} it", missing, place));
    };
    if (const char* missing = missingAfterExports(inspection, last)) report(missing, "after");
    search.from(last, {}, [&](Distance&, uint32_t index) {
      const bool sets = inspection[index].opcode == Opcode::s_setprio;
      // Another part may have run before this code, and raised the priority.
      const bool isUnset = !sets && inspection.isStrict() && inspection.program().isEntry(index);
      if (isUnset || (sets && inspection[index].modifiers.immediate < kExportingPriority))
        report("s_setprio 2", "before");
      return sets ? Path::Ends : Path::Continues;
    });
  }
}

}  // namespace wavecc::check
