// A shader's code in SSA form: one array of instructions, in program order.
//
// Control flow is nested scopes, each a range of the array between two markers:
//
//   Block ... End           runs once
//   Loop ... End            repeats, until every lane has left
//   If ... Else ... End
//
// An Exit sends lanes to the end of any Block or Loop around it. That one form is break, continue, return and the end
// of a switch case, so no pass needs flag variables, and lanes reconverge exactly at each End.
//
// A function comes only from Builder::finish and never changes, so every pass may rely on this shape:
//   - Placeless values come first. A Loop is followed by its LoopPhis, and an End by its Phis.
//   - An operand precedes and dominates its user, except the second operand of a LoopPhi. A value may be used after
//     the scope that defines it has ended.
//   - There is no dead or unreachable instruction. Every Block is the target of an Exit, and every Loop can repeat.
#pragma once

#include <optional>
#include <span>

#include "ir/folding/bounds.h"
#include "ir/instruction.h"
#include "ir/shader.h"
#include "support/vector.h"

namespace wavecc::ir {

// Unroll or flatten, as the source asked.
enum class Hint : uint8_t { None, Always, Never };

// The phis of a Block have one operand for each Exit, in order, and a last one if the Block falls through. Those of a
// Loop have one for each Exit. An If has phis only if both arms fall through.
struct Scope {
  Op kind;
  Hint hint = Hint::None;
  bool thenFallsThrough = false;
  bool fallsThrough = false;  // Lanes reach the End from the instruction before it.
  ScopeId parent;
  Value begin, middle, end;  // The markers. Only an If has a middle: its Else.
  uint32_t exitCount = 0;

  bool contains(Value position) const { return begin < position && position < end; }
};

struct Function {
  explicit Function(Shader& owner)
      : shader(&owner), instructions(arena()), lists(arena()), scopes(arena()), bounds(arena()), useCounts(arena()) {}

  Arena& arena() const { return *shader->arena; }
  uint32_t size() const { return instructions.size(); }
  IdRange<Value> values() const { return instructions.ids(); }
  const Instruction& operator[](Value value) const { return instructions[value]; }

  std::span<const Value> operands(const Instruction& instruction) const {
    const uint8_t count = info(instruction.op).operandCount;
    if (count != kList) return {instruction.operands.data(), count};
    return lists.slice(instruction.operands[0].index(), instruction.operands[1].index());
  }

  std::optional<uint64_t> constantOf(Value value) const {
    if (instructions[value].op != Op::Const) return std::nullopt;
    return instructions[value].constant();
  }

  // The phis that follow a Loop or End marker.
  IdRange<Value> phisAfter(Value marker) const {
    Value last = marker + 1;
    while (last.index() < size() && (instructions[last].op == Op::Phi || instructions[last].op == Op::LoopPhi))
      last = last + 1;
    return {marker + 1, last};
  }

  Shader* shader;
  IdVector<Value, Instruction> instructions;
  Vector<Value> lists;              // The operands of operations that take any number.
  IdVector<ScopeId, Scope> scopes;  // In order of their first markers.
  IdVector<Value, Bounds> bounds;
  IdVector<Value, uint32_t> useCounts;
  EnumSet<Space> spaces;  // That the code accesses.
};

}  // namespace wavecc::ir
