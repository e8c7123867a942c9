// Finds and applies the rewrite rules of all.def.
#pragma once

#include "ir/function.h"
#include "ir/rules/pattern.h"

namespace wavecc::ir {
class Builder;
}

namespace wavecc::ir::rules {

// The replacement from the first rule that applies, or none.
Value applyAny(Builder& builder, const Instruction& instruction);

// For testing each rule on its own.
std::span<const Rule> all();
Value applyOne(Builder& builder, const Instruction& instruction, unsigned rule);

// What a pattern has matched.
struct Match {
  const Function& function;
  const Instruction& root;
  Flags flags;  // Of every instruction in it.
  std::array<Value, kVariableCount> variables = {};
  std::array<Value, kConstantCount> constants = {};
};

bool conditionHolds(unsigned rule, const Match& match);

}  // namespace wavecc::ir::rules
