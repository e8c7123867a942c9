// gfx10.1's hazards, in which one unit writes what an earlier instruction of another unit has yet to read.

#include <fmt/core.h>

#include <algorithm>

#include "analysis/queues.h"
#include "check/hazards/hazards.h"
#include "check/path_search.h"
#include "isa/text/print.h"

namespace wavecc::check {
namespace {

using analysis::kQueues;
using analysis::Queue;
using analysis::Queues;
using analysis::queuesOf;
using isa::Counter;
using isa::Encoding;
using isa::Instruction;
using isa::Opcode;
using isa::Operand;
using isa::RegisterRange;
using isa::Trait;

// Reports it if `writer` writes an SGPR that `reader` reads.
bool overwrites(Inspection& inspection, uint32_t writer, uint32_t reader, const char* erratum, const char* cure) {
  for (const RegisterRange written : inspection.writes(writer)) {
    if (!written.overlaps(kAllSgprs) || !inspection.reads(reader).overlaps(written)) continue;
    // LLVM looks only at the results that a scalar instruction names.
    if (isSalu(inspection[writer]) && written.first != inspection[writer].results[0] && !inspection.isStrict())
      continue;
    inspection.report(Finding::Kind::Hazard, writer,
                      fmt::format("{}: it overwrites {}, which {} may still be reading; it needs {}", erratum,
                                  isa::registerName(written.first, written.count), inspection.describe(reader), cure));
    return true;
  }
  return false;
}

enum class Memory : uint8_t { None, Lds, Vector };

Memory memoryOf(const Instruction& instruction) {
  if (instruction.encoding == Encoding::Ds) return Memory::Lds;
  return isVectorMemory(instruction.encoding) && instruction.encoding != Encoding::Flat ? Memory::Vector : Memory::None;
}

}  // namespace

void checkVmemToScalarWrite(Inspection& inspection) {
  struct Pending {
    Queues queues;
    bool covers(const Pending& other) const { return (queues & other.queues) == other.queues; }
  };
  PathSearch<Pending> search(inspection);
  for (const uint32_t reader : inspection.reachableInstructions()) {
    const Queues queues = queuesOf(inspection.chip(), inspection[reader]);
    if (inspection[reader].encoding < Encoding::Ds || queues.empty()) continue;
    search.from(reader, {queues}, [&](Pending& pending, uint32_t index) {
      const Instruction& instruction = inspection[index];
      for (const Queue queue : kQueues)
        if (inspection.wait(index)[counterOf(inspection.chip(), queue)] == 0) pending.queues = pending.queues - queue;
      // LLVM takes this to settle stores too.
      const bool waitsForAll = instruction.opcode == Opcode::s_waitcnt && instruction.modifiers.immediate == 0;
      if (isValu(instruction) || pending.queues.empty() || explicitDependencies(instruction).memoryVgprReads == 0 ||
          (waitsForAll && !inspection.isStrict()))
        return Path::Ends;
      return overwrites(inspection, index, reader, "VmemToScalarWrite", "a wait for vm_vsrc(0)") ? Path::Ends
                                                                                                 : Path::Continues;
    });
  }
}

void checkSmemToVectorWrite(Inspection& inspection) {
  PathSearch<Distance> search(inspection);
  for (const uint32_t reader : inspection.reachableInstructions()) {
    if (inspection[reader].encoding != Encoding::Smem) continue;
    search.from(reader, {}, [&](Distance&, uint32_t index) {
      const Instruction& instruction = inspection[index];
      const bool hasResult = instruction.results[0] != Operand::None || inspection.writes(index).size();
      if ((isSalu(instruction) && hasResult) || inspection.wait(index)[Counter::Lgkm] == 0) return Path::Ends;
      const bool isHazard = isValu(instruction) && overwrites(inspection, index, reader, "SmemToVectorWrite",
                                                              "a scalar instruction before it");
      return isHazard ? Path::Ends : Path::Continues;
    });
  }
}

void checkVcmpxExecWar(Inspection& inspection) {
  PathSearch<Distance, Direction::Backward> search(inspection);
  for (const uint32_t writer : inspection.reachableInstructions()) {
    if (!isValu(inspection[writer]) || !inspection.writes(writer).overlaps(kExec)) continue;
    search.from(writer, {}, [&](Distance&, uint32_t index) {
      const Instruction& instruction = inspection[index];
      if (isValu(instruction)) {
        const bool writesSgpr =
            inspection.writes(index).overlaps(kAllSgprs) || std::ranges::count(instruction.results, Operand::Null);
        return writesSgpr ? Path::Ends : Path::Continues;
      }
      if (explicitDependencies(instruction).saluSgprWrites == 0) return Path::Ends;
      const bool isHazard = (isSalu(instruction) || inspection.isStrict()) &&
                            overwrites(inspection, writer, index, "VcmpxExecWar", "a wait for sa_sdst(0)");
      return isHazard ? Path::Ends : Path::Continues;
    });
  }
}

void checkLdsBranchVmemWar(Inspection& inspection) {
  struct State {
    bool hasBranched = false;
    bool covers(const State& other) const { return hasBranched >= other.hasBranched; }
  };
  PathSearch<State> search(inspection);
  for (const uint32_t first : inspection.reachableInstructions()) {
    const Memory memory = memoryOf(inspection[first]);
    if (memory == Memory::None) continue;
    search.from(first, {}, [&](State& state, uint32_t index) {
      const Instruction& instruction = inspection[index];
      state.hasBranched |= info(instruction.opcode).traits.hasAny({Trait::Branch, Trait::IndirectBranch});
      if (memoryOf(instruction) == Memory::None)
        return inspection.wait(index)[Counter::Vs] == 0 ? Path::Ends : Path::Continues;
      if (state.hasBranched && memoryOf(instruction) != memory)
        inspection.report(Finding::Kind::Hazard, index,
                          fmt::format("LdsBranchVmemWar: a branch lies between it and {}; it needs a wait for vscnt(0)",
                                      inspection.describe(first)));
      return Path::Ends;
    });
  }
}

}  // namespace wavecc::check
