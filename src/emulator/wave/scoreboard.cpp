#include "emulator/wave/scoreboard.h"

#include <bit>

#include "emulator/wave/wave_fault.h"
#include "isa/print.h"

namespace wavecc::emulator {
namespace {

// A wave stalls rather than overflow a counter, so anything older than this has finished.
constexpr size_t kCounterLimit = 63;

constexpr std::string_view kCounterNames[] = {"vmcnt", "lgkmcnt", "lgkmcnt", "lgkmcnt", "expcnt"};

// A load may overwrite the result of one that must finish before it. Loads with and without a sampler are counted in
// order, but their data may pass each other.
bool finishesAfter(const isa::Instruction& instruction, const InFlight& load, Queue queue) {
  const isa::Encoding encoding = instruction.encoding;
  if (isa::usesSampler(instruction) != load.usesSampler) return false;
  if (encoding == isa::Encoding::Ds) return queue == (instruction.modifiers.gds ? Queue::GlobalShare : Queue::Lds);
  if (encoding == isa::Encoding::LdsDirect) return queue == Queue::Export;
  return queue == Queue::VectorMemory && isa::isVectorMemory(encoding);
}

void checkExportSources(const InFlight& operation, const isa::RegisterRanges& writes, uint64_t lanes) {
  for (const isa::Operand source : operation.sources) {
    if (source == isa::Operand::None || !(operation.lanes & lanes) || !writes.overlaps({source, 1})) continue;
    fault(Fault::Kind::MissingWait, Lane(std::countr_zero(operation.lanes & lanes)),
          "{} is overwritten while the export at offset {:#x} is in flight: a wait for expcnt is missing",
          isa::registerName(source, 1), operation.offset);
  }
}

}  // namespace

void Scoreboard::clear() {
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
  keepLast(queue, kCounterLimit);
}

void Scoreboard::wait(isa::Wait wait) {
  keepLast(Queue::VectorMemory, wait[isa::Counter::Vm]);
  keepLast(Queue::Lds, wait[isa::Counter::Lgkm]);
  if (wait[isa::Counter::Lgkm] == 0) keepLast(Queue::Unordered, 0);
  keepLast(Queue::GlobalShare, wait[isa::Counter::Lgkm]);
  keepLast(Queue::Export, wait[isa::Counter::Exp]);
  if (wait[isa::Counter::Vs] == 0) attributeStore_.reset();
}

void Scoreboard::keepLast(Queue queue, size_t count) {
  std::vector<InFlight>& shortened = queues_[unsigned(queue)];
  if (shortened.size() <= count) return;
  shortened.erase(shortened.begin(), shortened.end() - ptrdiff_t(count));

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
      checkExportSources(load, writes, lanes);
      const bool isVector = isa::isVgpr(load.result.first);
      if (load.result.count == 0 || (isVector && !(load.lanes & lanes))) continue;
      const bool read = reads.overlaps(load.result);
      if (!read && (!writes.overlaps(load.result) || finishesAfter(instruction, load, Queue(queue)))) continue;
      fault(Fault::Kind::MissingWait, isVector ? Lane(std::countr_zero(load.lanes & lanes)) : kWholeWave,
            "{} is {} while the load at offset {:#x} is in flight: a wait for {} is missing",
            isa::registerName(load.result.first, load.result.count), read ? "read" : "overwritten", load.offset,
            kCounterNames[queue]);
    }
  }
}

void Scoreboard::checkAttributeStores() const {
  if (!attributeStore_) return;
  fault(Fault::Kind::MissingWait, kWholeWave,
        "the store to the attribute ring at offset {:#x} is still in flight: a wait for vscnt is missing",
        *attributeStore_);
}

void Scoreboard::checkBarrier() const {
  for (const std::vector<InFlight>& operations : queues_) {
    for (const InFlight& operation : operations) {
      if (!operation.writesLds) continue;
      fault(Fault::Kind::MissingWait, kWholeWave,
            "a barrier is reached while the LDS write at offset {:#x} is in flight: a wait for lgkmcnt is missing",
            operation.offset);
    }
  }
}

}  // namespace wavecc::emulator
