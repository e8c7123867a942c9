#include "analysis/liveness/liveness.h"

#include <algorithm>
#include <utility>

#include "isa/accesses.h"

namespace wavecc::analysis {
namespace {

using isa::Instruction;
using isa::Operand;
using isa::Trait;
using enum isa::Opcode;

constexpr unsigned kMostRegisters = RegisterSet().size();
constexpr unsigned kResultOpsel = 8;
constexpr unsigned kStepsPerRange = 16;  // For the memory that it takes.

// For each register, one more than the instruction that made its value, so that the launch is zero.
using Writers = std::array<uint32_t, kMostRegisters>;

// Whether it keeps some lanes or bits of its result, without computing anything from them.
bool writesInPart(const Instruction& instruction, unsigned waveSize) {
  const Operand result = instruction.results[0];
  if (!isVgpr(result) || std::ranges::count(instruction.sources, result)) return false;
  if (info(instruction.opcode).has(Trait::WritesSource)) return false;
  if (isVectorAlu(instruction.encoding) && (instruction.modifiers.opsel & kResultOpsel)) return true;
  const bool mayKeep =
      info(instruction.opcode).has(Trait::ReadsResult) || instruction.modifiers.extension != isa::Extension::None;
  return mayKeep && isa::registersRead(instruction, waveSize).overlaps({result, 1});
}

class Analysis {
 public:
  Analysis(const Program& program, Bank bank, std::span<const Stretch> paths, Budget budget)
      : program_(program),
        bank_(bank),
        paths_(paths),
        budget_(budget),
        uses_(result_.byInstruction),
        liveIn_(paths.size()) {
    uses_.resize(program.instructions().size());
  }

  Liveness run(uint32_t launched) {
    uint64_t edges = 0;
    for (const Stretch& stretch : paths_) edges += stretch.successors.size();
    stepsPerWalk_ = uses_.size() + edges;
    budget_.spendOrFail(kMostRegisters * (paths_.size() + edges));  // For the writers.
    findAccesses();
    for (bool grows = true; grows;) {
      budget_.spendOrFail(stepsPerWalk_);
      grows = false;
      for (size_t index = paths_.size(); index-- > 0;) grows |= walkBack(index);
    }
    dropUnwritten(launched);
    // The second walk knows what comes round a loop.
    std::vector<Writers> writers(paths_.size());
    for (unsigned walk = 0; walk < 2; ++walk) findRanges(writers);
    for (uint32_t i = 0; i < uses_.size(); ++i) {
      if (uses_[i].live.count() <= result_.peak) continue;
      result_.peak = uint32_t(uses_[i].live.count());
      result_.peakInstruction = i;
    }
    return std::move(result_);
  }

 private:
  unsigned numberOf(Operand operand) const {
    if (bank_ == Bank::Vector) return isVgpr(operand) ? std::min(vgprIndex(operand), kMostRegisters) : kMostRegisters;
    return unsigned(operand) < program_.chip().limits.sgprs ? unsigned(operand) : kMostRegisters;
  }

  RegisterSet setOf(const isa::RegisterRanges& ranges) const {
    RegisterSet set;
    for (const isa::RegisterRange range : ranges)
      for (unsigned i = 0; i < range.count; ++i)
        if (const unsigned number = numberOf(range.first + i); number < kMostRegisters) set.set(number);
    return set;
  }

  // The first part of a value goes into a register of junk. So a partial write needs the rest only if nothing has read
  // that yet, or if the register is a store of spilled SGPRs.
  void findAccesses() {
    RegisterSet unread;
    RegisterSet holdsScalars;
    for (uint32_t i = 0; i < uses_.size(); ++i) {
      const Instruction& instruction = program_.instructions()[i];
      RegisterSet read = setOf(isa::registersRead(instruction, program_.waveSize()));
      const RegisterSet written = setOf(isa::registersWritten(instruction, program_.waveSize()));
      if (writesInPart(instruction, program_.waveSize()))
        read = (read & ~written) | (written & (unread | holdsScalars));
      unread = (unread & ~read) | written;
      holdsScalars = instruction.opcode == v_writelane_b32 ? holdsScalars | written : holdsScalars & ~written;
      RegisterUse& use = uses_[i - (instruction.dual == isa::DualSlot::Y)];
      use.read |= read;
      use.written |= written;
    }
  }

