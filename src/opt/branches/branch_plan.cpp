#include "opt/branches/branch_plan.h"

#include <algorithm>

#include "opt/branches/implications.h"
#include "opt/cost.h"

namespace wavecc::opt {
namespace {

using namespace ir;

// In the units of `costOf`. A divergent If takes three to five scalar instructions, and its branch stalls the wave.
constexpr uint32_t kMostFlatCost = 16;
constexpr uint32_t kCostOfExit = 6;
constexpr uint32_t kMostGuardCost = 6;
// Each level of nesting holds a mask, and takes one instruction more than an Exit.
constexpr uint32_t kMostNestedExits = 3;

constexpr uint32_t kKnownConditionSavings = 3;
constexpr uint32_t kDecisionSavings = 8;  // It often takes an arm with it.

constexpr uint32_t savingsOf(Form form) {
  switch (form) {
    case Form::Keep: return 0;
    case Form::Nested:
    case Form::Rung: return 1;
    case Form::Guard:
    case Form::Swapped: return 2;
    default: return 3;
  }
}

class Planner {
 public:
  explicit Planner(const Function& function)
      : function_(function),
        plan_{{function.arena(), function.scopes.size()}, Vector<BranchPlan::Decision>(function.arena())},
        implications_(function),
        facts_(function.arena(), function.scopes.size()),
        exits_(function.arena()),
        knownUntil_(function.arena(), function.size(), Value(0)) {}

  BranchPlan run() {
    for (const Value value : function_.values()) {
      const Instruction& instruction = function_[value];
      if (has(instruction.op, Trait::Structure)) {
        passStructure(value);
      } else if (isSpeculatable(function_, instruction)) {
        total_.cost += costOf(function_, instruction);
        if (isOrdering(instruction.op)) decide(value);
      } else {
        ++total_.obstacles;
      }
    }
    return plan_;
  }

 private:
  // Sums from the start of the function, so that a difference measures a range.
  struct Total {
    uint32_t cost = 0;
    uint32_t obstacles = 0;  // Instructions and scopes that only some lanes may run.

    Total operator-(Total earlier) const { return {cost - earlier.cost, obstacles - earlier.obstacles}; }
  };
  using ExitId = Id<struct ExitTag>;
  struct ExitFacts {
    Value position;
    ScopeId home;
    Total before;
    ExitId previous;  // With the same target.
  };
  struct ScopeFacts {
    Total before;
    ExitId lastExit;
    bool followsPhis = false;  // Of the Ifs that run on into this one.
  };

  void passStructure(Value position) {
    const Instruction& marker = function_[position];
    if (marker.op != Op::Phi && marker.op != Op::LoopPhi) implications_.pass(marker);
    switch (marker.op) {
      case Op::Phi: ++total_.cost; break;
      case Op::If: noteCondition(position, function_.scopes[marker.scope()].end); [[fallthrough]];
      case Op::Block:
      case Op::Loop: facts_[open_ = marker.scope()].before = total_; break;
      case Op::Exit: {
        noteCondition(position, function_.scopes[open_].end);
        ExitId& last = facts_[marker.scope()].lastExit;
        last = exits_.add({position, open_, total_, last});
        ++total_.obstacles;
        break;
      }
      case Op::End: close(marker.scope()); break;
      default: break;
    }
  }

  void decide(Value comparison) {
    const std::optional<bool> truth = implications_.decide(function_[comparison]);
    if (!truth) return;
    plan_.decisions.push({comparison, *truth});
    plan_.savings += kDecisionSavings;
  }

  // A condition that is tested again where it is known is work for the rebuild.
  void noteCondition(Value position, Value until) {
    Value condition = function_[position].operands[0];
    if (function_[condition].op == Op::Const) return;
    if (function_[condition].op == Op::Not) condition = function_[condition].operands[0];
    if (position < knownUntil_[condition]) plan_.savings += kKnownConditionSavings;
    knownUntil_[condition] = std::max(knownUntil_[condition], until);
  }

  void close(ScopeId id) {
    const Scope& scope = function_.scopes[id];
    const Form form = scope.kind == Op::If      ? chooseForIf(id)
                      : scope.kind == Op::Block ? chooseForBlock(id)
                                                : Form::Keep;
    setForm(id, form);
    if (form != Form::Flat && form != Form::Guard) ++total_.obstacles;
    if (scope.kind == Op::If && form == Form::Keep && scope.thenFallsThrough) joinToPrevious(id);
    open_ = scope.parent;
  }

  void setForm(ScopeId id, Form form) {
    plan_.forms[id] = form;
    plan_.savings += savingsOf(form);
  }

  Form chooseForIf(ScopeId id) {
    const Scope& scope = function_.scopes[id];
    const Total inside = total_ - facts_[id].before;
    const bool hasElse = scope.middle + 1 != scope.end;
    if (scope.hint != Hint::Never) {
      const bool cheap = inside.cost + function_.phisAfter(scope.end).size() <= kMostFlatCost;
      if (inside.obstacles == 0 && (cheap || scope.hint == Hint::Always)) return Form::Flat;
      if (!hasElse && canGuard(id)) return Form::Guard;
    }
    return hasElse && (scope.begin + 1 == scope.middle || !scope.fallsThrough) ? Form::Swapped : Form::Keep;
  }

