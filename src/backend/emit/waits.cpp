// Waits for each load just before its result is touched, and for no more than that.
//
// Operations in one queue finish in order, except scalar loads and flat accesses. So a register that a load will write
// is described by its queue and its age: how many operations joined that queue after it. Where paths meet, the lower
// age holds. Samples and other vector loads are counted in one order, but may write their registers in another.
//
// An export is the other way round: it reads its registers and EXEC late, so only writing them must wait.
#include <algorithm>
#include <utility>

#include "analysis/costs.h"
#include "backend/emit/code.h"
#include "isa/accesses.h"
#include "isa/graphics.h"
#include "isa/image.h"

namespace wavecc::backend {
namespace {

using isa::Counter;
using target::Feature;

constexpr Queues kVectorQueues = {Queue::VectorLoad, Queue::Sample, Queue::VectorStore};

Counter counterOf(const target::Chip& chip, Queue queue) {
  const bool isSplit = chip.has(Feature::SplitCounters);
  switch (queue) {
    case Queue::VectorLoad: return Counter::Vm;
    case Queue::Sample: return isSplit ? Counter::Sample : Counter::Vm;
    case Queue::VectorStore: return chip.has(Feature::StoreCounter) ? Counter::Vs : Counter::Vm;
    case Queue::Lds: return Counter::Lgkm;
    case Queue::Scalar: return isSplit ? Counter::Km : Counter::Lgkm;
    default: return Counter::Exp;
  }
}

std::optional<Queue> queueOf(const isa::Instruction& instruction) {
  if (instruction.encoding == isa::Encoding::Smem || instruction.opcode == isa::Opcode::s_sendmsg_rtn_b64)
    return Queue::Scalar;
  if (instruction.encoding == isa::Encoding::Ds) return instruction.modifiers.gds ? Queue::Scalar : Queue::Lds;
  if (instruction.encoding == isa::Encoding::LdsDirect) return Queue::Parameter;
  if (!isa::isVectorMemory(instruction.encoding)) return std::nullopt;
  if (isa::usesSampler(instruction)) return Queue::Sample;
  if (instruction.results[0] != isa::Operand::None) return Queue::VectorLoad;
  if (isa::info(instruction.opcode).traits.hasAny({isa::Trait::Store, isa::Trait::Atomic})) return Queue::VectorStore;
  return std::nullopt;
}

bool isFlat(const isa::Instruction& instruction) { return instruction.encoding == isa::Encoding::Flat; }

struct Pending {
  isa::RegisterRange registers;
  Queue queue;
  uint8_t age;
  bool isUnordered;  // It stays at age 0.
};

struct State {
  explicit State(Arena& arena) : loads(arena) {}

  // Gives whether this state grew.
  bool join(const State& other) {
    bool grew = !(other.busy - busy).empty();
    busy |= other.busy;
    for (const Pending& load : other.loads) {
      Pending* same = std::ranges::find_if(
          loads, [&](const Pending& own) { return own.registers == load.registers && own.queue == load.queue; });
      if (same == loads.end()) {
        loads.push(load);
        grew = true;
      } else if (load.age < same->age || (load.isUnordered && !same->isUnordered)) {
        *same = load;
        grew = true;
      }
    }
    return grew;
  }

  Vector<Pending> loads;
  Queues busy;  // May hold unfinished operations, with or without a result.
};

class WaitInserter {
 public:
  explicit WaitInserter(const Code& code)
      : waveSize_(code.waveSize),
        readsStoreDataLate_(code.chip.has(target::Erratum::LateStoreData)),
        state_(code.arena),
        labels_(code.arena, code.labelCount, State(code.arena)) {
    for (unsigned queue = 0; queue < kQueueCount; ++queue) {
      counters_[queue] = counterOf(code.chip, Queue(queue));
      oldest_[queue] = uint8_t(isa::counterMaximum(code.chip, counters_[queue]) - 1);
      if (kVectorQueues.has(Queue(queue)) && counters_[queue] == Counter::Vm) countedWithLoads_ |= Queue(queue);
    }
    if (!code.chip.has(Feature::SplitCounters)) writeInOrder_ = {Queue::VectorLoad, Queue::Sample};
    if (code.chip.has(target::Erratum::PointSampleOrder)) writeInOrder_ -= Queue::Sample;
  }

  void enter(LabelId label) {
    state_.loads.clear();
    state_.loads.append(labels_[label].loads);
    state_.busy = labels_[label].busy;
  }

  bool leave(LabelId label) { return labels_[label].join(state_); }

  void visit(Item& item) {
    item.wait = {};
    for (unsigned queue = 0; item.role == Role::Fence && queue < kQueueCount; ++queue)
      if ((item.waitsFor & state_.busy).has(Queue(queue))) item.wait[counters_[queue]] = 0;

    const std::optional<Queue> queue = item.hasInstruction() ? queueOf(item.instruction) : std::nullopt;
    if (item.hasInstruction() && !state_.loads.empty()) findWait(item, queue);
    if (item.wait != isa::Wait()) retire(item.wait);
    if (queue) issue(item.instruction, *queue);
    if (!item.hasInstruction()) return;
    if (item.instruction.encoding == isa::Encoding::Exp || item.instruction.modifiers.gds) lend(item.instruction);
    if (readsStoreDataLate_ && queue && kVectorQueues.has(*queue)) lendData(item.instruction);
    if (item.instruction.encoding == isa::Encoding::Vinterp)
      item.instruction.modifiers.immediate =
          std::min<int32_t>(std::exchange(item.wait[Counter::Exp], isa::Wait::kNoWait), isa::kNoInterpolationWait);
  }

