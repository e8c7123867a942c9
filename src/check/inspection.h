// What the checks share: the program, each instruction's registers, and the findings so far.
#pragma once

#include <string>
#include <vector>

#include "analysis/program.h"
#include "check/check.h"
#include "isa/accesses.h"

namespace wavecc::check {

class Inspection {
 public:
  Inspection(const analysis::Program& program, bool strict);

  const analysis::Program& program() const { return program_; }
  const target::Chip& chip() const { return program_.chip(); }
  unsigned waveSize() const { return program_.waveSize(); }
  bool isStrict() const { return strict_; }

  const std::vector<uint32_t>& reachableInstructions() const { return reachable_; }
  const isa::Instruction& operator[](uint32_t index) const { return program_.instructions()[index]; }
  const isa::RegisterRanges& reads(uint32_t index) const { return accesses_[index].reads; }
  const isa::RegisterRanges& writes(uint32_t index) const { return accesses_[index].writes; }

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
    EnumSet<Finding::Kind> reported;
  };

  const analysis::Program& program_;
  bool strict_;
  std::vector<uint32_t> reachable_;
  std::vector<Accesses> accesses_;
  std::vector<Finding> findings_;
};

void checkInstructions(Inspection& inspection);
void checkWaits(Inspection& inspection);
void checkHazards(Inspection& inspection);
void checkGraphics(Inspection& inspection);

}  // namespace wavecc::check
