#include "ir/building/draft.h"

#include <algorithm>

namespace wavecc::ir {

Draft::Draft(Shader& owner, uint32_t expectedSize) : Function(owner), links_(arena()) {
  instructions.reserve(expectedSize);
  bounds.reserve(expectedSize);
}

void Draft::failTooLarge(Origin origin) {
  failUnsupported(origin, "the shader is too large: over {} instructions after unrolling and lowering",
                  limits::kInstructions);
}

ScopeId Draft::addScope(Op kind, Hint hint) {
  links_.push({});
  return scopes.add({.kind = kind, .hint = hint});
}

void Draft::addExit(ScopeId target, Value condition, Origin origin) {
  Value& last = links_[target].lastExit;
  last = append({.op = Op::Exit,
                 .operands = {condition, Value(scopes[target].exitCount++), last},
                 .immediate = target.index(),
                 .origin = origin});
}

Value Draft::addPhi(ScopeId scope, std::span<const Value> inputs) {
  const Value first(lists.size());
  lists.append(inputs);
  Value& last = links_[scope].lastPhi;
  return last = append({.op = Op::Phi,
                        .type = instructions[inputs[0]].type,
                        .operands = {first, Value(uint32_t(inputs.size())), last},
                        .immediate = scope.index()});
}

Value Draft::addLoopPhi(ScopeId scope, Value initial) {
  Value& last = links_[scope].lastLoopPhi;
  return last = append({.op = Op::LoopPhi,
                        .type = instructions[initial].type,
                        .operands = {initial, initial, last},
                        .immediate = scope.index()});
}

Value Draft::undefined(Type type) {
  Value& value = undefined_[unsigned(type)];
  if (!value) value = append({.op = Op::Undef, .type = type});
  return value;
}

bool Draft::hasExitDecidedLate() const {
  for (const Links& links : links_) {
    for (Value exit = links.lastExit; exit; exit = instructions[exit].operands[2]) {
      const Value condition = instructions[exit].operands[0];
      if (instructions[condition].op == Op::Forward && constantOf(resolve(condition)).value_or(0)) return true;
    }
  }
  return false;
}

// Marks what the side effects depend on, through operands and through control flow, and copies that.
class Draft::Layout {
 public:
  explicit Layout(Draft& draft)
      : draft_(draft),
        result_(*draft.shader),
        facts_(draft.arena(), draft.size()),
        newScopes_(draft.arena(), draft.scopes.size()),
        pending_(draft.arena()) {}

  Function run() {
    findRoots();
    markFromRoots();

    result_.instructions.reserve(liveCount_);
    result_.bounds.reserve(liveCount_);
    result_.useCounts.reserve(liveCount_);
    std::ranges::reverse(placeless_);
    if (!std::is_sorted(placeless_.begin(), placeless_.end())) std::sort(placeless_.begin(), placeless_.end());
    for (const Value value : placeless_) copy(value);
    for (const Value value : draft_.values())
      if (facts_[value].live && !facts_[value].isPlacedApart) place(value);
    return result_;
  }

 private:
  struct Facts {
    Value guard;  // The first marker of the scope that decides whether the instruction runs.
    Value copy;
    uint32_t uses = 0;
    bool live = false;
    bool isPlacedApart = false;  // As a phi or a placeless value is.
  };

  void mark(Value value) {
    if (value.index() > sweep_ && !facts_[value].live) pending_.push(value);
    facts_[value].live = true;
  }

  // Nearly every input is older than its user, so one sweep backwards finds it, and needs no test for a second visit.
  void markFromRoots() {
    for (sweep_ = draft_.size(); sweep_-- > 0;) {
      if (!facts_[Value(sweep_)].live) continue;
      for (Value value(sweep_);; value = pending_.pop()) {
        markInputs(value);
        if (pending_.empty()) break;
      }
    }
  }

  // Whether the exit compares a loop's counter with a limit.
  bool counts(const Instruction& exit) const {
    const auto at = [&](Value value) -> const Instruction& { return draft_[draft_.resolve(value)]; };
    const auto isPhi = [&](Value value) { return at(value).op == Op::LoopPhi; };
    const auto isCounter = [&](Value value) {
      return isPhi(value) || (at(value).op == Op::Add && std::ranges::any_of(draft_.operands(at(value)), isPhi));
    };
    const Instruction& test = at(exit.operands[0]);
    const Instruction& compare = test.op == Op::Not ? at(test.operands[0]) : test;
    return compare.op >= Op::ULt && compare.op <= Op::SLe && std::ranges::any_of(draft_.operands(compare), isCounter);
  }

