// Unrolls loops, outermost first and in one rebuild.
//
// The rebuild walks the body of a chosen loop once for each iteration, inside a Block that takes the loop's place as
// the target of exits. By the time it meets an inner loop the outer induction variables are constants, so a trip count
// that depends on them is found then. A loop that stays may still get a few copies of its body; see repetition.h.
//
// Locals whose offsets turn into constants become variables on the way. Their accesses would otherwise be a third of
// the unrolled code, only for the next pass to remove them.
#include <algorithm>

#include "ir/rebuilder.h"
#include "opt/loops/loop_survey.h"
#include "opt/memory/local_variables.h"
#include "opt/passes.h"

namespace wavecc::opt {
namespace {

using namespace ir;

class Unroller : public Rebuilder, Surroundings {
 public:
  Unroller(const Function& function, LoopSurvey& survey)
      : Rebuilder(function, Effort::Simplify),
        survey_(survey),
        locals_(function, builder, survey.findFixedLocals()),
        open_(function.arena()),
        uses_(function.arena(), function.size()),
        escaped_(function.arena()),
        escapedBefore_(function.arena(), function.scopes.size()),
        carried_(function.arena()) {
    findLastUses();
  }

 private:
  // A loop whose copies are being made.
  struct Unrolling {
    const Scope* loop;
    TripCount count;
    const Repetition* repetition = nullptr;  // If the loop stays. It then has no count.
    uint32_t iteration = 0;
  };

  // A value that is used after its loop has a copy in each iteration. A variable joins them.
  struct Uses {
    Value last{0};
    Variable variable;
  };

  void findLastUses() {
    for (const Value value : source.values()) {
      const Instruction& instruction = source[value];
      for (const Value operand : source.operands(instruction)) noteUse(operand, value);
      if (instruction.op == Op::Loop)
        for (const Value phi : source.phisAfter(value))
          noteUse(source[phi].operands[1], source.scopes[instruction.scope()].end);
    }
  }
  void noteUse(Value value, Value user) { uses_[value].last = std::max(uses_[value].last, user); }

  Range rangeOf(Value value) const override {
    if (const std::optional<uint64_t> bits = builder.constantOf(newValues[value])) return {*bits, *bits};
    return Range::of(source[value].type, builder.bounds(newValues[value]));
  }

  Value rewrite(Value old, const Instruction& instruction) override {
    return locals_.holds(source[old]) ? locals_.perform(source[old], instruction)
                                      : Rebuilder::rewrite(old, instruction);
  }

  Value step(Value position) override {
    const Instruction& instruction = source[position];
    switch (instruction.op) {
      case Op::Block:
      case Op::If:
      case Op::Loop:
        escapedBefore_[instruction.scope()] = escaped_.size();
        if (instruction.op != Op::Loop) break;
        if (!beginUnrolling(instruction.scope())) beginLoop(instruction.scope());
        return position + 1;
      case Op::Exit:
        if (!open_.empty() && open_.back().repetition) return passRepeatedExit(position);
        if (!open_.empty() && open_.back().count.exit == position) return passExit(instruction);
        break;
      case Op::End:
        if (!open_.empty() && open_.back().loop->end == position) return endIteration();
        Rebuilder::step(position);
        rejoinEscaped(position);
        return position + 1;
      default: break;
    }
    Rebuilder::step(position);
    if (!open_.empty() && uses_[position].last > open_.back().loop->end) noteEscape(position);
    return position + 1;
  }

  bool beginUnrolling(ScopeId id) {
    std::optional<TripCount> count = survey_.fixedCount(id);
    if (!count) count = survey_.choose(id, *this);
    if (!count) return false;
    const Scope& loop = source.scopes[id];
    // Inner loops add their own share when their turn comes, so it is enough that all of it fits now.
    if (growth_ + survey_.unrolledSize(id, *count) > LoopSurvey::kMostGrowth) return false;
    growth_ += count->last * (loop.end.index() - loop.begin.index());

    open_.push({&loop, *count});
    declarePhis(loop.end);
    newScopes[id] = builder.beginBlock();
    carry(loop, 0);
    return true;
  }

