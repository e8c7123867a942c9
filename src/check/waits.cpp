// Finds uses of a load's registers on paths where no wait has yet proved the load finished.

#include <fmt/core.h>

#include <string_view>
#include <utility>
#include <vector>

#include "analysis/queues.h"
#include "check/exec_history.h"
#include "check/inspection.h"
#include "check/path_search.h"
#include "isa/text/print.h"

namespace wavecc::check {
namespace {

using analysis::keepsItsPlace;
using analysis::kQueues;
using analysis::nameOf;
using analysis::Queue;
using analysis::Queues;
using analysis::queuesOf;
using isa::Encoding;
using isa::Instruction;
using isa::Opcode;
using isa::RegisterRange;
using isa::Trait;

bool keepsToActiveLanes(const Instruction& instruction) {
  const isa::OpcodeInfo& opcode = info(instruction.opcode);
  if (instruction.opcode == Opcode::v_readfirstlane_b32) return true;
  return opcode.has(Trait::ReadsExec) && !opcode.has(Trait::CrossLane) && !instruction.modifiers.fetchInactive;
}

// Once they have left the wave, the LDS of a compute unit keeps all its waves' accesses in order.
bool handsOverLdsAccesses(const Instruction& instruction) {
  return instruction.opcode == Opcode::s_waitcnt_depctr &&
         isa::unpackDependencyWait(instruction.modifiers.immediate).memoryVgprReads == 0;
}

bool isBarrier(const Instruction& instruction) {
  return instruction.opcode == Opcode::s_barrier || instruction.opcode == Opcode::s_barrier_signal;
}

bool maySkipSampler(const target::Chip& chip, const Instruction& instruction) {
  const Opcode opcode = instruction.opcode;
  return chip.has(target::Erratum::PointSampleOrder) &&
         (opcode == Opcode::image_sample || opcode == Opcode::image_sample_l || opcode == Opcode::image_sample_lz);
}

// Whether the second load of one queue is sure to write its registers after the first. Loads with and without a
// sampler are only counted in order: their data may pass each other, and with split counters so may any.
bool writeInOrder(const target::Chip& chip, const Instruction& first, const Instruction& second) {
  if (!isVectorMemory(first.encoding)) return true;
  return !chip.has(target::Feature::SplitCounters) && isa::usesSampler(first) == isa::usesSampler(second) &&
         !maySkipSampler(chip, first) && !maySkipSampler(chip, second);
}

bool fillOppositeHalves(const Instruction& first, const Instruction& second) {
  const auto isNamed = [](const Instruction& load, const char* part) {
    return name(load.opcode).find(part) != std::string_view::npos;
  };
  return isNamed(first, "_d16") && isNamed(second, "_d16") && isNamed(first, "_hi") != isNamed(second, "_hi");
}

struct InFlight {
  uint8_t younger = 0;  // Operations of the same queue since.

  bool covers(const InFlight& other) const { return younger <= other.younger; }
};

struct InFlightWithHistory : InFlight {
  ExecHistory history;

  bool covers(const InFlightWithHistory& other) const { return InFlight::covers(other) && history == other.history; }
  bool take(const Instruction& branch) { return history.take(branch); }
};

// Histories can multiply at every branch. Past this many steps, a suspect load is reported without them.
constexpr unsigned kHistoryStepLimit = 30000;

class WaitChecker {
 public:
  explicit WaitChecker(Inspection& inspection)
      : inspection_(inspection), search_(inspection), closerSearch_(inspection) {
    for (const Instruction& instruction : inspection.program().instructions())
      queues_.push_back(queuesOf(inspection.chip(), instruction));
  }

  void run() {
    for (const uint32_t index : inspection_.reachableInstructions())
      for (const Queue queue : kQueues)
        if (queues_[index].has(queue)) follow({index, queue, counterOf(inspection_.chip(), queue)});
  }

 private:
  struct Access {
    uint32_t index;
    Queue queue;
    isa::Counter counter;
  };

  struct Load : Access {
    RegisterRange registers;
  };

  bool hasWaited(InFlight state, uint32_t index, const Access& access) const {
    return inspection_.wait(index)[access.counter] <= state.younger;
  }

  // The counter cannot pass its maximum, so that many younger operations also prove an operation finished.
  Path advance(InFlight& state, uint32_t index, const Access& access) const {
    const target::Chip& chip = inspection_.chip();
    if (hasWaited(state, index, access)) return Path::Ends;
    if (!queues_[index].has(access.queue) || !keepsItsPlace(chip, inspection_[access.index]) ||
        !keepsItsPlace(chip, inspection_[index]))
      return Path::Continues;
    return ++state.younger < isa::counterMaximum(chip, access.counter) ? Path::Continues : Path::Ends;
  }

