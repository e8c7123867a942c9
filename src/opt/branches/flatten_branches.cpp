// Gives each scope the form that branch_plan.h chose for it, and makes a condition a constant wherever it is known.
#include <algorithm>

#include "ir/rebuilder.h"
#include "opt/branches/branch_plan.h"
#include "opt/branches/implications.h"
#include "opt/passes.h"

namespace wavecc::opt {
namespace {

using namespace ir;

// A rebuild is a tenth of the whole compile time, so it has to gain something.
constexpr uint32_t kInstructionsPerSaving = 256;

class Flattener : public Rebuilder {
 public:
  Flattener(const Function& function, const BranchPlan& plan)
      : Rebuilder(function, Effort::Simplify),
        forms_(plan.forms),
        decisions_(plan.decisions),
        states_(function.arena(), function.scopes.size()),
        exitConditions_(function.arena()),
        assumptions_(function.arena()) {}

 private:
  struct State {
    Value condition;            // Of an If, with those of the Guards round it.
    Value guarded;              // The last branch of a Guard.
    ScopeId firstJoined;        // Of the Ifs that have run on into this one.
    uint32_t assumptions = 0;   // How many there were when the scope began.
    uint32_t pendingExits = 0;  // Of a Block: the Ifs that it has opened, or the conditions that it has gathered.
  };
  struct Assumption {
    Value condition;
    Value before;
  };

  Value rewrite(Value old, const Instruction& instruction) override {
    if (isOrdering(instruction.op)) {
      const auto decision = std::ranges::lower_bound(decisions_, old, {}, &BranchPlan::Decision::comparison);
      if (decision != decisions_.end() && decision->comparison == old) return builder.boolean(decision->truth);
    }
    return Rebuilder::rewrite(old, instruction);
  }

  Value step(Value position) override {
    const Instruction& instruction = source[position];
    if (!has(instruction.op, Trait::Structure) || instruction.op == Op::Phi || instruction.op == Op::LoopPhi)
      return Rebuilder::step(position);

    const ScopeId id = instruction.scope();
    switch (instruction.op) {
      case Op::Exit: exit(position); return position + 1;
      case Op::Else: return leaveFirstArm(id);
      case Op::End: return source.scopes[id].kind == Op::If ? leaveSecondArm(id) : end(id);
      default: break;
    }
    states_[id].assumptions = assumptions_.size();
    if (instruction.op == Op::If) return beginIf(id);
    if (forms_[id] == Form::Keep) Rebuilder::step(position);
    if (forms_[id] == Form::Nested) declarePhis(source.scopes[id].end);
    return position + 1;
  }

  // The condition of the Guard, if there is one, whose last branch starts at `position`.
  Value guardOf(ScopeId home, Value position) const {
    return home && states_[home].guarded == position ? states_[home].condition : Value();
  }

  Value conditionAt(Value position, Value guard) {
    const Value own = newValues[source[position].operands[0]];
    if (!guard) return own;
    return builder.constantOf(own) == 1 ? guard : builder.emit(Op::And, guard, own);
  }

  Value beginIf(ScopeId id) {
    const Scope& scope = source.scopes[id];
    const Value condition = states_[id].condition = conditionAt(scope.begin, guardOf(scope.parent, scope.begin));
    if (forms_[id] == Form::Guard) states_[id].guarded = lastBranchOf(source, scope);
    if (forms_[id] == Form::Guard || forms_[id] == Form::Flat) return scope.begin + 1;

    const bool swapped = forms_[id] == Form::Swapped;
    declarePhis(scope.end);
    builder.beginIf(swapped ? builder.emit(Op::Not, condition) : condition, scope.hint);
    assume(scope.begin, !swapped);
    return (swapped ? scope.middle : scope.begin) + 1;
  }

  Value leaveFirstArm(ScopeId id) {
    const Scope& scope = source.scopes[id];
    switch (forms_[id]) {
      case Form::Flat:
      case Form::Guard: forget(id); return scope.middle + 1;
      case Form::Joined: return runOn(id);
      case Form::Swapped: writePhis(scope.end, 0); return endIf(id);
      case Form::Rung: ++states_[source[scope.middle - 1].scope()].pendingExits; break;
      default: writePhis(scope.end, 0);
    }
    forget(id);
    builder.beginElse();
    for (ScopeId joined = states_[id].firstJoined; joined && joined != id; joined = nextIf(joined))
      passPhis(source.scopes[joined].end, 1);
    if (!guardOf(scope.parent, scope.begin)) assume(scope.begin, false);
    return scope.middle + 1;
  }

  ScopeId nextIf(ScopeId id) const {
    const Value end = source.scopes[id].end;
    return source[end + 1 + source.phisAfter(end).size()].scope();
  }

  // Within the joined If, the phis of a part of it are what the arm at hand gives them.
  void passPhis(Value end, uint32_t operand) {
    if (!builder.reachable()) return;
    writePhis(end, operand);
    for (const Value phi : source.phisAfter(end)) newValues[phi] = newValues[source.operands(source[phi])[operand]];
  }

