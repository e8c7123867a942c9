#include "opt/hoisting.h"

#include <algorithm>
#include <tuple>
#include <utility>

#include "opt/cost.h"

namespace wavecc::opt {
namespace {

using namespace ir;

// Dwords, in the whole function.
constexpr uint32_t kLaunchBudget = 56;
constexpr uint32_t kScalarBudget = 20;
constexpr uint32_t kLoadBudget = 16;
// Dwords of invariants, for each outermost loop.
constexpr uint32_t kVectorBudget = 8;
// In instructions: how much longer a vector value may live, for each copy that it saves.
constexpr uint32_t kVectorReach = 128;
// Lane masks take their share of the launch budget, except from a value that is loaded this often.
constexpr uint32_t kManyCopies = 64;
constexpr uint32_t kMostLateSteps = 9;

// The most dwords that conditions take at once, as lane masks. It takes many branches for that to matter.
uint32_t peakOfMasks(const Function& function) {
  constexpr uint32_t kFewScopes = 128;
  if (function.scopes.size() <= kFewScopes) return 0;
  IdVector<Value, bool> isLive(function.arena(), function.size());
  uint32_t live = 0, peak = 0;
  for (uint32_t index = function.size(); index-- > 0;) {
    live -= std::exchange(isLive[Value(index)], false);
    for (const Value operand : function.operands(function[Value(index)]))
      if (operand < Value(index) && function[operand].type == Type::Bool) live += !std::exchange(isLive[operand], true);
    peak = std::max(peak, live);
  }
  return peak * function.shader->waveSize / 32;
}

class Planner {
 public:
  explicit Planner(const Function& function)
      : function_(function),
        plan_{Vector<HoistingPlan::Move>(function.arena()), {function.arena(), function.size()}},
        facts_(function.arena(), function.size()),
        candidates_(function.arena()),
        table_(function.arena()),
        loops_(function.arena()),
        maskDwords_(std::min(peakOfMasks(function), kLaunchBudget / 2)) {}

  HoistingPlan run() {
    for (const Value value : function_.values()) visit(value);
    for (const Candidate& candidate : candidates_)
      if (plan_.leaders[candidate.value]) plan_.moves.push({facts_[candidate.value].place, candidate.value});
    std::ranges::sort(plan_.moves, [](const HoistingPlan::Move& a, const HoistingPlan::Move& b) {
      return std::tie(a.place, a.value) < std::tie(b.place, b.value);
    });
    return plan_;
  }

 private:
  struct Facts {
    Value place;     // It is there for an instruction that is made just before this position, or later.
    Value earliest;  // The same, if everything that it depends on moved as far as it could.
    bool scalar = false;
    Value firstLoad;        // Of a buffer's descriptor: a fixed load that later ones may join,
    ScopeId firstLoadHome;  // and the scope that it stands in.
  };
  // The first of some equal values.
  struct Candidate {
    Value value;
    ScopeId home;  // Of its place.
    Value lastCopy;
    uint32_t copies = 0;
  };
  using CandidateId = Id<struct CandidateTag>;

  Value leaderOf(Value value) const { return plan_.leaders[value] ? plan_.leaders[value] : value; }

  void visit(Value value) {
    const Instruction& instruction = function_[value];
    Facts& facts = facts_[value] = {value + 1, value + 1};
    if (has(instruction.op, Trait::Placeless)) {
      start_ = value + 1;
      facts.scalar = instruction.op != Op::Argument;
    } else if (has(instruction.op, Trait::Structure)) {
      follow(instruction);
      lastMarker_ = value;
    } else if (isLaunchValue(instruction)) {
      visitLaunchValue(value);
    } else if (isFixedLoad(instruction)) {
      visitFixedLoad(value);
    } else if ((has(instruction.op, Trait::Pure) && instruction.op != Op::Collect) ||
               instruction.op == Op::LoadParameter) {
      visitArithmetic(value);
    }
  }

  void follow(const Instruction& marker) {
    if (marker.op == Op::Block || marker.op == Op::If || marker.op == Op::Loop)
      lastBegin_ = function_.scopes[open_ = marker.scope()].begin;
    if (marker.op == Op::Loop && loops_.empty()) vectorDwords_ = 0;
    if (marker.op == Op::Loop) loops_.push(open_);
    if (marker.op != Op::End) return;
    if (function_.scopes[open_].kind == Op::Loop) stepBeforeExit(loops_.pop());
    open_ = function_.scopes[open_].parent;
  }

  // Whether the step replaces a phi that is wanted by the exit or after it, so that an early one would cost a copy.
  bool overwritesTooSoon(const Instruction& exit, Value step) const {
    const Scope& loop = function_.scopes[exit.scope()];
    for (const Value phi : function_.phisAfter(loop.begin)) {
      if (function_[phi].operands[1] != step) continue;
      uint32_t uses = 0;
      for (Value user = loop.begin; user < loop.end; user = user + 1)
        if (user != exit.operands[0]) uses += uint32_t(std::ranges::count(function_.operands(function_[user]), phi));
      return uses < function_.useCounts[phi];
    }
    return false;
  }

