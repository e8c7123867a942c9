// Exports, GDS accesses and gfx6's stores read registers long after they issue. Finds writes that do not wait for them.

#include <fmt/core.h>

#include "analysis/queues.h"
#include "check/export_kind.h"
#include "check/inspection.h"
#include "check/path_search.h"
#include "isa/text/print.h"

namespace wavecc::check {
namespace {

using analysis::Queue;
using analysis::queuesOf;
using isa::Counter;
using isa::Instruction;
using isa::RegisterRange;

class LateReadChecker {
 public:
  explicit LateReadChecker(Inspection& inspection) : inspection_(inspection), search_(inspection) {}

  void check(uint32_t index) {
    const Instruction& instruction = inspection_[index];
    isa::RegisterRanges late;
    if (readsDataLate(instruction)) {
      late.push(inspection_.source(index, kData));
    } else if (instruction.encoding == isa::Encoding::Exp || instruction.modifiers.gds) {
      for (const RegisterRange read : inspection_.reads(index))
        if (read.first != isa::Operand::M0) late.push(read);
    }
    if (late.size()) follow(index, late);
  }

 private:
  static constexpr unsigned kData = 3;

  struct Younger {
    uint8_t readers = 0;   // That expcnt counts in order with it.
    uint8_t accesses = 0;  // To vector memory.

    bool covers(const Younger& other) const { return readers <= other.readers && accesses <= other.accesses; }
  };

  bool readsDataLate(const Instruction& instruction) const {
    return isVectorMemory(instruction.encoding) && isVgpr(instruction.sources[kData]) &&
           inspection_.chip().has(target::Erratum::LateStoreData);
  }

  bool areInOrder(const Instruction& first, const Instruction& second) const {
    if (readsDataLate(first)) return readsDataLate(second);
    return exportKindOf(first) != ExportKind::None && exportKindOf(first) == exportKindOf(second);
  }

  // An access that has finished has also read its sources.
  bool hasRead(const Instruction& reader, Younger younger, const isa::Wait& wait) const {
    return wait[Counter::Exp] <= younger.readers || (reader.modifiers.gds && wait[Counter::Lgkm] == 0) ||
           (readsDataLate(reader) && wait[Counter::Vm] <= younger.accesses);
  }

  void follow(uint32_t reader, const isa::RegisterRanges& late) {
    const target::Chip& chip = inspection_.chip();
    search_.from(reader, {}, [&](Younger& younger, uint32_t index) {
      if (hasRead(inspection_[reader], younger, inspection_.wait(index))) return Path::Ends;
      for (const RegisterRange read : late) {
        if (!inspection_.writes(index).overlaps(read)) continue;
        inspection_.report(
            Finding::Kind::MissingWait, index,
            fmt::format("overwrites {}, which {} may still be reading; it needs a wait for expcnt({})",
                        isa::registerName(read.first, read.count), inspection_.describe(reader), younger.readers));
        return Path::Ends;
      }
      younger.readers += areInOrder(inspection_[reader], inspection_[index]);
      younger.accesses += readsDataLate(inspection_[reader]) && queuesOf(chip, inspection_[index]).has(Queue::Vector);
      const bool mayBePending = younger.readers < isa::counterMaximum(chip, Counter::Exp) &&
                                younger.accesses < isa::counterMaximum(chip, Counter::Vm);
      return mayBePending ? Path::Continues : Path::Ends;
    });
  }

  Inspection& inspection_;
  PathSearch<Younger> search_;
};

}  // namespace

void checkLateReads(Inspection& inspection) {
  LateReadChecker checker(inspection);
  for (const uint32_t index : inspection.reachableInstructions()) checker.check(index);
}

}  // namespace wavecc::check