  bool walkBack(size_t index) {
    const Stretch& stretch = paths_[index];
    RegisterSet live;
    for (const uint32_t next : stretch.successors) live |= liveIn_[next];
    for (uint32_t i = stretch.end; i-- > stretch.first;) {
      RegisterUse& use = uses_[i];
      live = (live & ~use.written) | use.read;
      use.live = live | use.written;
    }
    return std::exchange(liveIn_[index], live) != live;
  }

  void dropUnwritten(uint32_t launched) {
    std::vector<RegisterSet> filled(paths_.size(), ~(~RegisterSet() << launched));  // At the start of each stretch.
    for (bool grows = true; grows;) {
      budget_.spendOrFail(stepsPerWalk_);
      grows = false;
      for (size_t index = 0; index < paths_.size(); ++index) {
        RegisterSet set = filled[index];
        for (uint32_t i = paths_[index].first; i < paths_[index].end; ++i) set |= uses_[i].written;
        for (const uint32_t next : paths_[index].successors) {
          grows |= (set & ~filled[next]).any();
          filled[next] |= set;
        }
      }
    }
    for (size_t index = 0; index < paths_.size(); ++index)
      for (uint32_t i = paths_[index].first; i < paths_[index].end; ++i)
        uses_[i].live &= (filled[index] |= uses_[i].written) | uses_[i].read;
  }

  void recordWrites(uint32_t i, Writers& writers) const {
    const Instruction& instruction = program_.instructions()[i];
    const isa::Opcode opcode = instruction.opcode;
    const bool isCopy = (opcode == v_mov_b32 || opcode == s_mov_b32 || opcode == s_mov_b64) &&
                        instruction.modifiers.extension == isa::Extension::None;
    for (const isa::RegisterRange range : isa::registersWritten(instruction, program_.waveSize())) {
      for (unsigned k = 0; k < range.count; ++k) {
        const unsigned to = numberOf(range.first + k);
        const unsigned from = isCopy ? numberOf(instruction.sources[0] + k) : kMostRegisters;
        if (to < kMostRegisters) writers[to] = from < kMostRegisters ? writers[from] : i + 1;
      }
    }
  }

  // Lengthens the register's last range if this one only carries it on.
  void addRange(LiveRange range, std::vector<size_t>& lastOf) {
    std::vector<LiveRange>& ranges = result_.ranges;
    size_t& last = lastOf[range.number];
    if (last < ranges.size() && ranges[last].end == range.first && ranges[last].writer == range.writer) {
      ranges[last].end = range.end;
      return;
    }
    budget_.spendOrFail(kStepsPerRange);
    last = ranges.size();
    ranges.push_back(range);
  }

  void findRanges(std::vector<Writers>& atStart) {
    result_.ranges.clear();
    std::vector<size_t> lastOf(kMostRegisters, SIZE_MAX);
    for (size_t index = 0; index < paths_.size(); ++index) {
      Writers writers = atStart[index];
      for (uint32_t i = paths_[index].first; i < paths_[index].end;) {
        const uint32_t first = i;
        do {
          recordWrites(i++, writers);
        } while (program_.instructions()[i - 1].dual == isa::DualSlot::X);
        for (uint32_t number = 0; number < kMostRegisters; ++number)
          if (uses_[first].live[number]) addRange({number, first, i, writers[number] - 1}, lastOf);
      }
      for (const uint32_t next : paths_[index].successors)
        for (unsigned number = 0; number < kMostRegisters; ++number)
          atStart[next][number] = std::max(atStart[next][number], writers[number]);
    }
  }

  const Program& program_;
  Bank bank_;
  std::span<const Stretch> paths_;
  Budget budget_;
  uint64_t stepsPerWalk_ = 0;
  Liveness result_;
  std::vector<RegisterUse>& uses_;
  std::vector<RegisterSet> liveIn_;  // For each stretch.
};

}  // namespace

Liveness livenessOf(const Program& program, Bank bank, std::span<const Stretch> paths, uint32_t launched,
                    Budget budget) {
  return Analysis(program, bank, paths, budget).run(launched);
}

}  // namespace wavecc::analysis