  void stepBeforeExit(ScopeId loop) {
    const Value end = function_.scopes[loop].end;
    Value exit = end - 1;
    while (function_[exit].op == Op::Add && !plan_.leaders[exit] && end < exit + kMostLateSteps) exit = exit - 1;
    if (function_[exit].op != Op::Exit || function_[exit].scope() != loop) return;
    for (Value step = exit + 1; step < end; step = step + 1)
      if (candidateFor(step).value != step || overwritesTooSoon(function_[exit], step)) return;
    for (Value step = exit + 1; step < end; step = step + 1) move(candidateFor(step), exit, loop);
  }

  bool isLaunchValue(const Instruction& instruction) const {
    if (!isDescriptor(instruction.op))
      return instruction.space == Space::PushConstant && isSpeculatable(function_, instruction);
    const std::optional<uint64_t> element = function_.constantOf(instruction.operands[0]);
    return element && *element < function_.shader->bindings[instruction.immediate].count;
  }

  void visitLaunchValue(Value value) {
    facts_[value].scalar = true;
    Candidate& first = candidateFor(value);
    if (!plan_.leaders[first.value]) {
      const uint32_t dwords = dwordsOf(function_[value].type);
      const uint32_t reserved = ++first.copies < kManyCopies ? maskDwords_ : 0;
      if (launchDwords_ + dwords + reserved > kLaunchBudget) return;
      launchDwords_ += dwords;
      move(first, start_, ScopeId());
    }
    standFor(first, value);
    facts_[value].earliest = facts_[value].place;
  }

  bool isFixedLoad(const Instruction& load) const {
    return load.op == Op::Load && load.space == Space::Buffer && load.flags.has(Flag::ReadOnly) &&
           load.type == Type::B32 && load.alignment() >= 4 && isDescriptor(function_[load.base()].op) &&
           plan_.leaders[load.base()] && function_.constantOf(load.offset());
  }

  // Whether every lane that gets to `later` has passed `position`, which stands directly in `home`.
  bool reaches(Value position, ScopeId home, Value later) const {
    if (!home) return true;
    const Scope& scope = function_.scopes[home];
    return later < (scope.kind == Op::If && position <= scope.middle ? scope.middle : scope.end);
  }

  // A buffer that is not used need not be bound, so a load moves only as far as another of the same buffer.
  void visitFixedLoad(Value value) {
    facts_[value].scalar = true;
    Facts& buffer = facts_[leaderOf(function_[value].base())];
    if (!buffer.firstLoad || !reaches(buffer.firstLoad, buffer.firstLoadHome, value)) {
      buffer.firstLoad = value;
      buffer.firstLoadHome = open_;
    }
    if (lastMarker_ < buffer.firstLoad) return;
    Candidate* first = &candidateFor(value);
    if (first->value != value && (!plan_.leaders[first->value] || facts_[first->value].place != buffer.firstLoad))
      first = &replaceCandidate(value);
    if (first->value == value) {
      if (loadedDwords_ == kLoadBudget) return;
      ++loadedDwords_;
      move(*first, buffer.firstLoad, buffer.firstLoadHome);
    }
    standFor(*first, value);
    facts_[value].earliest = facts_[value].place;
  }

  void visitArithmetic(Value value) {
    const Instruction& instruction = function_[value];
    Facts& facts = facts_[value];
    facts = {value + 1, start_, !isFloatOp(instruction.op) && !differsByLane(instruction)};
    Value ready = start_;
    for (const Value operand : function_.operands(instruction)) {
      facts.earliest = std::max(facts.earliest, facts_[operand].earliest);
      facts.scalar &= facts_[operand].scalar;
      ready = std::max(ready, facts_[leaderOf(operand)].place);
    }
    if (lastBegin_ < facts.earliest) return;
    // Testing a uniform condition that was kept costs as much as comparing again.
    if (facts.scalar && instruction.type == Type::Bool) return;

    Candidate& first = candidateFor(value);
    if (first.value != value && share(first, value, ready)) return;
    Candidate& own = first.value == value ? first : replaceCandidate(value);
    if (instruction.type == Type::Bool) return;
    for (const ScopeId id : loops_) {
      const Scope& loop = function_.scopes[id];
      if (loop.begin < ready) continue;
      if (facts.scalar ? claimScalar(value) : claimVector(value)) move(own, loop.begin, loop.parent);
      break;
    }
  }

  static bool differsByLane(const Instruction& instruction) {
    if (instruction.op == Op::SystemValue) return info(instruction.systemValue()).perLane;
    return instruction.op >= Op::Input || instruction.op == Op::LaneId || instruction.op == Op::LanesBelow ||
           instruction.op == Op::InverseBallot;
  }

