// Turns mutable variables into SSA values while a function is built.
//
// As in Braun et al. (2013), a phi is made only when a read needs it. Structured control flow makes the search short:
// each variable keeps its writes in time order, and the last write before a read, together with the scopes that lie
// between the two, names the only phi that can matter. No blocks are walked, and nothing recurses.
#pragma once

#include "ir/building/draft.h"
#include "support/hash_map.h"

namespace wavecc::ir {

using Variable = Id<struct VariableTag>;

class Variables {
 public:
  explicit Variables(Draft& draft);

  Variable declare(Type type);
  void write(Variable variable, Value value);
  Value read(Variable variable);

  // The builder reports control flow as it passes.
  void enter(ScopeId scope);
  void enterElse();
  void addEdge(ScopeId scope);  // Lanes go from here to the end of `scope`.
  void leave(bool repeats);     // `repeats`: the scope is a loop, and lanes go from here to its start.

 private:
  static constexpr uint32_t kNever = UINT32_MAX;

  // Time passes only at control flow.
  struct Point {
    uint32_t time;
    ScopeId scope;
  };
  struct Write {
    Point point;
    Value value;
  };
  struct History {
    Vector<Write> writes;
    Value current;  // What a read gives, while the time is still `currentTime`.
    uint32_t currentTime;
  };
  struct OpenPhi {
    Variable variable;
    Value phi;
    ScopeId loop;
  };
  struct Region {
    Point entry;
    uint32_t elseTime = kNever;
    uint32_t endTime = kNever;
    bool repeats = false;
    Vector<Point> edges;
    Vector<OpenPhi> openPhis;
  };
  // A place for phis: the start of a loop, or the end of any scope.
  struct Join {
    ScopeId scope;
    bool atStart = false;
  };
  // A value, or else the join whose phi is still to be made.
  struct Lookup {
    Value value;
    Join missing;
  };
  struct Task {
    Join join;
    uint32_t firstInput;
  };

  static uint64_t key(Variable variable, Join join) {
    return uint64_t{variable.index()} << 32 | join.scope.index() << 1 | uint32_t{join.atStart};
  }
  Point now() const { return {time_, scope_}; }

  void spend(uint32_t steps);
  Lookup lookUp(Variable variable, Point point);
  Lookup lookUp(Variable variable, Join join) const;
  Value valueAt(Variable variable, Point point);
  Value makePhi(Variable variable, Join join, std::span<Value> inputs);
  void closePhis();

  Draft& draft_;
  IdVector<Variable, History> histories_;
  IdVector<ScopeId, Region> regions_;
  HashMap<Value> phis_;
  Vector<Task> tasks_;
  Vector<Value> inputs_;
  Vector<OpenPhi> closable_;  // Loop phis whose loops have ended, and which lack their second operand.
  uint32_t steps_ = 0;
  uint32_t time_ = 0;
  ScopeId scope_;
};

}  // namespace wavecc::ir