 private:
  void findWait(Item& item, std::optional<Queue> queue) {
    const isa::RegisterRanges read = isa::registersRead(item.instruction, waveSize_);
    const isa::RegisterRanges written = isa::registersWritten(item.instruction, waveSize_);
    for (const Pending& load : state_.loads) {
      // A later vector load overwrites an earlier one of its queue in order.
      const bool overwritesInOrder =
          queue == load.queue && writeInOrder_.has(load.queue) && !load.isUnordered && !isFlat(item.instruction);
      const bool readsEarly = load.queue != Queue::Export && read.overlaps(load.registers);
      if (!readsEarly && (overwritesInOrder || !written.overlaps(load.registers))) continue;
      uint8_t& count = item.wait[counters_[unsigned(load.queue)]];
      count = std::min(count, load.age);
    }
  }

  void retire(isa::Wait wait) {
    const auto isDone = [&](const Pending& load) { return wait[counters_[unsigned(load.queue)]] <= load.age; };
    state_.loads.truncate(
        uint32_t(std::remove_if(state_.loads.begin(), state_.loads.end(), isDone) - state_.loads.begin()));
    for (unsigned queue = 0; queue < kQueueCount; ++queue)
      if (wait[counters_[queue]] == 0) state_.busy -= Queue(queue);
  }

  void issue(const isa::Instruction& instruction, Queue queue) {
    const bool isUnordered = queue == Queue::Scalar || isFlat(instruction);
    const Queues aged = isUnordered ? Queues() : countedWithLoads_.has(queue) ? countedWithLoads_ : Queues(queue);
    state_.busy |= queue;
    for (Pending& load : state_.loads)
      if (aged.has(load.queue) && !load.isUnordered && load.age < oldest_[unsigned(queue)]) ++load.age;
    if (instruction.results[0] == isa::Operand::None) return;

    const isa::RegisterRange result{instruction.results[0], uint16_t(isa::resultDwords(instruction, 0, waveSize_))};
    track(result, queue, isUnordered);
    if (isFlat(instruction)) track(result, Queue::Lds, true);
  }

  // Exports of different kinds finish in any order, so these stay at age 0.
  void lend(const isa::Instruction& instruction) {
    state_.busy |= Queue::Export;
    for (const isa::RegisterRange range : isa::registersRead(instruction, waveSize_))
      if (range.first != isa::Operand::M0) track(range, Queue::Export, true);
  }

  void lendData(const isa::Instruction& access) {
    if (access.sources[3] == isa::Operand::None) return;
    state_.busy |= Queue::Export;
    track({access.sources[3], uint16_t(isa::sourceDwords(access, 3, waveSize_))}, Queue::Export, true);
  }

  void track(isa::RegisterRange registers, Queue queue, bool isUnordered) {
    Pending* same = std::ranges::find_if(
        state_.loads, [&](const Pending& load) { return load.registers == registers && load.queue == queue; });
    (same == state_.loads.end() ? state_.loads.push({}) : *same) = {registers, queue, 0, isUnordered};
  }

  unsigned waveSize_;
  bool readsStoreDataLate_;
  std::array<Counter, kQueueCount> counters_{};
  std::array<uint8_t, kQueueCount> oldest_{};
  Queues countedWithLoads_, writeInOrder_;
  State state_;
  IdVector<LabelId, State> labels_;
};

// Positions count items, which stand for cycles here.
void mergeWaitsOf(Code& code, Queue queue, uint32_t latency) {
  constexpr uint32_t kLongestDelay = 4;
  const Counter counter = counterOf(code.chip, queue);
  Vector<uint32_t> issues(code.arena);  // The positions of the queue's operations in this run.
  Item* last = nullptr;                 // The last wait.
  uint32_t issuedBefore = 0;
  uint32_t latestIssue = 0;  // Of an operation that it could wait for too, at little cost.
  for (uint32_t i = 0; i < code.items.size(); ++i) {
    Item& item = code.items[i];
    if (const uint32_t count = item.wait[counter];
        count != isa::Wait::kNoWait && count < issues.size() && item.role == Role::Plain) {
      const uint32_t awaited = issues.size() - 1 - count;
      if (last && awaited < issuedBefore && issues[awaited] <= latestIssue) {
        last->wait[counter] = std::min(last->wait[counter], uint8_t(issuedBefore - 1 - awaited));
        item.wait[counter] = isa::Wait::kNoWait;
      } else {
        last = &item;
        issuedBefore = issues.size();
        latestIssue = std::max(issues[awaited], i - std::min(i, latency)) + kLongestDelay;
      }
    }
    const bool isPlain = item.role == Role::Plain;
    const isa::Encoding encoding = item.instruction.encoding;
    const std::optional<Queue> joins = isPlain ? queueOf(item.instruction) : std::nullopt;
    if (joins == queue) {
      issues.push(i);
    } else if (!isPlain || joins || !(isa::isVectorAlu(encoding) || isa::isScalarAlu(encoding))) {
      issues.clear();
      last = nullptr;
    }
  }
}

}  // namespace

void insertWaits(Code& code) {
  WaitInserter inserter(code);
  walkToFixedPoint(code, inserter);
}

void mergeWaits(Code& code) {
  // Of one pass of 32 lanes, whatever the wave's size.
  const uint32_t latency = analysis::costOf(code.chip, 32, makeInstruction(isa::Opcode::ds_load_b32)).latency;
  for (const Queue queue : {Queue::Lds, Queue::Parameter}) mergeWaitsOf(code, queue, latency);
}

}  // namespace wavecc::backend
