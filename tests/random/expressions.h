// Makes random expressions, without side effects, over the variables in scope.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "random/dice.h"
#include "random/operations.h"
#include "random/program.h"

namespace wavecc::random {

struct Variable {
  std::string name;
  Type type;
  uint32_t length = 0;     // Of an array.
  bool isUniform = false;  // Only an intention: an assignment in divergent flow undoes it.
  bool isWritable = true;
  bool takesVariableIndex = true;
  std::string nameInC = name;  // An `out` parameter is a pointer there.
};

class Expressions {
 public:
  Expressions(Dice& dice, const std::vector<Variable>& scope);

  // A type from this program's own few, so that its variables meet in expressions.
  Type someType();

  // With `uniform`, it reads only uniform variables.
  Node make(Type type, uint32_t depth, bool uniform);

  // The variable, or an element of it.
  Node access(const Variable& variable, bool uniform);

  Node constant(Type type);

 private:
  Node leaf(Type type, bool uniform);
  Node apply(std::span<const Operation> table, Type type, Type result, uint32_t depth, bool uniform);
  Node convert(Node value, Type type);
  Node swizzle(Node vector, uint32_t components);
  Node construct(Type type, uint32_t depth, bool uniform);
  Node reduce(Type type, uint32_t depth, bool uniform);
  Node repack(Type type, uint32_t depth, bool uniform);

  Dice& dice_;
  const std::vector<Variable>& scope_;
  std::vector<Type> palette_;
};

}  // namespace wavecc::random