  // Moves `first` to where it serves for `copy` too. Its operands are there from `ready` on.
  bool share(Candidate& first, Value copy, Value ready) {
    const Value oldPlace = facts_[first.value].place;
    Value place = oldPlace;
    ScopeId home = first.home;
    for (; home; home = function_.scopes[home].parent) {
      if (reaches(place, home, copy)) break;
      place = function_.scopes[home].begin;
    }
    if (place < ready) return false;

    if (facts_[copy].scalar) {
      if (!plan_.leaders[first.value] && !claimScalar(first.value)) return false;
    } else {
      const auto later = std::ranges::find_if(loops_, [&](ScopeId id) { return function_.scopes[id].begin >= place; });
      const Value last = later == loops_.end() ? copy : function_.scopes[*later].end;
      const uint32_t longer =
          oldPlace.index() - place.index() + std::max(last, first.lastCopy).index() - first.lastCopy.index();
      if (longer > kVectorReach && costOf(function_, function_[copy]) > 0) return false;
      first.lastCopy = std::max(last, first.lastCopy);
    }
    move(first, place, home);
    standFor(first, copy);
    return true;
  }

  // An operand that moved, and has no other use, hands its register on.
  bool claim(Value value, uint32_t& claimed, uint32_t budget) {
    for (const Value operand : function_.operands(function_[value]))
      if (plan_.leaders[operand] && function_.useCounts[operand] == 1 && facts_[operand].scalar == facts_[value].scalar)
        return true;
    if (claimed + dwordsOf(function_[value].type) > budget) return false;
    claimed += dwordsOf(function_[value].type);
    return true;
  }
  bool claimScalar(Value value) { return claim(value, scalarDwords_, kScalarBudget); }
  bool claimVector(Value value) { return claim(value, vectorDwords_, kVectorBudget); }

  void move(Candidate& candidate, Value place, ScopeId home) {
    plan_.leaders[candidate.value] = candidate.value;
    facts_[candidate.value].place = place;
    candidate.home = home;
  }

  void standFor(const Candidate& first, Value copy) {
    plan_.leaders[copy] = first.value;
    facts_[copy].place = facts_[first.value].place;
  }

  // What tells the value from others, with leaders for operands.
  auto identityOf(Value value) const {
    const Instruction& instruction = function_[value];
    std::array<uint32_t, 5> words = {
        uint32_t(instruction.op) | uint32_t(instruction.type) << 8 | uint32_t{instruction.flags.bits()} << 16,
        instruction.immediate};
    for (unsigned i = 0; i < info(instruction.op).operandCount; ++i)
      words[2 + i] = leaderOf(instruction.operands[i]).index();
    if (has(instruction.op, Trait::Commutative) && words[3] < words[2]) std::swap(words[2], words[3]);
    return words;
  }

  CandidateId& slotOf(Value value) {
    uint64_t hash = 0;
    for (const uint32_t word : identityOf(value)) hash = mixBits(hash + word);
    return table_[hash >> 1];
  }

  Candidate& candidateFor(Value value) {
    CandidateId& slot = slotOf(value);
    if (!slot || identityOf(candidates_[slot].value) != identityOf(value))
      slot = candidates_.add({value, open_, value});
    return candidates_[slot];
  }

  Candidate& replaceCandidate(Value value) {
    return candidates_[slotOf(value) = candidates_.add({value, open_, value})];
  }

  const Function& function_;
  HoistingPlan plan_;
  IdVector<Value, Facts> facts_;
  IdVector<CandidateId, Candidate> candidates_;
  HashMap<CandidateId> table_;
  Vector<ScopeId> loops_;  // That are open, outermost first.
  ScopeId open_;
  Value start_{0};
  Value lastMarker_{0};
  Value lastBegin_{0};  // Of any scope.
  uint32_t maskDwords_;
  uint32_t launchDwords_ = 0;
  uint32_t loadedDwords_ = 0;
  uint32_t scalarDwords_ = 0;
  uint32_t vectorDwords_ = 0;
};

}  // namespace

HoistingPlan planHoisting(const Function& function) { return Planner(function).run(); }

HoistingRebuilder::HoistingRebuilder(const Function& function, Effort effort)
    : Rebuilder(function, effort),
      plan_{Vector<HoistingPlan::Move>(function.arena()), IdVector<Value, Value>(function.arena())} {
  if (effort == Effort::Simplify && !function.scopes.empty()) plan_ = planHoisting(function);
}

Value HoistingRebuilder::step(Value position) {
  if (plan_.moves.empty()) return Rebuilder::step(position);
  for (; nextMove_ < plan_.moves.size() && plan_.moves[nextMove_].place <= position; ++nextMove_) {
    const auto [place, value] = plan_.moves[nextMove_];
    if (place < position) continue;  // It cannot be reached.
    for (const Value operand : source.operands(source[value]))
      if (const Value leader = plan_.leaders[operand]) newValues[operand] = newValues[leader];
    builder.setOrigin(source[value].origin);
    Rebuilder::step(value);
    builder.setOrigin(source[position].origin);
  }
  const Value leader = plan_.leaders[position];
  if (!leader) return Rebuilder::step(position);
  newValues[position] = newValues[leader];
  return position + 1;
}

}  // namespace wavecc::opt
