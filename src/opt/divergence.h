// Which values and branches may differ between the active lanes of a wave.
//
// A scope is divergent if some lanes may wait at its end while others still run inside it. Its phis then diverge. So
// does a uniform value that is used after such a scope: the lanes may have left in different iterations, or the wave
// may have jumped over the definition. That is a property of the use, so the IR needs no closing phis.
#pragma once

#include "ir/function.h"

namespace wavecc::opt {

class Divergence {
 public:
  // `isVectorArgument` has one entry for each argument.
  Divergence(const ir::Function& function, std::span<const bool> isVectorArgument);

  // Where it is defined. For an Exit: whether it leaves some lanes behind.
  bool isDivergent(ir::Value value) const { return values_[value].divergent; }
  bool isDivergent(ir::ScopeId scope) const { return scopes_[scope].divergent; }

  // Whether a divergent Exit takes lanes out of `scope` to the end of one around it.
  bool losesLanes(ir::ScopeId scope) const { return scopes_[scope].losesLanes; }

  // The outermost divergent scope that has ended between the definition of `value` and `position`.
  ir::ScopeId scopeLeft(ir::Value value, ir::Value position) const {
    const ir::ScopeId home = values_[value].scope;
    return home && function_.scopes[home].end < position ? findScopeLeft(value, position) : ir::ScopeId();
  }

  // The outermost such scope over all uses. A phi uses its operands at the markers where its lanes leave.
  ir::ScopeId scopeEscaped(ir::Value value) const { return values_[value].escaped; }

 private:
  struct ValueFacts {
    ir::ScopeId scope;
    ir::ScopeId escaped;
    bool divergent = false;
  };
  struct ScopeFacts {
    ir::Value sureUntil;  // What a Block defines before this is defined for the whole wave at its end.
    uint8_t rounds = 0;
    bool divergent = false;
    bool losesLanes = false;
    bool passed = false;  // Some Exit inside goes to a scope around it.
    bool stale = false;   // A loop that must be visited again.
  };

  ir::ScopeId findScopeLeft(ir::Value value, ir::Value position) const;
  bool divergesAt(ir::Value value, ir::Value position);
  bool resultDiverges(ir::Value position, std::span<const bool> isVectorArgument);
  ir::Value visitMarker(ir::Value position);
  void visitExit(ir::Value position);
  ir::Value visitLoopEnd(ir::Value position);
  bool feedPhis(ir::Value marker, uint32_t operand, ir::Value position);

  const ir::Function& function_;
  IdVector<ir::Value, ValueFacts> values_;
  IdVector<ir::ScopeId, ScopeFacts> scopes_;
  ir::ScopeId open_;
};

}  // namespace wavecc::opt
