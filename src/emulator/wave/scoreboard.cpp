#include "emulator/wave/scoreboard.h"

#include <bit>

#include "emulator/wave/generations.h"
#include "emulator/wave/wave_fault.h"
#include "isa/text/print.h"

namespace wavecc::emulator {
namespace {

using isa::Counter;
using target::Feature;

// Bounds the queue whose counter proves nothing by being full.
constexpr size_t kLongestQueue = 63;

void checkSources(const InFlight& operation, Queue queue, const isa::RegisterRanges& writes, uint64_t lanes) {
  for (const isa::Operand source : operation.sources) {
    if (source == isa::Operand::None || !(operation.lanes & lanes) || !writes.overlaps({source, 1})) continue;
    fault(Fault::Kind::MissingWait, Lane(std::countr_zero(operation.lanes & lanes)),
          "{} is overwritten while the {} at offset {:#x} is in flight: a wait for expcnt is missing",
          isa::registerName(source, 1), queue == Queue::Export ? "export" : "store", operation.offset);
  }
}

}  // namespace

Counter Scoreboard::counterOf(Queue queue) const {
  constexpr Counter kCounters[] = {Counter::Vm,   Counter::Sample, Counter::Lgkm,
                                   Counter::Lgkm, Counter::Lgkm,   Counter::Exp};
  return queue == Queue::Unordered && chip_->has(Feature::SplitCounters) ? Counter::Km : kCounters[unsigned(queue)];
}

Counter Scoreboard::storeCounter() const { return chip_->has(Feature::StoreCounter) ? Counter::Vs : Counter::Vm; }

std::string_view Scoreboard::counterName(Counter counter) const {
  constexpr std::string_view kNames[][isa::kCounterCount] = {
      {"vmcnt", "expcnt", "lgkmcnt", "vscnt"}, {"loadcnt", "expcnt", "dscnt", "storecnt", "samplecnt", "kmcnt"}};
  return kNames[chip_->has(Feature::SplitCounters)][unsigned(counter)];
}

// A load may overwrite the result of one that must finish before it. Loads with and without a sampler are counted in
// order, but their data may pass each other.
bool Scoreboard::finishesAfter(const isa::Instruction& instruction, const InFlight& load, Queue queue) const {
  const isa::Encoding encoding = instruction.encoding;
  if (isa::usesSampler(instruction) != load.usesSampler) return false;
  if (encoding == isa::Encoding::Ds) return queue == (instruction.modifiers.gds ? Queue::GlobalShare : Queue::Lds);
  if (encoding == isa::Encoding::LdsDirect) return queue == Queue::Export;
  return queue == Queue::VectorMemory && isa::isVectorMemory(encoding) && rulesOf(*chip_).loadsWriteInOrder;
}

void Scoreboard::reset(const target::Chip& chip) {
  chip_ = &chip;
  for (std::vector<InFlight>& queue : queues_) queue.clear();
  results_ = {};
  busy_ = false;
  attributeStore_.reset();
}

void Scoreboard::watch(const InFlight& operation) {
  results_.add(operation.result);
  busy_ |= operation.result.count != 0;
  for (const isa::Operand source : operation.sources) {
    if (source == isa::Operand::None) continue;
    results_.add({source, 1});
    busy_ = true;
  }
}

void Scoreboard::issue(Queue queue, const InFlight& operation) {
  queues_[unsigned(queue)].push_back(operation);
  watch(operation);
  // A wave stalls rather than overflow a counter, so anything older has finished.
  keepLast(queue, queue == Queue::Unordered ? kLongestQueue : isa::counterMaximum(*chip_, counterOf(queue)));
  if (queue == Queue::VectorMemory && operation.sources[0] != isa::Operand::None)
    releaseStoreData(isa::counterMaximum(*chip_, Counter::Exp));
}

void Scoreboard::wait(isa::Wait wait) {
  for (unsigned i = 0; i < queues_.size(); ++i)
    if (const size_t count = wait[counterOf(Queue(i))]; count == 0 || Queue(i) != Queue::Unordered)
      keepLast(Queue(i), count);
  if (chip_->has(target::Erratum::LateStoreData)) releaseStoreData(wait[Counter::Exp]);
  if (wait[storeCounter()] == 0) attributeStore_.reset();
}

void Scoreboard::keepLast(Queue queue, size_t count) {
  std::vector<InFlight>& shortened = queues_[unsigned(queue)];
  if (shortened.size() <= count) return;
  shortened.erase(shortened.begin(), shortened.end() - ptrdiff_t(count));
  watchAnew();
}

// A store has read its data long before it has finished.
void Scoreboard::releaseStoreData(size_t kept) {
  std::vector<InFlight>& accesses = queues_[unsigned(Queue::VectorMemory)];
  size_t younger = 0;
  for (size_t i = accesses.size(); i-- > 0;)
    if (accesses[i].sources[0] != isa::Operand::None && younger++ >= kept) accesses[i].sources.fill(isa::Operand::None);
  if (younger > kept) watchAnew();
}

void Scoreboard::watchAnew() {
  results_ = {};
  busy_ = false;
  for (const std::vector<InFlight>& operations : queues_)
    for (const InFlight& operation : operations) watch(operation);
}

void Scoreboard::check(const isa::Instruction& instruction, uint32_t waveSize, uint64_t lanes) const {
  // A 16-bit load does not read the half that it keeps.
  isa::Instruction reader = instruction;
  if (isa::info(instruction.opcode).has(isa::Trait::Load)) reader.results[0] = isa::Operand::None;
  const isa::RegisterRanges reads = isa::registersRead(reader, waveSize);
  const isa::RegisterRanges writes = isa::registersWritten(instruction, waveSize);

  for (unsigned queue = 0; queue < queues_.size(); ++queue) {
    for (const InFlight& load : queues_[queue]) {
      checkSources(load, Queue(queue), writes, lanes);
      const bool isVector = isa::isVgpr(load.result.first);
      if (load.result.count == 0 || (isVector && !(load.lanes & lanes))) continue;
      const bool read = reads.overlaps(load.result);
      if (!read && (!writes.overlaps(load.result) || finishesAfter(instruction, load, Queue(queue)))) continue;
      fault(Fault::Kind::MissingWait, isVector ? Lane(std::countr_zero(load.lanes & lanes)) : kWholeWave,
            "{} is {} while the load at offset {:#x} is in flight: a wait for {} is missing",
            isa::registerName(load.result.first, load.result.count), read ? "read" : "overwritten", load.offset,
            counterName(counterOf(Queue(queue))));
    }
  }
}

void Scoreboard::checkAttributeStores() const {
  if (!attributeStore_) return;
  fault(Fault::Kind::MissingWait, kWholeWave,
        "the store to a ring at offset {:#x} is still in flight: a wait for {} is missing", *attributeStore_,
        counterName(storeCounter()));
}

void Scoreboard::checkBarrier() const {
  for (const std::vector<InFlight>& operations : queues_) {
    for (const InFlight& operation : operations) {
      if (!operation.writesLds) continue;
      fault(Fault::Kind::MissingWait, kWholeWave,
            "a barrier is reached while the LDS write at offset {:#x} is in flight: a wait for {} is missing",
            operation.offset, counterName(Counter::Lgkm));
    }
  }
}

}  // namespace wavecc::emulator