  // Whether the instruction joins the load's queue, and takes no operand from the load.
  bool queuesBehind(const Load& load, uint32_t index) const {
    const auto isOnlyThere = [&](uint32_t each) {
      return queues_[each] == Queues(load.queue) && inspection_[each].encoding != Encoding::Flat &&
             keepsItsPlace(inspection_.chip(), inspection_[each]);
    };
    if (!isOnlyThere(load.index) || !isOnlyThere(index)) return false;
    if (inspection_[index].encoding == Encoding::Mimg) return !inspection_.reads(index).overlaps(load.registers);
    for (unsigned i = 0; i < inspection_[index].sources.size(); ++i)
      if (load.registers.overlaps(inspection_.source(index, i))) return false;
    return true;
  }

  // What the instruction does that must wait for the load, if anything.
  const char* conflict(const Load& load, uint32_t index) const {
    if (!inspection_.touches(index, load.registers))
      return inspection_.program().leaves(index) ? "leaves with" : nullptr;
    const Instruction& first = inspection_[load.index];
    if (queuesBehind(load, index) && (writeInOrder(inspection_.chip(), first, inspection_[index]) ||
                                      (!inspection_.isStrict() && fillOppositeHalves(first, inspection_[index]))))
      return nullptr;
    return inspection_.reads(index).overlaps(load.registers) ? "reads" : "overwrites";
  }

  void report(const Load& load, uint32_t index, InFlight state) {
    inspection_.report(
        Finding::Kind::MissingWait, index,
        fmt::format("{} {}, which {} may still be loading; it needs a wait for {}({})", conflict(load, index),
                    isa::registerName(load.registers.first, load.registers.count), inspection_.describe(load.index),
                    nameOf(inspection_.chip(), load.counter), state.younger));
  }

  void followLoad(const Load& load) {
    std::vector<std::pair<uint32_t, InFlight>> suspects;
    search_.from(load.index, {}, [&](InFlight& state, uint32_t index) {
      if (hasWaited(state, index, load) || !conflict(load, index)) return advance(state, index, load);
      suspects.emplace_back(index, state);
      return Path::Ends;
    });
    if (suspects.empty() || (!inspection_.isStrict() && followWithHistory(load))) return;
    for (const auto& [index, state] : suspects) report(load, index, state);
  }

  // Returns whether it saw every path.
  bool followWithHistory(const Load& load) {
    const bool lanesAreApart =
        isVgpr(load.registers.first) && !inspection_.chip().has(target::Erratum::LoadEndangersInactiveLanes);
    unsigned steps = 0;
    closerSearch_.from(load.index, {}, [&](InFlightWithHistory& state, uint32_t index) {
      if (++steps > kHistoryStepLimit) return Path::Ends;
      const Instruction& instruction = inspection_[index];
      const bool isHarmless = state.history.areLoadingLanesOff() && keepsToActiveLanes(instruction) &&
                              (lanesAreApart || queuesBehind(load, index));
      if (!isHarmless && !hasWaited(state, index, load) && conflict(load, index)) {
        report(load, index, state);
        return Path::Ends;
      }
      state.history.step(instruction, inspection_.writes(index));
      return advance(state, index, load);
    });
    return steps <= kHistoryStepLimit;
  }

  // A later store of the same encoding has a search of its own, and finishes later.
  void followStore(const Access& store, const char* danger, bool (*mustWait)(const Instruction&)) {
    search_.from(store.index, {}, [&](InFlight& state, uint32_t index) {
      const Instruction& instruction = inspection_[index];
      const bool supersedes = instruction.encoding == inspection_[store.index].encoding &&
                              queues_[index].has(store.queue) && instruction.results[0] == isa::Operand::None;
      if (supersedes || (store.queue == Queue::Lds && handsOverLdsAccesses(instruction))) return Path::Ends;
      if (!mustWait(instruction)) return advance(state, index, store);
      inspection_.report(
          Finding::Kind::MissingWait, index,
          fmt::format("{} while {} may still be storing; it needs a wait for {}({})", danger,
                      inspection_.describe(store.index), nameOf(inspection_.chip(), store.counter), state.younger));
      return Path::Ends;
    });
  }

  void follow(const Access& access) {
    const Encoding encoding = inspection_[access.index].encoding;
    if (inspection_.writes(access.index).size()) {
      followLoad({access, *inspection_.writes(access.index).begin()});
    } else if (encoding == Encoding::Scratch && inspection_.chip().has(target::Erratum::EarlyDeallocation)) {
      followStore(access, "frees the wave's scratch", isa::deallocatesVgprs);
    } else if (encoding == Encoding::Ds && access.queue == Queue::Lds && inspection_.isStrict()) {
      // Code does not say whether a barrier is meant to order memory, so only a strict check assumes it.
      followStore(access, "lets other waves go on", isBarrier);
    }
  }

  Inspection& inspection_;
  PathSearch<InFlight> search_;
  PathSearch<InFlightWithHistory> closerSearch_;
  std::vector<Queues> queues_;
};

}  // namespace

void checkWaits(Inspection& inspection) { WaitChecker(inspection).run(); }

}  // namespace wavecc::check
