// What the checks share: the program, each instruction's registers and waits, and the findings so far.
#pragma once

#include <string>
#include <vector>

#include "analysis/budget.h"
#include "analysis/program.h"
#include "check/check.h"
#include "isa/accesses.h"
#include "isa/waitcnt.h"

namespace wavecc::check {

class Inspection {
 public:
  Inspection(const analysis::Program& program, const Options& options);

  const analysis::Program& program() const { return program_; }
  const target::Chip& chip() const { return program_.chip(); }
  unsigned waveSize() const { return program_.waveSize(); }
  bool isStrict() const { return strict_; }
  analysis::Budget& budget() { return budget_; }

  const std::vector<uint32_t>& reachableInstructions() const { return reachable_; }
  const isa::Instruction& operator[](uint32_t index) const { return program_.instructions()[index]; }
  const isa::RegisterRanges& reads(uint32_t index) const { return accesses_[index].reads; }
  const isa::RegisterRanges& writes(uint32_t index) const { return accesses_[index].writes; }
  bool touches(uint32_t index, isa::RegisterRange range) const {
    return reads(index).overlaps(range) || writes(index).overlaps(range);
  }
  // Empty if that source is no register.
  isa::RegisterRange source(uint32_t index, unsigned place) const;
  // What the counters must have fallen to before the instruction goes on.
  const isa::Wait& wait(uint32_t index) const { return accesses_[index].wait; }

  // "the v_rcp_f32 at 0x40", for one finding to name the instruction that started the trouble.
  std::string describe(uint32_t index) const;

  // Keeps only the first finding of each kind for an instruction.
  void report(Finding::Kind kind, uint32_t index, std::string reason);
  void report(Finding finding) { findings_.push_back(std::move(finding)); }
  std::vector<Finding> takeFindings();

 private:
  struct Accesses {
    isa::RegisterRanges reads;
    isa::RegisterRanges writes;
    isa::Wait wait;
    EnumSet<Finding::Kind> reported;
  };

  const analysis::Program& program_;
  bool strict_;
  analysis::Budget budget_;
  std::vector<uint32_t> reachable_;
  std::vector<Accesses> accesses_;
  std::vector<Finding> findings_;
};

void checkInstructions(Inspection& inspection);
void checkWaits(Inspection& inspection);
void checkHazards(Inspection& inspection);
void checkLateReads(Inspection& inspection);
void checkSequences(Inspection& inspection);

}  // namespace wavecc::check
