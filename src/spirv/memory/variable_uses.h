// How Function and Private aggregates are used. Their home must be chosen at the declaration, before any use is read.
#pragma once

#include "spirv/module/types.h"

namespace wavecc::spirv {

struct VariableUse {
  bool indexed = false;   // By something other than a constant. An index into a vector does not count.
  bool written = false;   // Other than with `constant`.
  uint32_t constant = 0;  // The id of the constant that it starts with, or that is stored to all of it.
};

class VariableUses {
 public:
  explicit VariableUses(Arena& arena) : rootOf_(arena), roots_(arena), arguments_(arena), pending_(arena) {}

  void analyze(const Module& module, const Types& types);
  VariableUse operator[](uint32_t variableId) const {
    const RootId root = rootOf(variableId);
    return root ? roots_[root].use : VariableUse();
  }

 private:
  using RootId = Id<struct RootTag>;
  using ArgumentId = Id<struct ArgumentTag>;

  // A variable or a parameter.
  struct Root {
    uint32_t id;
    VariableUse use;
    ArgumentId firstArgument;  // What calls pass for it.
  };
  struct Argument {
    RootId root;
    ArgumentId next;
  };

  RootId rootOf(uint32_t id) const { return id < rootOf_.size() ? rootOf_[id] : RootId(); }
  void addRoot(const Module& module, const Types& types, const Instruction& instruction);
  void noteUse(const Module& module, const Types& types, const Instruction& instruction);
  void noteStore(const Module& module, const Instruction& user, uint32_t pointerId, uint32_t valueId);
  void noteWrite(uint32_t pointerId);
  void noteCall(const Module& module, const Instruction& call);
  void spreadToCallers();

  Vector<RootId> rootOf_;  // By the id of any pointer.
  IdVector<RootId, Root> roots_;
  IdVector<ArgumentId, Argument> arguments_;
  Vector<RootId> pending_;
};

}  // namespace wavecc::spirv
