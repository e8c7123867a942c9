// Unrolls loops completely, outermost first and in one rebuild.
//
// A survey sizes each loop, innermost first. The rebuild then walks the body of a chosen loop once for each iteration,
// inside a Block that takes the loop's place as the target of exits. By the time it meets an inner loop the outer
// induction variables are constants, so a trip count that depends on them is found then.
#include <algorithm>

#include "ir/rebuilder.h"
#include "opt/passes.h"
#include "opt/trip_count.h"

namespace wavecc::opt {
namespace {

using namespace ir;

// How far a loop may unroll.
struct Allowance {
  uint32_t iterations;
  uint32_t doubtfulIterations;  // Each keeps its exit.
  uint32_t instructions;
};
constexpr Allowance kOrdinary = {32, 2, 832};
constexpr Allowance kIndexesLocal = {64, 8, 16'384};
constexpr Allowance kRequested = {1024, 16, 65'536};

// Instructions that unrolling may add to a whole function.
constexpr uint32_t kMostGrowth = 262'144;

struct LoopFacts {
  Allowance allowance = kOrdinary;
  uint32_t growth = 0;             // Of the body, once its inner loops are unrolled.
  std::optional<TripCount> count;  // Set if the loop unrolls whatever becomes of the loops round it.
};

// Decides which loops unroll.
class Survey : Surroundings {
 public:
  explicit Survey(const Function& function)
      : function_(function), counter_(function), facts_(function.arena(), function.scopes.size()) {
    if (function.spaces.has(Space::Local)) findLocalIndices();
    for (uint32_t index = function.scopes.size(); index-- > 0;) size(ScopeId(index));
  }

  bool findsWork() const { return findsWork_; }
  const std::optional<TripCount>& fixedCount(ScopeId loop) const { return facts_[loop].count; }

  uint64_t unrolledSize(ScopeId loop, const TripCount& count) const {
    const Scope& scope = function_.scopes[loop];
    const uint64_t body = scope.end.index() - scope.begin.index() + facts_[loop].growth;
    return count.last * body + (count.exit.index() - scope.begin.index());
  }

  std::optional<TripCount> choose(ScopeId loop, const Surroundings& surroundings) {
    const Scope& scope = function_.scopes[loop];
    const Allowance& allowed = scope.hint == Hint::Always ? kRequested : facts_[loop].allowance;
    const std::optional<TripCount> count =
        counter_.find(scope, scope.hint == Hint::Never ? 0 : allowed.iterations, surroundings);
    if (!count || count->last - count->first > allowed.doubtfulIterations) return std::nullopt;
    if (count->last > 1 && unrolledSize(loop, *count) > allowed.instructions) return std::nullopt;
    return count;
  }

 private:
  Range rangeOf(Value value) const override {
    if (const std::optional<uint64_t> bits = function_.constantOf(value)) return {*bits, *bits};
    return Range::of(function_[value].type, function_.bounds[value]);
  }

  void size(ScopeId id) {
    const Scope& scope = function_.scopes[id];
    LoopFacts& facts = facts_[id];
    uint64_t growth = facts.growth;
    if (scope.kind == Op::Loop) facts.count = choose(id, *this);
    if (facts.count) {
      findsWork_ = true;
      const uint64_t before = scope.end.index() - scope.begin.index();
      growth = std::max(unrolledSize(id, *facts.count), before) - before;
    }
    if (scope.parent)
      facts_[scope.parent].growth = uint32_t(std::min<uint64_t>(facts_[scope.parent].growth + growth, kMostGrowth));
  }

  // Finds the loops whose variables, with constants alone, make up an offset into a local.
  void findLocalIndices() {
    // A value's causes have a bit for each depth of loop, and this one for anything else.
    constexpr unsigned kOther = 31;
    IdVector<Value, uint32_t> causes(function_.arena(), function_.size());
    Vector<ScopeId> loops(function_.arena());
    for (const Value value : function_.values()) {
      const Instruction& instruction = function_[value];
      if (has(instruction.op, Trait::Pure) && instruction.operands[0]) {
        for (const Value operand : function_.operands(instruction)) causes[value] |= causes[operand];
      } else if (instruction.op == Op::LoopPhi) {
        causes[value] = causes[instruction.operands[0]] | 1U << std::min(loops.size() - 1, kOther);
      } else if (instruction.op != Op::Const) {
        causes[value] = 1U << kOther;
      }

      if (instruction.op == Op::Loop) loops.push(instruction.scope());
      if (instruction.op == Op::End && !loops.empty() && instruction.scope() == loops.back()) loops.pop();
      if (instruction.space != Space::Local || causes[instruction.offset()] >> kOther) continue;
      for (uint32_t depths = causes[instruction.offset()]; depths; depths &= depths - 1)
        if (const uint32_t depth = std::countr_zero(depths); depth < loops.size())
          facts_[loops[depth]].allowance = kIndexesLocal;
    }
  }

  const Function& function_;
  TripCounter counter_;
  IdVector<ScopeId, LoopFacts> facts_;
  bool findsWork_ = false;
};

class Unroller : public Rebuilder, Surroundings {
 public:
  Unroller(const Function& function, Survey& survey)
      : Rebuilder(function, Effort::Simplify),
        survey_(survey),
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

  Value step(Value position) override {
    const Instruction& instruction = source[position];
    switch (instruction.op) {
      case Op::Block:
      case Op::If:
      case Op::Loop:
        escapedBefore_[instruction.scope()] = escaped_.size();
        if (instruction.op == Op::Loop && beginUnrolling(instruction.scope())) return position + 1;
        break;
      case Op::Exit:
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
    if (growth_ + survey_.unrolledSize(id, *count) > kMostGrowth) return false;
    growth_ += count->last * (loop.end.index() - loop.begin.index());

    open_.push({&loop, *count});
    declarePhis(loop.end);
    newScopes[id] = builder.beginBlock();
    carry(loop, 0);
    return true;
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

  Value endIteration() {
    const Scope& loop = *open_.back().loop;
    if (builder.reachable()) {
      ++open_.back().iteration;
      carry(loop, 1);
      return loop.begin + 1;
    }
    open_.pop();
    builder.end();
    readPhis(loop.end);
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

  Survey& survey_;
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
  Survey survey(function);
  return survey.findsWork() ? Unroller(function, survey).run() : function;
}

}  // namespace wavecc::opt