  void beginLoop(ScopeId id) {
    const Scope& loop = source.scopes[id];
    Rebuilder::step(loop.begin);
    const Repetition& repetition = survey_.repetition(id);
    const uint32_t growth = (repetition.copies - 1) * (loop.end.index() - loop.begin.index());
    if (growth == 0 || growth_ + growth > LoopSurvey::kMostGrowth) return;
    growth_ += growth;
    open_.push({&loop, {}, &repetition});
  }

  void carry(const Scope& loop, uint32_t operand) {
    carried_.clear();
    for (const Value phi : source.phisAfter(loop.begin)) carried_.push(newValues[source[phi].operands[operand]]);
    for (uint32_t i = 0; i < carried_.size(); ++i) newValues[loop.begin + 1 + i] = carried_[i];
  }

  // The ranges that gave the trip count may know more than the builder does.
  Value passExit(const Instruction& exit) {
    const Unrolling& unrolling = open_.back();
    if (unrolling.iteration >= unrolling.count.first) {
      const bool last = unrolling.iteration == unrolling.count.last;
      writePhis(source.scopes[exit.scope()].end, exit.exitIndex());
      builder.exitIf(newScopes[exit.scope()], last ? builder.boolean(true) : newValues[exit.operands[0]]);
    }
    return unrolling.count.exit + 1;
  }

  bool isLastCopy() const {
    const Unrolling& unrolling = open_.back();
    return unrolling.repetition && unrolling.iteration + 1 == unrolling.repetition->copies;
  }

  // Only the last copy needs a counter's new value, so the others test its old one.
  Value withoutStep(Value condition) {
    const Instruction test = builder[condition];
    if (test.op != Op::Eq || !builder.constantOf(test.operands[1])) return condition;
    const Instruction sum = builder[test.operands[0]];
    if (sum.op != Op::Add || !builder.constantOf(sum.operands[1])) return condition;
    return builder.emit(Op::Eq, sum.operands[0], builder.emit(Op::Sub, test.operands[1], sum.operands[1]));
  }

  Value passRepeatedExit(Value position) {
    const Unrolling& unrolling = open_.back();
    const Instruction& exit = source[position];
    if (unrolling.repetition->exit != position || unrolling.repetition->exitingCopy == unrolling.iteration) {
      const Value condition = newValues[exit.operands[0]];
      writePhis(source.scopes[exit.scope()].end, exit.exitIndex());
      builder.exitIf(newScopes[exit.scope()], isLastCopy() ? condition : withoutStep(condition));
    }
    return position + 1;
  }

  Value endIteration() {
    const Scope& loop = *open_.back().loop;
    if (builder.reachable() && !isLastCopy()) {
      ++open_.back().iteration;
      carry(loop, 1);
      return loop.begin + 1;
    }
    open_.pop();
    Rebuilder::step(loop.end);
    rejoinEscaped(loop.end);
    return loop.end + 1;
  }

  void noteEscape(Value value) {
    Variable& variable = uses_[value].variable;
    if (!variable) variable = builder.declare(source[value].type);
    builder.write(variable, newValues[value]);
    escaped_.push(value);
  }

  // After the End of a scope, a value that escaped inside it is whichever copy lanes passed last.
  void rejoinEscaped(Value end) {
    uint32_t kept = escapedBefore_[source[end].scope()];
    if (kept == escaped_.size()) return;
    std::sort(escaped_.begin() + kept, escaped_.end());
    Value previous;
    for (const Value value : escaped_.slice(kept, escaped_.size() - kept)) {
      if (value == previous || uses_[value].last < end) continue;
      if (builder.reachable()) newValues[value] = builder.read(uses_[value].variable);
      escaped_[kept++] = previous = value;
    }
    escaped_.truncate(kept);
  }

  LoopSurvey& survey_;
  LocalVariables locals_;
  Vector<Unrolling> open_;
  IdVector<Value, Uses> uses_;
  Vector<Value> escaped_;
  IdVector<ScopeId, uint32_t> escapedBefore_;  // The size of `escaped_` when each scope began.
  Vector<Value> carried_;
  uint64_t growth_ = 0;
};

}  // namespace

Function unrollLoops(const Function& function) {
  if (std::ranges::find(function.scopes, Op::Loop, &Scope::kind) == function.scopes.end()) return function;
  LoopSurvey survey(function);
  return survey.findsWork() ? Unroller(function, survey).run() : function;
}

}  // namespace wavecc::opt
