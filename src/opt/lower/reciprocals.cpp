#include "opt/lower/reciprocals.h"

#include <algorithm>

#include "support/hash_map.h"

namespace wavecc::opt {
namespace {

using namespace ir;

// Each holds a register for long.
constexpr uint32_t kMostReciprocals = 12;

bool dividesByVariable(const Function& function, const Instruction& instruction) {
  return instruction.op >= Op::UDiv && instruction.op <= Op::SMod && instruction.type >= Type::B32 &&
         function[instruction.operands[1]].op != Op::Const;
}

}  // namespace

Vector<EarlyReciprocal> findEarlyReciprocals(const Function& function) {
  struct Divisor {
    EarlyReciprocal first;
    Value until;  // The end of the arm or scope of its first division.
    bool chosen = false;
  };
  HashMap<Divisor> divisors(function.arena());
  Vector<EarlyReciprocal> chosen(function.arena());
  ScopeId open;
  for (const Value value : function.values()) {
    const Instruction& instruction = function[value];
    if (instruction.op == Op::Block || instruction.op == Op::If || instruction.op == Op::Loop)
      open = instruction.scope();
    if (instruction.op == Op::End) open = function.scopes[open].parent;
    if (!open || !dividesByVariable(function, instruction)) continue;

    Value place;
    bool repeats = false;
    for (ScopeId id = open; id && instruction.operands[1] < function.scopes[id].begin;
         id = function.scopes[id].parent) {
      place = function.scopes[id].begin;
      repeats |= function.scopes[id].kind == Op::Loop;
    }
    if (!place) continue;

    Divisor& divisor = divisors[instruction.operands[1].index()];
    if (!divisor.first.place) {
      const Scope& home = function.scopes[open];
      divisor = {{place, value}, value < home.middle && home.kind == Op::If ? home.middle : home.end};
    }
    if (divisor.chosen || (!repeats && value < divisor.until)) continue;
    divisor.chosen = true;
    chosen.push(divisor.first);
    if (chosen.size() == kMostReciprocals) break;
  }
  std::ranges::sort(chosen, [](const EarlyReciprocal& a, const EarlyReciprocal& b) {
    return a.place != b.place ? a.place < b.place : a.division < b.division;
  });
  return chosen;
}

}  // namespace wavecc::opt