  bool canGuard(ScopeId id) const {
    const Scope& scope = function_.scopes[id];
    const Value last = lastBranchOf(function_, scope);
    if (!last) return false;
    Total lead = exits_.empty() ? Total() : exits_.back().before;
    if (function_[last].op == Op::If) {
      const ScopeId innerId = function_[last].scope();
      const Scope& inner = function_.scopes[innerId];
      const Form form = plan_.forms[innerId];
      if (inner.middle + 1 != inner.end || (form != Form::Keep && form != Form::Guard)) return false;
      lead = facts_[innerId].before;
    }
    lead = lead - facts_[id].before;
    for (const Value phi : function_.phisAfter(scope.end)) lead.cost += !isSettledWithin(function_, scope, phi);
    return lead.obstacles == 0 && lead.cost <= kMostGuardCost;
  }

  bool canBeLeft(const Scope& scope) const {
    for (uint32_t index = exits_.size(); index-- > 0 && exits_[ExitId(index)].position > scope.begin;)
      if (function_.scopes[function_[exits_[ExitId(index)].position].scope()].begin < scope.begin) return true;
    return false;
  }

  void joinToPrevious(ScopeId id) {
    const Scope& scope = function_.scopes[id];
    Value position = scope.begin - 1;
    while (function_[position].op == Op::Phi) position = position - 1;
    const Instruction& before = function_[position];
    if (before.op != Op::End || plan_.forms[before.scope()] != Form::Keep) return;
    const Scope& previous = function_.scopes[before.scope()];
    if (previous.kind != Op::If || !previous.thenFallsThrough || previous.middle + 1 != previous.end ||
        function_[previous.begin].operands[0] != function_[scope.begin].operands[0])
      return;
    // The earlier phis move to the end of this If, so a lane that left it would lack them.
    const bool followsPhis = facts_[before.scope()].followsPhis || position + 1 != scope.begin;
    if (followsPhis && canBeLeft(scope)) return;
    facts_[id].followsPhis = followsPhis;
    setForm(before.scope(), Form::Joined);
  }

  // The If, if any, that does nothing after `exit` and keeps its markers.
  ScopeId rungOf(const ExitFacts& exit) const {
    const Scope& home = function_.scopes[exit.home];
    const bool ends = home.kind == Op::If && !home.thenFallsThrough && exit.position + 1 == home.middle &&
                      home.middle + 1 == home.end;
    return ends && plan_.forms[exit.home] == Form::Keep ? exit.home : ScopeId();
  }

  bool isDirectlyIn(ScopeId block, const ExitFacts& exit) const {
    ScopeId home = rungOf(exit) ? function_.scopes[exit.home].parent : exit.home;
    while (plan_.forms[home] == Form::Guard) home = function_.scopes[home].parent;
    return home == block;
  }

  Form chooseForBlock(ScopeId id) {
    const Scope& block = function_.scopes[id];
    Total first;                 // Before the first lane can leave.
    uint32_t exitObstacles = 0;  // That vanish with the exits.
    bool mayFlatten = block.fallsThrough;
    for (ExitId exit = facts_[id].lastExit; exit; exit = exits_[exit].previous) {
      if (!isDirectlyIn(id, exits_[exit])) return Form::Keep;
      const ScopeId rung = rungOf(exits_[exit]);
      first = rung ? facts_[rung].before : exits_[exit].before;
      exitObstacles += rung ? 2 : 1;
      mayFlatten &= !rung || function_.scopes[rung].hint != Hint::Never;
    }

    const Total rest = total_ - first;
    const bool flat = mayFlatten && rest.obstacles == exitObstacles &&
                      rest.cost + block.exitCount * function_.phisAfter(block.end).size() <=
                          kMostFlatCost + (block.exitCount - 1) * kCostOfExit;
    if (!flat && block.exitCount > kMostNestedExits) return Form::Keep;
    for (ExitId exit = facts_[id].lastExit; exit; exit = exits_[exit].previous)
      if (const ScopeId rung = rungOf(exits_[exit])) setForm(rung, flat ? Form::Guard : Form::Rung);
    if (flat) total_.obstacles -= exitObstacles;
    return flat ? Form::Flat : Form::Nested;
  }

  const Function& function_;
  BranchPlan plan_;
  Implications implications_;
  IdVector<ScopeId, ScopeFacts> facts_;
  IdVector<ExitId, ExitFacts> exits_;
  IdVector<Value, Value> knownUntil_;
  Total total_;
  ScopeId open_;
};

}  // namespace

Value lastBranchOf(const Function& function, const Scope& scope) {
  Value position = scope.middle - 1;
  if (function[position].op == Op::Exit) return position;
  while (function[position].op == Op::Phi) position = position - 1;
  if (function[position].op != Op::End) return {};
  const Scope& last = function.scopes[function[position].scope()];
  return last.kind == Op::If ? last.begin : Value();
}

bool isSettledWithin(const Function& function, const Scope& guard, Value phi) {
  const std::span<const Value> inputs = function.operands(function[phi]);
  const Value last = lastBranchOf(function, guard);
  return function[last].op == Op::If && function.scopes[function[last].scope()].end < inputs[0] &&
         function.operands(function[inputs[0]])[1] == inputs[1];
}

BranchPlan planBranches(const Function& function) { return Planner(function).run(); }

}  // namespace wavecc::opt
