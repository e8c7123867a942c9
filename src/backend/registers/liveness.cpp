#include "backend/registers/liveness.h"

#include <algorithm>
#include <bit>
#include <utility>

namespace wavecc::backend {
namespace {

// The lists grow with labels times live values, so a small shader could ask for gigabytes.
constexpr size_t kMostListed = size_t{1} << 25;

Demand larger(Demand a, Demand b) { return {std::max(a.sgprs, b.sgprs), std::max(a.vgprs, b.vgprs)}; }

// A set that cannot list its members, and so needs no branch to add or remove one.
class StampedSet {
 public:
  explicit StampedSet(const Function& function) : stamps_(function.arena, function.registers.size()) {}

  bool add(Register each) { return std::exchange(stamps_[each], now_) != now_; }
  bool remove(Register each) { return std::exchange(stamps_[each], 0) == now_; }
  void clear() { ++now_; }

 private:
  IdVector<Register, uint32_t> stamps_;
  uint32_t now_ = 1;
};

}  // namespace

bool mayReplaceAddend(const Function& function, const Instruction& product) {
  // Only the first source that reads a register marks its death, so this one is no factor.
  const Operand addend = function.sources(product)[2];
  return addend.isVirtual() && unsigned(std::popcount(addend.dead)) == addend.size;
}

Liveness::Liveness(Function& function)
    : function_(function),
      liveAt_(function.arena, function.labels.size()),
      points_(function.arena, function.instructions.size()),
      dying_(function.arena),
      live_(function),
      passed_(function.arena, function.labels.size()),
      lastReached_(function.arena, function.registers.size()),
      throughLoops_(function),
      outsideLoops_(function.arena) {
  if (std::ranges::any_of(function.labels, &LabelInfo::startsLoop)) walk();
  walk();
}

Liveness::List Liveness::keep(List list) {
  listed_ += list.size();
  if (listed_ > kMostListed)
    failUnsupported(Origin::Unknown, "too many values are live across too many branches: {} at one of {} labels",
                    list.size(), function_.labels.size());
  Register* copy = function_.arena.allocate<Register>(list.size());
  std::ranges::copy(list, copy);
  return {copy, list.size()};
}

void Liveness::walk() {
  std::ranges::fill(passed_, false);
  dying_.clear();
  peak_ = {};
  for (uint32_t i = function_.instructions.size(); i-- > 0;) {
    const Instruction& instruction = function_.instructions[i];
    Point& point = points_[i];
    point.demand = instruction.kind == Kind::Label ? visitLabel(instruction)
                   : instruction.isEdge()          ? visitEdge(instruction, point)
                                                   : visitOperation(instruction, live_);
    peak_ = larger(peak_, point.demand);
  }
  if (live_.size())
    failInternal(Origin::Unknown, "the register %{} is read before it is written", live_.members()[0].index());
}

// What is live at each label and edge is as it was.
void Liveness::refresh() {
  StampedSet live(function_);
  counts_ = {};
  peak_ = {};
  for (uint32_t i = function_.instructions.size(); i-- > 0;) {
    const Instruction& instruction = function_.instructions[i];
    Point& point = points_[i];
    if (instruction.kind == Kind::Label) {
      live.clear();
      counts_ = {};
    } else if (instruction.isEdge()) {
      for (const Register each : dying_[point.dying]) live.add(each);
      for (const Bank bank : {Bank::Scalar, Bank::Vector}) counts_[unsigned(bank)] = point.demand[bank];
    } else {
      point.demand = visitOperation(instruction, live);
    }
    peak_ = larger(peak_, point.demand);
  }
}

template <typename Set>
[[gnu::always_inline]] inline void Liveness::addUses(std::span<Operand> sources, Set& live) {
  for (Operand& source : sources) {
    if (!source.isVirtual()) continue;
    unsigned dead = 0, count = 0;
    for (unsigned i = 0; i < source.size; ++i) {
      const unsigned dies = live.add(source.first() + i);
      dead |= dies << i;
      count += dies;
    }
    source.dead = dead;
    countOf(source.first()) += count;
  }
}

template <typename Set>
Demand Liveness::visitOperation(const Instruction& instruction, Set& live) {
  Demand after = demand();
  for (Operand& result : function_.results(instruction)) {
    if (!result.isVirtual()) continue;
    const Bank bank = function_.bankOf(result);
    result.dead = 0;
    for (unsigned i = 0; i < result.size; ++i) {
      if (live.remove(result.first() + i)) {
        --counts_[unsigned(bank)];
      } else {
        result.dead |= 1 << i;
        if (!isSlot(bank)) ++after[bank];
      }
    }
  }
  const Demand through = demand();
  addUses(function_.sources(instruction), live);
  if (function_.keepsScalarSources(instruction)) after.sgprs += demand().sgprs - through.sgprs;
  if (function_.keepsVectorSources(instruction)) after.vgprs += demand().vgprs - through.vgprs;
  if (isa::isMatrixProduct(instruction.opcode) && mayReplaceAddend(function_, instruction))
    after.vgprs -= function_.results(instruction)[0].size;
  return larger(after, demand());
}

Demand Liveness::visitLabel(const Instruction& label) {
  const Demand here = visitOperation(label, live_);
  List& list = liveAt_[label.label()];
  // A later walk can only add to a list.
  if (list.size() != live_.size()) list = keep(live_.members());
  passed_[label.label()] = true;
  if (function_.labels[label.label()].startsLoop) throughLoops_.keepFirst(outsideLoops_.pop());
  live_.clear();
  counts_ = {};
  return here;
}

void Liveness::reach(List live, Kind kind) {
  for (const Register each : live) {
    const Bank bank = function_.registers[each].bank;
    if (!carries(kind, bank)) continue;
    lastReached_[each] = edgeCount_;
    counts_[unsigned(bank)] += live_.add(each);
  }
}

Demand Liveness::visitEdge(const Instruction& edge, Point& point) {
  const uint32_t liveAfter = live_.size();
  ++edgeCount_;
  if (passed_[edge.label()]) {
    reach(liveAt_[edge.label()], edge.kind);
  } else {
    outsideLoops_.push(throughLoops_.size());
    for (const Register each : liveAt_[edge.label()]) throughLoops_.add(each);
    reach(throughLoops_.members(), edge.kind);
  }

  const std::span<Operand> sources = function_.sources(edge);
  addUses(sources, live_);
  for (Operand& argument : sources.subspan(1))
    if (argument.isVirtual()) argument.dead = lastReached_[argument.first()] != edgeCount_;

  point.dying = dying_.size();
  dying_.push(keep(live_.members().subspan(liveAfter)));
  return demand();
}

}  // namespace wavecc::backend
