#include "analysis/cycles.h"

#include <algorithm>

#include "analysis/frequencies.h"
#include "analysis/queues.h"
#include "isa/accesses.h"
#include "isa/graphics.h"

namespace wavecc::analysis {
namespace {

using isa::Counter;
using isa::Instruction;

// The times, in cycles, at which one wave's results and units come free.
class Wave {
 public:
  explicit Wave(const Program& program) : chip_(program.chip()), waveSize_(program.waveSize()) {}

  uint64_t now() const { return now_; }

  void issue(const Instruction& instruction, const Cost& cost) {
    await(instruction);
    uint64_t& unitFree = unitsFree_[unsigned(cost.unit)];
    const uint64_t start = cost.busy ? std::max(now_, unitFree) : now_;
    if (cost.busy) unitFree = start + cost.busy;
    // Memory and exports take their work through queues.
    if (cost.unit < Unit::Lds) now_ = start;
    now_ += cost.issue;

    const uint64_t done = start + cost.latency;
    const Queues queues = queuesOf(chip_, instruction);
    for (const Queue queue : kQueues)
      if (queues.has(queue)) count(counterOf(chip_, queue), done);
    if (cost.unit == Unit::Export) count(Counter::Exp, done);
    if (queues != Queues()) return;
    if (cost.unit <= Unit::Transcendental) vectorsDone_ = std::max(vectorsDone_, done);
    for (const isa::RegisterRange range : isa::registersWritten(instruction, waveSize_))
      std::ranges::fill(timesOf(range), done);
  }

  // A loop waits for an earlier load on its first trip only, so that wait is paid before it.
  void finishLoads() {
    for (const Counter counter : {Counter::Vm, Counter::Lgkm, Counter::Sample, Counter::Km}) waitFor(counter, 0);
  }

 private:
  std::span<uint64_t> timesOf(isa::RegisterRange range) {
    const std::span<uint64_t> rest = std::span(ready_).subspan(unsigned(range.first));
    return rest.first(std::min<size_t>(range.count, rest.size()));
  }

  // A counter falls in order, so nothing is done before what came earlier.
  void count(Counter counter, uint64_t done) {
    std::vector<uint64_t>& times = counters_[unsigned(counter)];
    times.push_back(times.empty() ? done : std::max(done, times.back()));
  }

  void waitFor(Counter counter, size_t unfinished) {
    const std::vector<uint64_t>& times = counters_[unsigned(counter)];
    if (times.size() > unfinished) now_ = std::max(now_, times[times.size() - 1 - unfinished]);
  }

  void await(const Instruction& instruction) {
    for (const isa::RegisterRange range : isa::registersRead(instruction, waveSize_))
      for (const uint64_t time : timesOf(range)) now_ = std::max(now_, time);
    if (const std::optional<isa::Wait> wait = isa::waitOf(chip_, instruction))
      for (unsigned counter = 0; counter < isa::kCounterCount; ++counter)
        if (wait->counts[counter] != isa::Wait::kNoWait) waitFor(Counter(counter), wait->counts[counter]);
    const int32_t immediate = instruction.modifiers.immediate;
    if (instruction.encoding == isa::Encoding::Vinterp && immediate != isa::kNoInterpolationWait)
      waitFor(Counter::Exp, immediate);
    if (instruction.opcode == isa::Opcode::s_waitcnt_depctr && !isa::unpackDependencyWait(immediate).valuVgprWrites)
      now_ = std::max(now_, vectorsDone_);
  }

  const target::Chip& chip_;
  unsigned waveSize_;
  uint64_t now_ = 0;
  uint64_t vectorsDone_ = 0;
  std::array<uint64_t, kUnitCount> unitsFree_{};
  std::array<uint64_t, 512> ready_{};  // By operand.
  std::array<std::vector<uint64_t>, isa::kCounterCount> counters_;
};

}  // namespace

Unit CycleEstimate::busiestUnit() const { return Unit(std::ranges::max_element(busy) - busy.begin()); }

CycleEstimate estimateCycles(const Program& program) {
  const std::vector<Frequency> frequencies = frequenciesOf(program);
  CycleEstimate estimate;
  estimate.byInstruction.resize(program.instructions().size());
  Wave wave(program);
  for (uint32_t i = 0; i < program.instructions().size(); ++i) {
    const uint32_t block = program.blockOf(i);
    const uint64_t runs = frequencies[block].runs;
    if (runs == 0) continue;
    const Cost cost = costOf(program.chip(), program.waveSize(), program.instructions()[i]);
    const uint64_t before = wave.now();
    wave.issue(program.instructions()[i], cost);
    const bool entersLoop =
        i + 1 == program.blocks()[block].end && block + 1 < frequencies.size() && frequencies[block + 1].startsLoop;
    if (entersLoop) wave.finishLoads();
    estimate.byInstruction[i] = runs * (wave.now() - before);
    estimate.latency += estimate.byInstruction[i];
    estimate.busy[unsigned(cost.unit)] += runs * cost.busy;
  }
  return estimate;
}

}  // namespace wavecc::analysis
