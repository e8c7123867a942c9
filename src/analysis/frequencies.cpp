#include "analysis/frequencies.h"

#include <algorithm>
#include <optional>
#include <utility>

#include "analysis/budget.h"
#include "isa/accesses.h"
#include "isa/constants.h"

namespace wavecc::analysis {
namespace {

using isa::Instruction;
using isa::Operand;
using enum isa::Opcode;
using Known = std::optional<uint32_t>;

constexpr uint32_t kNone = Block::kNone;

// Both signs of the six comparisons stand in this order, in the opcodes with two sources and in those with one.
bool compare(unsigned which, uint32_t a, uint32_t b) {
  const bool isLess = which < 6 ? int32_t(a) < int32_t(b) : a < b;
  const bool results[] = {a == b, a != b, !isLess && a != b, !isLess, isLess, isLess || a == b};
  return results[which % 6];
}
static_assert(unsigned(s_cmp_le_u32) - unsigned(s_cmp_eq_i32) == 11);
static_assert(unsigned(s_cmpk_le_u32) - unsigned(s_cmpk_eq_i32) == 11);

// The scalar registers whose values follow from constants, by the operations that counters use.
class Scalars {
 public:
  Known operator[](Operand operand) const { return slots_[slotOf(operand)].value; }

  void run(const Instruction& instruction, unsigned waveSize, uint32_t block) {
    const Known result = isScalarAlu(instruction.encoding) ? evaluate(instruction) : std::nullopt;
    for (const isa::RegisterRange range : isa::registersWritten(instruction, waveSize))
      for (unsigned k = 0; k < range.count && !isVgpr(range.first); ++k) set(range.first + k, std::nullopt, block);
    if (!result) return;
    const Operand destination = instruction.results[0];
    set(destination == Operand::None ? Operand::Scc : destination, result, block);
    if (instruction.opcode == s_mov_b64) set(destination + 1, 0, block);
  }

  void run(const Program& program, uint32_t block) {
    for (uint32_t i = program.blocks()[block].first; i < program.blocks()[block].end; ++i)
      run(program.instructions()[i], program.waveSize(), block);
  }

  Known source(const Instruction& instruction, unsigned index) const {
    const Operand operand = instruction.sources[index];
    if (operand == Operand::None) return instruction.modifiers.immediate;
    if (operand == Operand::Literal) return instruction.literal;
    if (isa::isInlineInteger(operand)) return isa::inlineIntegerValue(operand);
    return isScalarRegister(operand) ? (*this)[operand] : std::nullopt;
  }

  // Paths meet here, and one of them left out the blocks after `from`.
  void forgetAfter(uint32_t from) {
    for (Slot& slot : slots_)
      if (slot.writer > from) slot.value.reset();
  }

  // For a new trip, in which what the last one wrote is older than every block.
  void age() {
    for (Slot& slot : slots_) slot.writer = 0;
  }

 private:
  struct Slot {
    Known value;
    uint32_t writer = 0;
  };

  static unsigned slotOf(Operand operand) { return std::min(unsigned(operand), unsigned(Operand::Zero)); }
  void set(Operand operand, Known value, uint32_t block) { slots_[slotOf(operand)] = {value, block}; }

  Known evaluate(const Instruction& instruction) const {
    const Known a = source(instruction, 0);
    const Known b = source(instruction, 1);
    if (!a || !b) return std::nullopt;
    const isa::Opcode opcode = instruction.opcode;
    for (const isa::Opcode first : {s_cmp_eq_i32, s_cmpk_eq_i32})
      if (const unsigned which = unsigned(opcode) - unsigned(first); which < 12) return compare(which, *a, *b);
    switch (opcode) {
      case s_mov_b32:
      case s_movk_i32: return a;
      case s_mov_b64: return instruction.sources[0] == Operand::Zero ? a : std::nullopt;
      case s_add_u32:
      case s_add_i32:
      case s_addk_i32: return *a + *b;
      case s_sub_u32:
      case s_sub_i32: return *a - *b;
      case s_lshl_b32: return *a << *b % 32;
      case s_lshr_b32: return *a >> *b % 32;
      case s_ashr_i32: return int32_t(*a) >> *b % 32;
      default: return std::nullopt;
    }
  }

