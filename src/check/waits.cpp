// Finds uses of a load's registers on paths where no wait has yet proved the load finished.
//
// Operations of one queue finish in order. So a wait for "at most n unfinished" proves a load finished once n younger
// operations of its queue are behind it, whatever else shares the counter. Scalar loads have no order: only zero will
// do.

#include <fmt/core.h>

#include <optional>

#include "check/inspection.h"
#include "check/path_search.h"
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

enum class Queue : uint8_t { VectorLoad, VectorStore, Lds, Gds, Message, ScalarLoad };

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
};

Queues queuesOf(const Instruction& instruction) {
  if (instruction.encoding == Encoding::Smem) return Queue::ScalarLoad;
  if (instruction.encoding == Encoding::Ds) return instruction.modifiers.gds ? Queue::Gds : Queue::Lds;
  if (instruction.opcode == Opcode::s_sendmsg_rtn_b32 || instruction.opcode == Opcode::s_sendmsg_rtn_b64)
    return Queue::Message;
  if (!isVectorMemory(instruction.encoding) || info(instruction.opcode).sourceCount == 0) return {};
  const Queue memory = instruction.results[0] == isa::Operand::None ? Queue::VectorStore : Queue::VectorLoad;
  // A flat address may turn out to be in either memory.
  return instruction.encoding == Encoding::Flat ? Queues{memory, Queue::Lds} : memory;
}

struct InFlight {
  uint8_t younger = 0;  // Operations of the same queue since.

  bool covers(const InFlight& other) const { return younger <= other.younger; }
};

class WaitChecker {
 public:
  explicit WaitChecker(Inspection& inspection) : inspection_(inspection), search_(inspection.program()) {
    for (const Instruction& instruction : inspection.program().instructions())
      effects_.push_back({queuesOf(instruction), isa::waitOf(inspection.chip(), instruction).value_or(isa::Wait())});
  }

  void run() {
    for (const uint32_t index : inspection_.reachableInstructions()) {
      if (effects_[index].queues.empty()) continue;
      for (const QueueFacts& queue : kQueues) {
        if (!effects_[index].queues.has(queue.queue)) continue;
        if (inspection_.writes(index).size()) {
          followLoad(index, queue);
        } else if (inspection_[index].encoding == Encoding::Scratch &&
                   inspection_.chip().has(target::Erratum::EarlyDeallocation)) {
          followScratchStore(index, queue);
        }
      }
    }
  }

 private:
  struct Effect {
    Queues queues;
    isa::Wait wait;
  };

  // The counter cannot pass its maximum, so that many younger operations also prove an operation finished.
  Path advance(InFlight& state, uint32_t index, const QueueFacts& queue) const {
    const Effect& effect = effects_[index];
    if (effect.wait[queue.counter] <= state.younger) return Path::Ends;
    if (!queue.isOrdered || !effect.queues.has(queue.queue)) return Path::Continues;
    return ++state.younger < isa::counterMaximum(inspection_.chip(), queue.counter) ? Path::Continues : Path::Ends;
  }

  // What the instruction does that must wait for the load, if anything.
  const char* conflict(uint32_t load, RegisterRange loaded, uint32_t index, const QueueFacts& queue) const {
    const Instruction& instruction = inspection_[index];
    const bool reads = inspection_.reads(index).overlaps(loaded);
    if (!reads && !inspection_.writes(index).overlaps(loaded)) {
      const bool leaves = instruction.opcode == Opcode::s_setpc_b64 && inspection_.program().hasUnknownTarget(index);
      return leaves ? "leaves with" : nullptr;
    }
    // Results of one queue arrive in order, so a load may overwrite an earlier one, or fill its other half.
    const Queues only = queue.queue;
    if (!queue.isOrdered || effects_[index].queues != only || effects_[load].queues != only)
      return reads ? "reads" : "overwrites";
    for (unsigned i = 0; i < instruction.sources.size(); ++i)
      if (loaded.overlaps(
              {instruction.sources[i], uint16_t(isa::sourceDwords(instruction, i, inspection_.waveSize()))}))
        return "reads";
    return nullptr;
  }

  void followLoad(uint32_t load, const QueueFacts& queue) {
    const RegisterRange loaded = *inspection_.writes(load).begin();
    search_.from(load, {}, [&](InFlight& state, uint32_t index) {
      const char* const verb = conflict(load, loaded, index, queue);
      if (!verb) return advance(state, index, queue);
      inspection_.report(Finding::Kind::MissingWait, index,
                         fmt::format("{} {}, which {} may still be loading; it needs a wait for {}({})", verb,
                                     isa::registerName(loaded.first, loaded.count), inspection_.describe(load),
                                     queue.waitText, state.younger));
      return Path::Ends;
    });
  }

  void followScratchStore(uint32_t store, const QueueFacts& queue) {
    search_.from(store, {}, [&](InFlight& state, uint32_t index) {
      // A later scratch store has a search of its own, and finishes later.
      const Instruction& instruction = inspection_[index];
      if (instruction.encoding == Encoding::Scratch && effects_[index].queues.has(queue.queue)) return Path::Ends;
      if (!isa::deallocatesVgprs(instruction)) return advance(state, index, queue);
      inspection_.report(
          Finding::Kind::MissingWait, index,
          fmt::format("frees the wave's scratch while {} may still be storing; it needs a wait for {}({})",
                      inspection_.describe(store), queue.waitText, state.younger));
      return Path::Ends;
    });
  }

  Inspection& inspection_;
  PathSearch<InFlight> search_;
  std::vector<Effect> effects_;
};

}  // namespace

void checkWaits(Inspection& inspection) { WaitChecker(inspection).run(); }

}  // namespace wavecc::check
