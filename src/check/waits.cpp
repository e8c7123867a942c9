// Finds uses of a load's registers on paths where no wait has yet proved the load finished.
//
// Operations of one queue finish in order. So a wait for "at most n unfinished" proves a load finished once n younger
// operations of its queue are behind it, whatever else shares the counter. Scalar loads have no order: only zero will
// do.

#include <fmt/core.h>

#include "check/exec_history.h"
#include "check/inspection.h"
#include "check/path_search.h"
#include "isa/graphics.h"
#include "isa/print.h"
#include "isa/waitcnt.h"

namespace wavecc::check {
namespace {

using isa::Counter;
using isa::Encoding;
using isa::Instruction;
using isa::Opcode;
using isa::RegisterRange;
using isa::Trait;

enum class Queue : uint8_t { VectorLoad, VectorStore, Lds, Gds, Message, ScalarLoad, Parameter };

using Queues = EnumSet<Queue, uint8_t>;

constexpr struct QueueFacts {
  Queue queue;
  Counter counter;
  char waitText[24];
  bool isOrdered;
} kQueues[] = {
    {Queue::VectorLoad, Counter::Vm, "vmcnt", true},  {Queue::VectorStore, Counter::Vs, "vscnt", true},
    {Queue::Lds, Counter::Lgkm, "lgkmcnt", true},     {Queue::Gds, Counter::Lgkm, "lgkmcnt", true},
    {Queue::Message, Counter::Lgkm, "lgkmcnt", true}, {Queue::ScalarLoad, Counter::Lgkm, "lgkmcnt", false},
    {Queue::Parameter, Counter::Exp, "expcnt", true},
};

Queues queuesOf(const Instruction& instruction) {
  if (instruction.encoding == Encoding::Smem) return Queue::ScalarLoad;
  if (instruction.encoding == Encoding::LdsDirect) return Queue::Parameter;
  if (instruction.encoding == Encoding::Ds) return instruction.modifiers.gds ? Queue::Gds : Queue::Lds;
  if (instruction.opcode == Opcode::s_sendmsg_rtn_b32 || instruction.opcode == Opcode::s_sendmsg_rtn_b64)
    return Queue::Message;
  if (!isVectorMemory(instruction.encoding) || info(instruction.opcode).sourceCount == 0) return {};
  const Queue memory = instruction.results[0] == isa::Operand::None ? Queue::VectorStore : Queue::VectorLoad;
  // A flat address may turn out to be in either memory.
  return instruction.encoding == Encoding::Flat ? Queues{memory, Queue::Lds} : memory;
}

isa::Wait waitBefore(const target::Chip& chip, const Instruction& instruction) {
  isa::Wait wait = isa::waitOf(chip, instruction).value_or(isa::Wait());
  if (instruction.encoding == Encoding::Vinterp && instruction.modifiers.immediate != isa::kNoInterpolationWait)
    wait[Counter::Exp] = uint8_t(instruction.modifiers.immediate);
  return wait;
}

bool keepsToActiveLanes(const Instruction& instruction) {
  const isa::OpcodeInfo& opcode = info(instruction.opcode);
  return opcode.has(Trait::ReadsExec) && !opcode.has(Trait::CrossLane) && !instruction.modifiers.fetchInactive;
}

// Once they have left the wave, the LDS of a compute unit keeps all its waves' accesses in order.
bool handsOverLdsAccesses(const Instruction& instruction) {
  return instruction.opcode == Opcode::s_waitcnt_depctr &&
         isa::unpackDependencyWait(instruction.modifiers.immediate).memoryVgprReads == 0;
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
      : inspection_(inspection), search_(inspection.program()), closerSearch_(inspection.program()) {
    for (const Instruction& instruction : inspection.program().instructions())
      effects_.push_back({queuesOf(instruction), waitBefore(inspection.chip(), instruction)});
  }

  void run() {
    for (const uint32_t index : inspection_.reachableInstructions()) {
      if (effects_[index].queues.empty()) continue;
      for (const QueueFacts& queue : kQueues)
        if (effects_[index].queues.has(queue.queue)) follow(index, queue);
    }
  }

 private:
  struct Effect {
    Queues queues;
    isa::Wait wait;
  };

  struct Load {
    uint32_t index;
    RegisterRange registers;
    const QueueFacts& queue;
  };

  bool hasWaited(InFlight state, uint32_t index, const QueueFacts& queue) const {
    return effects_[index].wait[queue.counter] <= state.younger;
  }

  // The counter cannot pass its maximum, so that many younger operations also prove an operation finished.
  Path advance(InFlight& state, uint32_t index, const QueueFacts& queue) const {
    const Effect& effect = effects_[index];
    if (hasWaited(state, index, queue)) return Path::Ends;
    if (!queue.isOrdered || !effect.queues.has(queue.queue)) return Path::Continues;
    return ++state.younger < isa::counterMaximum(inspection_.chip(), queue.counter) ? Path::Continues : Path::Ends;
  }

  // What the instruction does that must wait for the load, if anything.
  const char* conflict(const Load& load, uint32_t index) const {
    const Instruction& instruction = inspection_[index];
    const bool reads = inspection_.reads(index).overlaps(load.registers);
    if (!reads && !inspection_.writes(index).overlaps(load.registers)) {
      const bool leaves = instruction.opcode == Opcode::s_setpc_b64 && inspection_.program().hasUnknownTarget(index);
      return leaves ? "leaves with" : nullptr;
    }
    // Results of one queue arrive in order, so a load may overwrite an earlier one, or fill its other half. But
    // loads with and without a sampler are only counted in order: their data may pass each other.
    const Queues only = load.queue.queue;
    if (!load.queue.isOrdered || effects_[index].queues != only || effects_[load.index].queues != only ||
        isa::usesSampler(instruction) != isa::usesSampler(inspection_[load.index]))
      return reads ? "reads" : "overwrites";
    if (instruction.encoding == Encoding::Mimg) return reads ? "reads" : nullptr;
    for (unsigned i = 0; i < instruction.sources.size(); ++i) {
      const auto width = uint16_t(isa::sourceDwords(instruction, i, inspection_.waveSize()));
      if (load.registers.overlaps({instruction.sources[i], width})) return "reads";
    }
    return nullptr;
  }

  void report(const Load& load, uint32_t index, InFlight state) {
    inspection_.report(Finding::Kind::MissingWait, index,
                       fmt::format("{} {}, which {} may still be loading; it needs a wait for {}({})",
                                   conflict(load, index), isa::registerName(load.registers.first, load.registers.count),
                                   inspection_.describe(load.index), load.queue.waitText, state.younger));
  }

  void followLoad(const Load& load) {
    std::vector<std::pair<uint32_t, InFlight>> suspects;
    search_.from(load.index, {}, [&](InFlight& state, uint32_t index) {
      if (hasWaited(state, index, load.queue) || !conflict(load, index)) return advance(state, index, load.queue);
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
      const bool isHarmless = lanesAreApart && state.history.areLoadingLanesOff() && keepsToActiveLanes(instruction);
      if (!isHarmless && !hasWaited(state, index, load.queue) && conflict(load, index)) {
        report(load, index, state);
        return Path::Ends;
      }
      state.history.step(instruction, inspection_.writes(index));
      return advance(state, index, load.queue);
    });
    return steps <= kHistoryStepLimit;
  }

  // A later store of the same encoding has a search of its own, and finishes later.
  template <typename Predicate>
  void followStore(uint32_t store, const QueueFacts& queue, const char* danger, Predicate mustWait) {
    search_.from(store, {}, [&](InFlight& state, uint32_t index) {
      const Instruction& instruction = inspection_[index];
      const bool supersedes = instruction.encoding == inspection_[store].encoding &&
                              effects_[index].queues.has(queue.queue) && instruction.results[0] == isa::Operand::None;
      if (supersedes || (queue.queue == Queue::Lds && handsOverLdsAccesses(instruction))) return Path::Ends;
      if (!mustWait(instruction)) return advance(state, index, queue);
      inspection_.report(Finding::Kind::MissingWait, index,
                         fmt::format("{} while {} may still be storing; it needs a wait for {}({})", danger,
                                     inspection_.describe(store), queue.waitText, state.younger));
      return Path::Ends;
    });
  }

  void follow(uint32_t index, const QueueFacts& queue) {
    const Instruction& instruction = inspection_[index];
    if (inspection_.writes(index).size()) {
      followLoad({index, *inspection_.writes(index).begin(), queue});
    } else if (instruction.encoding == Encoding::Scratch &&
               inspection_.chip().has(target::Erratum::EarlyDeallocation)) {
      followStore(index, queue, "frees the wave's scratch", isa::deallocatesVgprs);
    } else if (instruction.encoding == Encoding::Ds && queue.queue == Queue::Lds && inspection_.isStrict()) {
      // Code does not say whether a barrier is meant to order memory, so only a strict check assumes it.
      followStore(index, queue, "lets other waves go on",
                  [](const Instruction& later) { return later.opcode == Opcode::s_barrier; });
    }
  }

  Inspection& inspection_;
  PathSearch<InFlight> search_;
  PathSearch<InFlightWithHistory> closerSearch_;
  std::vector<Effect> effects_;
};

}  // namespace

void checkWaits(Inspection& inspection) { WaitChecker(inspection).run(); }

}  // namespace wavecc::check
