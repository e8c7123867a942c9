#include "opt/memory/pointer_origins.h"

#include <algorithm>

#include "ir/kernel.h"

namespace wavecc::opt {
namespace {

using namespace ir;

// Each walk takes facts once round every loop. Real code needs two or three.
constexpr unsigned kMostWalks = 16;

std::span<const Value> choicesOf(const Function& function, const Instruction& merge) {
  return function.operands(merge).subspan(merge.op == Op::Select ? 1 : 0);
}

}  // namespace

PointerOrigins::PointerOrigins(const Function& function)
    : function_(function),
      isInWindow_(function.shader->kernel && function.shader->kernel->pointerBits == 32),
      facts_(function.arena(), function.size()),
      escapes_(function.arena(), function.shader->locals.size()) {
  // Only once the facts have settled does an input without any prove to be unknown.
  if (!settle(false) || !settle(true)) {
    std::ranges::fill(facts_, Facts());
    std::ranges::fill(escapes_, true);
    return;
  }
  for (const Value user : function.values()) {
    const std::span<const Value> operands = function.operands(function[user]);
    for (unsigned i = 0; i < operands.size(); ++i)
      if (const LocalId local = localOf(operands[i]); local && !isHarmless(user, operands, i)) escapes_[local] = true;
  }
}

bool PointerOrigins::settle(bool distrustsUnknown) {
  for (unsigned walk = 0; walk < kMostWalks; ++walk) {
    for (const Value value : function_.values()) facts_[value] = derive(value, distrustsUnknown);
    const auto isSettled = [&](Value value) {
      return function_[value].op != Op::LoopPhi || facts_[value] == derive(value, distrustsUnknown);
    };
    bool settled = true;
    for (const Scope& scope : function_.scopes)
      for (const Value phi : function_.phisAfter(scope.begin)) settled &= isSettled(phi);
    if (settled) return true;
  }
  return false;
}

PointerOrigins::Facts PointerOrigins::derive(Value value, bool distrustsUnknown) const {
  const Instruction& instruction = function_[value];
  const auto operand = [&](unsigned index) { return facts_[instruction.operands[index]]; };
  switch (instruction.op) {
    case Op::LocalAddress: return {LocalId(instruction.immediate)};
    case Op::ToGeneric: {
      const bool isMark = Space(instruction.immediate) == Space::Generic;
      if (isMark && (!distrustsUnknown || !operand(0).spaces.empty())) return operand(0);
      return {operand(0).local, Space(instruction.immediate)};
    }
    case Op::Extract:
      return {instruction.immediate == 0 && instruction.type == Type::B32 ? operand(0).local : LocalId()};
    case Op::Add: return {std::min(operand(0).local, operand(1).local), operand(0).spaces | operand(1).spaces};
    case Op::Sub: {
      const Spaces difference = operand(0).spaces.empty() ? Space::Generic : Spaces();
      return {operand(1).local ? LocalId() : operand(0).local,
              operand(1).spaces.empty() ? operand(0).spaces : difference};
    }
    case Op::Select:
    case Op::Phi:
    case Op::LoopPhi: return merge(choicesOf(function_, instruction), distrustsUnknown);
    default: return {};
  }
}

PointerOrigins::Facts PointerOrigins::merge(std::span<const Value> inputs, bool distrustsUnknown) const {
  Facts merged;
  bool hasUnknown = false;
  for (const Value input : inputs) {
    merged = {std::min(merged.local, localOf(input)), merged.spaces | spacesOf(input)};
    hasUnknown |= spacesOf(input).empty() && function_[input].op != Op::Undef && function_.constantOf(input) != 0;
  }
  if (distrustsUnknown && hasUnknown && !merged.spaces.empty()) merged.spaces |= Space::Generic;
  return merged;
}

bool PointerOrigins::mayMergeWith(Value other, LocalId local) const {
  if (localOf(other)) return localOf(other) == local;
  const Spaces spaces = spacesOf(other);
  return function_[other].op == Op::Const || function_[other].op == Op::Undef ||
         (!spaces.empty() && !spaces.hasAny({Space::Scratch, Space::Generic}));
}

bool PointerOrigins::isHarmless(Value user, std::span<const Value> operands, unsigned index) const {
  const Instruction& instruction = function_[user];
  const LocalId local = localOf(operands[index]);
  switch (instruction.op) {
    case Op::ToGeneric:
    case Op::Extract: return localOf(user) == local;
    case Op::Add: return !localOf(operands[1 - index]);
    case Op::Sub: return localOf(operands[0]) == local && (!localOf(operands[1]) || localOf(operands[1]) == local);
    case Op::Eq:
    case Op::Ne:
    case Op::ULt:
    case Op::ULe: return mayMergeWith(operands[1 - index], local);
    case Op::Select:
    case Op::Phi:
    case Op::LoopPhi: {
      // Of a run of operands into this local, the first answers for all.
      const std::span<const Value> choices = choicesOf(function_, instruction);
      if (localOf(user) != local) return false;
      if (index > 0 && localOf(operands[index - 1]) == local) return true;
      return std::ranges::all_of(choices, [&](Value other) { return mayMergeWith(other, local); });
    }
    default:
      return (instruction.space == Space::Scratch || instruction.space == Space::Generic) &&
             index == pointerOperand(instruction);
  }
}

}  // namespace wavecc::opt
