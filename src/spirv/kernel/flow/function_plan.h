// What is worked out once for a function, however often it is inlined.
#pragma once

#include "spirv/kernel/flow/flow_graph.h"

namespace wavecc::spirv {

class FunctionPlan {
 public:
  FunctionPlan(const KernelModule& source, const Function& code, uint64_t& flowSteps, Arena& arena);

  // Whether the variable is only ever loaded and stored, component for component, and so needs no memory. Unoptimised
  // code keeps nearly every value in such a variable.
  bool isPlain(uint32_t variableId) const;
  // clang 22 may declare a variable with the type of its first element. Its casts and its lifetime then tell the size.
  uint32_t bytesOf(uint32_t variableId) const;

  const Function& function;
  FlowGraph graph;

 private:
  struct Variable {
    const Type* type;
    uint32_t bytes;
    bool isPlain;
  };

  void findVariables(const KernelModule& source, const Instruction& in);
  void checkUses(const KernelModule& source, const Instruction& in);
  void checkAccess(uint32_t pointerId, const Type& type);
  void escape(const Instruction& in, uint32_t firstWord, uint32_t endWord);

  Vector<Variable> variables_;
  HashMap<uint32_t> indices_;  // By the id of a variable, or of a cast of one.
};

// A vector of three has the room of four, and clang accesses it so.
uint32_t paddedScalarCount(const Type& type);
// Whether a load or a store of `type` takes a variable of the type `declared` component for component.
bool accessesPlainly(const Type& type, const Type& declared);

}  // namespace wavecc::spirv