  std::array<Slot, unsigned(Operand::Zero) + 1> slots_;  // SCC is last.
};

// How far each VGPR has come since a loop began, where only constants have been added to it.
class LaneOffsets {
 public:
  struct Test {
    uint32_t offset;
    uint64_t limit;  // The counter stays below it.
  };

  LaneOffsets() { offsets_.fill(0); }

  void run(const Instruction& instruction, unsigned waveSize, const Scalars& scalars) {
    const bool adds = instruction.opcode == v_add_nc_u32 || instruction.opcode == v_add_co_u32;
    const Known a = adds || instruction.opcode == v_mov_b32 ? source(instruction, 0, scalars) : std::nullopt;
    const Known b = adds ? source(instruction, 1, scalars) : 0;
    for (const isa::RegisterRange range : isa::registersWritten(instruction, waveSize))
      for (unsigned k = 0; k < range.count && isVgpr(range.first); ++k) offsetOf(range.first + k).reset();
    if (a && b && isVgpr(instruction.results[0])) offsetOf(instruction.results[0]) = *a + *b;
  }

  // If it orders a VGPR and a constant.
  std::optional<Test> testOf(const Instruction& instruction, const Scalars& scalars) {
    for (const isa::Opcode first : {v_cmp_lt_i32, v_cmp_lt_u32, v_cmpx_lt_i32, v_cmpx_lt_u32}) {
      constexpr unsigned kLess = 0, kAtMost = 2, kGreater = 3, kAtLeast = 5;
      static_assert(unsigned(v_cmp_ge_u32) - unsigned(v_cmp_lt_u32) == kAtLeast);
      const unsigned which = unsigned(instruction.opcode) - unsigned(first);
      if (which != kLess && which != kAtMost && which != kGreater && which != kAtLeast) continue;
      const bool counterLeads = isVgpr(instruction.sources[0]);
      const Known offset = source(instruction, !counterLeads, scalars);
      const Known limit = scalars.source(instruction, counterLeads);
      if (!offset || !limit || !isVgpr(instruction.sources[!counterLeads])) break;
      return Test{*offset, uint64_t{*limit} + (counterLeads == (which == kAtMost || which == kGreater))};
    }
    return std::nullopt;
  }

 private:
  Known& offsetOf(Operand vgpr) { return offsets_[isa::vgprIndex(vgpr) % offsets_.size()]; }

  Known source(const Instruction& instruction, unsigned index, const Scalars& scalars) {
    if (instruction.modifiers.extension != isa::Extension::None) return std::nullopt;
    const Operand operand = instruction.sources[index];
    return isVgpr(operand) ? offsetOf(operand) : scalars.source(instruction, index);
  }

  std::array<Known, 256> offsets_;
};

class Weigher {
 public:
  explicit Weigher(const Program& program)
      : program_(program), blocks_(program.blocks()), lastOfLoop_(blocks_.size(), kNone) {
    for (uint32_t block = 0; block < blocks_.size(); ++block)
      if (blocks_[block].target <= block && !program.endsInCall(block) && comesRound(block))
        lastOfLoop_[blocks_[block].target] = block;
    for (uint32_t first = 0; first < blocks_.size(); ++first)
      if (lastOfLoop_[first] != kNone) absorbLatches(first);
  }

  std::vector<Frequency> run() {
    std::vector<Frequency> frequencies(blocks_.size());
    std::vector<Loop> open;
    Scalars scalars;
    for (uint32_t block = 0; block < blocks_.size(); ++block) {
      if (!blocks_[block].isReachable) continue;
      while (!open.empty() && open.back().last < block) open.pop_back();
      meet(scalars, block);
      const auto runs = [&] { return open.empty() ? 1 : open.back().runsOf(block); };
      if (lastOfLoop_[block] != kNone) {
        open.push_back(measure(block, runs(), scalars));
        forgetLoop(scalars, block);
      }
      frequencies[block] = {runs(), lastOfLoop_[block] != kNone};
      scalars.run(program_, block);
    }
    return frequencies;
  }

