// A function under construction.
//
// Instructions are only ever appended. A phi is made when it is first needed, often long after its scope began, so
// phis hang on their scopes in linked lists until `finish` lays the function out.
#pragma once

#include "ir/function.h"
#include "ir/limits.h"

namespace wavecc::ir {

class Draft : public Function {
 public:
  Draft(Shader& owner, uint32_t expectedSize);

  Value append(const Instruction& instruction) {
    if (size() == limits::kInstructions) [[unlikely]]
      failTooLarge(instruction.origin);
    bounds.push(computeBounds(*this, instruction));
    return instructions.add(instruction);
  }

  ScopeId addScope(Op kind, Hint hint);
  void addExit(ScopeId target, Value condition, Origin origin);
  Value addPhi(ScopeId scope, std::span<const Value> inputs);
  Value addLoopPhi(ScopeId scope, Value initial);
  Value undefined(Type type);

  // Makes `phi` another name for `replacement`.
  void forward(Value phi, Value replacement) {
    instructions[phi].op = Op::Forward;
    instructions[phi].operands[0] = replacement;
  }
  Value resolve(Value value) const {
    while (instructions[value].op == Op::Forward) value = instructions[value].operands[0];
    return value;
  }

  // Whether the condition of some Exit was a phi that has been replaced by true.
  bool hasExitDecidedLate() const;

  // Drops dead code and control flow, puts phis and placeless values in their places, and counts uses.
  Function finish();

 private:
  class Layout;

  [[noreturn]] static void failTooLarge(Origin origin);

  // The heads of lists that run through the third operand of their members.
  struct Links {
    Value lastPhi, lastLoopPhi, lastExit;
  };

  IdVector<ScopeId, Links> links_;
  std::array<Value, kTypeCount> undefined_;
};

}  // namespace wavecc::ir