  Value runOn(ScopeId id) {
    const ScopeId next = nextIf(id);
    passPhis(source.scopes[id].end, 0);
    states_[next].assumptions = states_[id].assumptions;
    states_[next].firstJoined = states_[id].firstJoined ? states_[id].firstJoined : id;
    declarePhis(source.scopes[next].end);
    return source.scopes[next].begin + 1;
  }

  Value leaveSecondArm(ScopeId id) {
    const Scope& scope = source.scopes[id];
    switch (forms_[id]) {
      case Form::Flat:
      case Form::Guard: selectArms(id); return scope.end + 1;
      case Form::Rung: return scope.end + 1;
      case Form::Swapped:
        writePhis(scope.end, 1);
        forget(id);
        builder.beginElse();
        assume(scope.begin, true);
        return scope.begin + 1;
      default: writePhis(scope.end, 1); return endIf(id);
    }
  }

  Value endIf(ScopeId id) {
    const Scope& scope = source.scopes[id];
    forget(id);
    builder.end();
    for (ScopeId joined = states_[id].firstJoined; joined && joined != id; joined = nextIf(joined))
      readPhis(source.scopes[joined].end);
    readPhis(scope.end);
    // Lanes that take an arm that never ends are not here.
    if (scope.thenFallsThrough != scope.fallsThrough && !guardOf(scope.parent, scope.begin))
      assume(scope.begin, scope.thenFallsThrough);
    return scope.end + 1;
  }

  void selectArms(ScopeId id) {
    if (!builder.reachable()) return;
    const Scope& scope = source.scopes[id];
    for (const Value phi : source.phisAfter(scope.end)) {
      const std::span<const Value> inputs = source.operands(source[phi]);
      newValues[phi] =
          forms_[id] == Form::Guard && isSettledWithin(source, scope, phi)
              ? newValues[inputs[0]]
              : builder.emit(Op::Select, states_[id].condition, newValues[inputs[0]], newValues[inputs[1]]);
    }
  }

  void exit(Value position) {
    const Instruction& marker = source[position];
    const ScopeId target = marker.scope();
    const ScopeId home = source[position + 1].op == Op::Else ? source[position + 1].scope() : ScopeId();
    const Value guard = guardOf(home, position);
    const Value condition = conditionAt(position, guard);
    if (forms_[target] == Form::Flat) {
      exitConditions_.push(condition);
      ++states_[target].pendingExits;
      return;
    }

    writePhis(source.scopes[target].end, marker.exitIndex());
    if (home && forms_[home] == Form::Rung) return;
    if (forms_[target] == Form::Nested) {
      builder.beginIf(builder.emit(Op::Not, condition));
      ++states_[target].pendingExits;
    } else {
      builder.exitIf(newScopes[target], condition);
    }
    if (!guard) assume(position, false);
  }

  Value end(ScopeId id) {
    const Scope& scope = source.scopes[id];
    if (forms_[id] == Form::Keep) {
      Rebuilder::step(scope.end);
    } else if (forms_[id] == Form::Flat) {
      selectExits(id);
    } else {
      writePhis(scope.end, scope.exitCount);
      for (uint32_t i = 0; i < states_[id].pendingExits; ++i) builder.end();
      readPhis(scope.end);
    }
    forget(id);
    return scope.end + 1;
  }

  void selectExits(ScopeId id) {
    const uint32_t count = states_[id].pendingExits;
    const uint32_t first = exitConditions_.size() - count;
    for (const Value phi : source.phisAfter(source.scopes[id].end)) {
      if (!builder.reachable()) break;
      const std::span<const Value> inputs = source.operands(source[phi]);
      newValues[phi] = newValues[inputs[count]];
      for (uint32_t i = count; i-- > 0;)
        newValues[phi] = builder.emit(Op::Select, exitConditions_[first + i], newValues[inputs[i]], newValues[phi]);
    }
    exitConditions_.truncate(first);
  }

  // Until the arm or scope ends, the condition of `branch` is `truth`.
  void assume(Value branch, bool truth) {
    Value condition = source[branch].operands[0];
    for (; !has(source[condition].op, Trait::Placeless); condition = source[condition].operands[0], truth = !truth) {
      assumptions_.push({condition, newValues[condition]});
      newValues[condition] = builder.boolean(truth);
      if (source[condition].op != Op::Not) break;
    }
  }

  void forget(ScopeId id) {
    while (assumptions_.size() > states_[id].assumptions) {
      const Assumption assumption = assumptions_.pop();
      newValues[assumption.condition] = assumption.before;
    }
  }

  const IdVector<ScopeId, Form>& forms_;
  std::span<const BranchPlan::Decision> decisions_;
  IdVector<ScopeId, State> states_;
  Vector<Value> exitConditions_;
  Vector<Assumption> assumptions_;
};

}  // namespace

Function flattenBranches(const Function& function) {
  if (function.scopes.empty()) return function;
  const BranchPlan plan = planBranches(function);
  return plan.savings > function.size() / kInstructionsPerSaving ? Flattener(function, plan).run() : function;
}

}  // namespace wavecc::opt
