// Chooses a cheaper form for each If and Block, in one walk, innermost first.
#pragma once

#include "ir/function.h"

namespace wavecc::opt {

enum class Form : uint8_t {
  Keep,
  // An If or Block whose code all runs, after which Selects take the place of its phis.
  Flat,
  // An If with no second arm, and a first that is cheap up to a last Exit or If. The cheap part always runs, and the
  // condition joins that of the last part.
  Guard,
  // An If whose arms change places, so that the builder can drop the Else.
  Swapped,
  // An If with no second arm that runs on into the next one, which has the same condition.
  Joined,
  // A Block that becomes nested Ifs, one for each of its exits.
  Nested,
  // An If that ends by leaving a Nested Block. The rest of the Block becomes its second arm.
  Rung,
};

struct BranchPlan {
  // A comparison whose result follows from the branches before it.
  struct Decision {
    ir::Value comparison;
    bool truth;
  };

  IdVector<ir::ScopeId, Form> forms;
  Vector<Decision> decisions;  // In order.
  uint32_t savings = 0;        // Roughly, in machine instructions.
};

BranchPlan planBranches(const ir::Function& function);

// The first marker of the Exit or If that ends the first arm of `scope`, or none.
ir::Value lastBranchOf(const ir::Function& function, const ir::Scope& scope);

// Whether the If that ends the first arm of a Guard already gives this phi of the Guard its value in all lanes.
bool isSettledWithin(const ir::Function& function, const ir::Scope& guard, ir::Value phi);

}  // namespace wavecc::opt