  // A loop that never ends is behaviour that the program can observe, so only one that counts may go.
  void findRoots() {
    Value guard;
    struct OpenLoop {
      ScopeId scope;
      bool counts = false;
    };
    Vector<OpenLoop> loops(draft_.arena());
    for (const Value value : draft_.values()) {
      const Instruction& instruction = draft_[value];
      facts_[value].guard = guard;
      switch (instruction.op) {
        case Op::Loop: loops.push({instruction.scope()}); [[fallthrough]];
        case Op::Block:
        case Op::If: guard = value; break;
        case Op::Exit:
          if (!loops.empty() && instruction.scope() <= loops.back().scope && counts(instruction))
            loops.back().counts = true;
          break;
        case Op::End:
          if (draft_[guard].op == Op::Loop && !loops.pop().counts) mark(guard);
          guard = facts_[guard].guard;
          break;
        default:
          if (has(instruction.op, Trait::Effect) || instruction.flags.has(Flag::Volatile)) mark(value);
      }
    }
  }

  [[gnu::always_inline]] void markInputs(Value value) {
    ++liveCount_;
    const Instruction& instruction = draft_[value];
    if (has(instruction.op, Trait::Placeless)) {
      facts_[placeless_.push(value)].isPlacedApart = true;
      return;
    }
    for (Value& operand : mutableOperands(draft_, draft_.instructions[value])) {
      operand = draft_.resolve(operand);
      ++facts_[operand].uses;
      mark(operand);
    }
    if (instruction.op == Op::Phi || instruction.op == Op::LoopPhi) {
      facts_[value].isPlacedApart = true;
      mark(draft_.scopes[instruction.scope()].begin);
      return;
    }
    if (facts_[value].guard) mark(facts_[value].guard);
    if (instruction.op == Op::Block || instruction.op == Op::Loop || instruction.op == Op::If)
      markScope(instruction.scope());
  }

  void markScope(ScopeId id) {
    const Scope& scope = draft_.scopes[id];
    mark(scope.end);
    if (scope.middle) mark(scope.middle);
    for (Value exit = draft_.links_[id].lastExit; exit; exit = draft_[exit].operands[2]) mark(exit);
  }

  [[gnu::always_inline]] void place(Value value) {
    const Instruction& instruction = draft_[value];
    const Value position = copy(value);
    if (has(instruction.op, Trait::Memory)) result_.spaces |= instruction.space;
    if (has(instruction.op, Trait::Structure)) placeMarker(instruction.scope(), position);
  }

  [[gnu::noinline]] void placeMarker(ScopeId old, Value position) {
    const Op op = result_[position].op;
    if (op == Op::Block || op == Op::Loop || op == Op::If) {
      Scope scope = draft_.scopes[old];
      scope.parent = open_;
      scope.begin = position;
      open_ = newScopes_[old] = result_.scopes.add(scope);
    }
    result_.instructions[position].immediate = newScopes_[old].index();
    Scope& scope = result_.scopes[newScopes_[old]];
    switch (op) {
      case Op::Loop: placePhis(draft_.links_[old].lastLoopPhi, position); break;
      case Op::Else: scope.middle = position; break;
      case Op::Exit: result_.instructions[position].operands[2] = Value(); break;
      case Op::End:
        scope.end = position;
        open_ = scope.parent;
        for (const Value phi : result_.phisAfter(scope.begin)) {
          rename(result_.instructions[phi].operands[1]);
          result_.bounds[phi] = computeCounterBounds(result_, phi);
        }
        placePhis(draft_.links_[old].lastPhi, position);
        break;
      default: break;
    }
  }

  void placePhis(Value last, Value marker) {
    for (Value phi = last; phi; phi = draft_[phi].operands[2])
      if (facts_[phi].live) pending_.push(phi);
    while (!pending_.empty()) {
      Instruction& phi = result_.instructions[copy(pending_.pop())];
      phi.operands[2] = Value();
      phi.immediate = 0;
      phi.origin = result_[marker].origin;
    }
  }

  [[gnu::always_inline]] Value copy(Value value) {
    Instruction& instruction = result_.instructions.push(draft_[value]);
    const unsigned count = info(instruction.op).operandCount;
    if (count == kList) {
      const Value first(result_.lists.size());
      for (const Value operand : draft_.operands(instruction)) rename(result_.lists.push(operand));
      instruction.operands[0] = first;
    } else {
      // The value for the next iteration has no copy yet. It is renamed at the End.
      for (Value& operand : std::span(instruction.operands).first(instruction.op == Op::LoopPhi ? 1 : count))
        rename(operand);
    }
    result_.bounds.push(draft_.bounds[value]);
    return facts_[value].copy = result_.useCounts.add(facts_[value].uses);
  }

  void rename(Value& operand) const { operand = facts_[operand].copy; }

  static std::span<Value> mutableOperands(Function& function, Instruction& instruction) {
    const std::span<const Value> operands = function.operands(instruction);
    return {const_cast<Value*>(operands.data()), operands.size()};
  }

  Draft& draft_;
  Function result_;
  IdVector<Value, Facts> facts_;
  IdVector<ScopeId, ScopeId> newScopes_;
  Vector<Value> pending_;
  Vector<Value> placeless_{draft_.arena()};
  uint32_t liveCount_ = 0;
  uint32_t sweep_ = UINT32_MAX;  // What is marked beyond this position waits in `pending_`.
  ScopeId open_;
};

Function Draft::finish() { return Layout(*this).run(); }

}  // namespace wavecc::ir