 private:
  struct Loop {
    uint32_t last;
    uint32_t entries;
    uint32_t wholeTrips;
    uint32_t exit = kNone;  // The blocks up to this one run once more,
    uint32_t entry = 0;     // and those before this one once less.

    uint32_t runsOf(uint32_t block) const {
      const uint64_t trips = wholeTrips + (exit != kNone && block <= exit) - (block < entry && wholeTrips);
      return uint32_t(std::min<uint64_t>(entries * std::max<uint64_t>(trips, 1), kMostRuns));
    }
  };

  // LLVM puts unlikely blocks out of line. The branch back from one makes no loop, as its target does not lead to it.
  bool comesRound(uint32_t last) {
    const uint32_t first = blocks_[last].target;
    if (!spend(first, last)) return true;
    std::vector<bool> isReached(last + 1 - first);
    isReached[0] = true;
    for (uint32_t block = first; block < last; ++block)
      for (const uint32_t next : {blocks_[block].fallThrough, blocks_[block].target})
        if (isReached[block - first] && next > block && next <= last) isReached[next - first] = true;
    return isReached.back();
  }

  void meet(Scalars& scalars, uint32_t block, uint32_t earliest = 0) {
    budget_.spend(blocks_[block].predecessors.size());
    for (const uint32_t from : blocks_[block].predecessors)
      if (from >= earliest && from + 1 < block) scalars.forgetAfter(from);
  }

  // What a loop writes differs from trip to trip.
  void forgetLoop(Scalars& scalars, uint32_t first) {
    if (first == 0 || !spend(first, lastOfLoop_[first])) {
      scalars = {};
      return;
    }
    for (uint32_t block = first; block <= lastOfLoop_[first]; ++block) scalars.run(program_, block);
    scalars.forgetAfter(first - 1);
  }

  bool spend(uint32_t first, uint32_t last) { return budget_.spend(blocks_[last].end - blocks_[first].first); }

  // Where the wave goes from a block, if that is certain.
  Known successorOf(uint32_t block, const Scalars& scalars) const {
    const isa::Opcode opcode = program_.instructions()[blocks_[block].end - 1].opcode;
    if (blocks_[block].target == kNone) return blocks_[block].fallThrough;
    if (blocks_[block].fallThrough == kNone) return blocks_[block].target;
    const Known condition = scalars[Operand::Scc];
    if (!condition || (opcode != s_cbranch_scc0 && opcode != s_cbranch_scc1)) return std::nullopt;
    return *condition == (opcode == s_cbranch_scc1) ? blocks_[block].target : blocks_[block].fallThrough;
  }

  // A loop may be laid out with its last blocks first, and then a jump enters it in the middle.
  uint32_t entryOf(uint32_t first) const {
    if (first == 0 || blocks_[first - 1].fallThrough != kNone) return first;
    const uint32_t target = blocks_[first - 1].target;
    return target > first && target <= lastOfLoop_[first] ? target : first;
  }

  // A backward branch from the entry or beyond, to a block before it, is only another way round the same loop.
  void absorbLatches(uint32_t first) {
    const uint32_t entry = entryOf(first);
    if (!budget_.spend(entry - first)) return;
    for (uint32_t block = first + 1; block <= entry; ++block)
      if (lastOfLoop_[block] != kNone && lastOfLoop_[block] >= entry)
        lastOfLoop_[first] = std::max(lastOfLoop_[first], std::exchange(lastOfLoop_[block], kNone));
  }

