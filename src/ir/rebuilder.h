// Copies a function through the builder. A pass overrides the parts that it changes; folding, value numbering and the
// removal of dead code come with the copy.
#pragma once

#include "ir/builder.h"

namespace wavecc::ir {

class Rebuilder {
  std::optional<Builder> ownBuilder_;

 public:
  Rebuilder(const Function& function, Effort effort);
  // For a copy that becomes a part of the function that `into` is building.
  Rebuilder(const Function& function, Builder& into);
  virtual ~Rebuilder() = default;

  void copy();
  Function run();  // Copies, and finishes the function.

 protected:
  // Makes the new form of an instruction other than structure or a placeless value. Its operands are already new
  // values. A Collect comes here too, with its operands in `collected()`.
  virtual Value rewrite(Value old, const Instruction& instruction);

  // Handles the instruction at `position`, and gives the position to go on from. Override it to change control flow.
  virtual Value step(Value position);

  std::span<const Value> collected() const { return parts_; }

  // Each phi is a variable of the new function. These do the part of a marker that concerns phis.
  virtual void declarePhis(Value marker);
  virtual void writePhis(Value marker, uint32_t operand);
  virtual void readPhis(Value marker);

  // Where reachable code may resume: the Else or End of the scope around `position`.
  Value skipUnreachable(Value position) const;

  const Function& source;
  Builder& builder;
  IdVector<Value, Value> newValues;
  IdVector<ScopeId, ScopeId> newScopes;

 private:
  void copyMarker(Value position, const Instruction& marker);

  IdVector<Value, Variable> variables_;
  Vector<Value> parts_;
};

}  // namespace wavecc::ir