  bool mayLeave(uint32_t block, uint32_t first) const {
    const auto isOutside = [&](uint32_t each) { return each != kNone && (each < first || each > lastOfLoop_[first]); };
    const auto leaves = [&](uint32_t next) {
      return next != kNone &&
             (isOutside(next) || (blocks_[next].fallThrough == kNone && isOutside(blocks_[next].target)));
    };
    return leaves(blocks_[block].target) || leaves(blocks_[block].fallThrough);
  }

  struct Trip {
    bool testsCounter = false;
    uint32_t exit = kNone;
  };

  // It follows the branches that a counter decides, and takes both sides of the others.
  Trip runTrip(uint32_t first, uint32_t start, Scalars& scalars) {
    Trip trip;
    bool isDecided = false;
    const uint32_t last = lastOfLoop_[first];
    scalars.age();
    for (uint32_t block = start; block <= last;) {
      if (block != start && !isDecided) meet(scalars, block, first);
      if (block != first && lastOfLoop_[block] != kNone) forgetLoop(scalars, block);
      scalars.run(program_, block);
      const Known next = successorOf(block, scalars);
      if (blocks_[block].target != kNone && blocks_[block].fallThrough != kNone) isDecided = next.has_value();
      trip.testsCounter |= isDecided && mayLeave(block, first);
      if (isDecided && (*next < first || *next > last)) return {true, block};
      if (isDecided && *next == first) break;
      block = isDecided && *next > block ? *next : block + 1;
    }
    return trip;
  }

  // One compiler may unroll `for (i = lane; i < 64; i += 16)` and another not. Both must be charged four trips.
  uint32_t assumedTrips(uint32_t first, Scalars scalars) {
    constexpr unsigned kRounds = 3;  // The first may meet values from before the loop.
    if (budget_.isSpent()) return kAssumedTrips;
    const uint32_t last = lastOfLoop_[first];
    LaneOffsets lanes;
    std::vector<std::optional<LaneOffsets::Test>> tests(last + 1 - first);
    uint64_t trips = kAssumedTrips;
    for (unsigned round = 1; round <= kRounds && spend(first, last); ++round) {
      for (uint32_t block = first; block <= last; ++block) {
        std::optional<LaneOffsets::Test>& test = tests[block - first];
        const std::optional<LaneOffsets::Test> before = std::exchange(test, std::nullopt);
        for (uint32_t i = blocks_[block].first; i < blocks_[block].end; ++i) {
          const Instruction& instruction = program_.instructions()[i];
          if (info(instruction.opcode).encoding == isa::Encoding::Vopc) test = lanes.testOf(instruction, scalars);
          lanes.run(instruction, program_.waveSize(), scalars);
          scalars.run(instruction, program_.waveSize(), block);
        }
        if (round < kRounds || !test || !before || !mayLeave(block, first) || test->limit != before->limit) continue;
        if (const auto step = int32_t(test->offset - before->offset); step > 0 && test->limit > 0)
          trips = std::min(trips, (test->limit + step - 1) / step);
      }
    }
    return uint32_t(trips);
  }

  Loop measure(uint32_t first, uint32_t entries, const Scalars& atEntry) {
    Scalars scalars = atEntry;
    const uint32_t last = lastOfLoop_[first];
    const uint32_t entry = entryOf(first);
    for (uint32_t trips = 0; trips < kMostCountedTrips; ++trips) {
      const Trip trip = spend(first, last) ? runTrip(first, trips == 0 ? entry : first, scalars) : Trip();
      if (trip.exit != kNone) return {last, entries, trips, trip.exit, entry};
      const bool wasWhole = trips > 0 || entry == first;
      if (!trip.testsCounter && wasWhole) return {last, entries, assumedTrips(first, atEntry)};
    }
    return {last, entries, kMostCountedTrips};
  }

  const Program& program_;
  std::span<const Block> blocks_;
  std::vector<uint32_t> lastOfLoop_;  // For each block that starts one.
  Budget budget_{1 << 23};            // Past it, a loop gets kAssumedTrips.
};

}  // namespace

std::vector<Frequency> frequenciesOf(const Program& program) { return Weigher(program).run(); }

}  // namespace wavecc::analysis
