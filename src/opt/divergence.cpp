#include "opt/divergence.h"

#include <algorithm>
#include <utility>

namespace wavecc::opt {

using namespace ir;

namespace {

// A chain of phis can need one round for each link. Past this many, all of a loop's phis count as divergent.
constexpr uint8_t kMostRounds = 6;

}  // namespace

Divergence::Divergence(const Function& function, std::span<const bool> isVectorArgument)
    : function_(function),
      values_(function.arena(), function.size()),
      scopes_(function.arena(), function.scopes.size()) {
  for (Value position(0); position.index() < function.size();) {
    values_[position].scope = open_;
    if (has(function[position].op, Trait::Structure)) {
      position = visitMarker(position);
    } else {
      values_[position].divergent = resultDiverges(position, isVectorArgument);
      position = position + 1;
    }
  }
}

ScopeId Divergence::findScopeLeft(Value value, Value position) const {
  ScopeId left;
  for (ScopeId id = values_[value].scope; id && function_.scopes[id].end < position; id = function_.scopes[id].parent) {
    const bool isSure = function_.scopes[id].kind == Op::Block && value < scopes_[id].sureUntil;
    if (scopes_[id].divergent && !isSure) left = id;
  }
  return left;
}

bool Divergence::divergesAt(Value value, Value position) {
  const ScopeId left = scopeLeft(value, position);
  if (!left) return values_[value].divergent;
  values_[value].escaped = std::min(values_[value].escaped, left);
  return true;
}

bool Divergence::resultDiverges(Value position, std::span<const bool> isVectorArgument) {
  const Instruction& instruction = function_[position];
  bool any = false;
  bool last = false;
  for (const Value operand : function_.operands(instruction)) any |= last = divergesAt(operand, position);

  switch (instruction.op) {
    case Op::Argument: return isVectorArgument[instruction.immediate];
    case Op::SystemValue: return info(instruction.systemValue()).perLane;
    case Op::LaneId:
    case Op::LanesBelow:
    case Op::InverseBallot:
    case Op::InclusiveScan:
    case Op::ExclusiveScan:
    case Op::MatrixProduct:
    case Op::ImageAtomic: return true;
    case Op::SamplePosition: return any;
    case Op::AssumeUniform:
    case Op::Ballot:
    case Op::ReadFirstLane:
    case Op::ReadLane: return false;
    case Op::Shuffle: return last && divergesAt(instruction.operands[0], position);
    case Op::Reduce: return instruction.reduction().clusterSize < function_.shader->waveSize;
    case Op::Load:
      return any || instruction.space == Space::Scratch || instruction.space == Space::Local ||
             instruction.space == Space::Generic;
    default: return any || has(instruction.op, Trait::Memory) || instruction.op >= Op::Input;
  }
}

// Gives whether any phi after `marker` became divergent.
bool Divergence::feedPhis(Value marker, uint32_t operand, Value position) {
  bool changed = false;
  for (const Value phi : function_.phisAfter(marker)) {
    if (!divergesAt(function_.operands(function_[phi])[operand], position)) continue;
    changed |= !values_[phi].divergent;
    values_[phi].divergent = true;
  }
  return changed;
}

Value Divergence::visitMarker(Value position) {
  const Instruction& marker = function_[position];
  if (marker.op == Op::Phi || marker.op == Op::LoopPhi) return position + 1;

  const Scope& scope = function_.scopes[marker.scope()];
  switch (marker.op) {
    case Op::If: scopes_[marker.scope()].divergent = divergesAt(marker.operands[0], position); [[fallthrough]];
    case Op::Block: open_ = marker.scope(); break;
    case Op::Loop:
      feedPhis(position, 0, position);
      open_ = marker.scope();
      break;
    case Op::Else: feedPhis(scope.end, 0, position); break;
    case Op::Exit: visitExit(position); break;
    default:
      if (scope.kind == Op::Loop) {
        if (const Value again = visitLoopEnd(position)) return again;
      } else if (scope.fallsThrough) {
        feedPhis(position, scope.kind == Op::If ? 1 : scope.exitCount, position);
      }
      if (scopes_[open_].divergent)
        for (const Value phi : function_.phisAfter(position)) values_[phi].divergent = true;
      open_ = scope.parent;
  }
  return position + 1;
}

void Divergence::visitExit(Value position) {
  const Instruction& exit = function_[position];
  bool divergent = divergesAt(exit.operands[0], position);
  Value child = position;
  for (ScopeId id = open_;; id = function_.scopes[id].parent) {
    scopes_[id].sureUntil = std::min(scopes_[id].sureUntil, child);
    if (id == exit.scope()) break;
    divergent |= scopes_[id].divergent;
    scopes_[id].passed = true;
    child = function_.scopes[id].begin;
  }
  feedPhis(function_.scopes[exit.scope()].end, exit.exitIndex(), position);
  if (!divergent) return;

  values_[position].divergent = true;
  for (ScopeId id = open_; id != exit.scope(); id = function_.scopes[id].parent) scopes_[id].losesLanes = true;
  ScopeFacts& target = scopes_[exit.scope()];
  if (std::exchange(target.divergent, true) || !target.passed) return;

  // From the next iteration on, earlier exits that pass the target would leave these lanes behind.
  ScopeId outermostLoop;
  for (ScopeId id = open_; id != function_.scopes[exit.scope()].parent; id = function_.scopes[id].parent)
    if (function_.scopes[id].kind == Op::Loop) outermostLoop = id;
  if (outermostLoop) scopes_[outermostLoop].stale = true;
}

// Gives the position to go back to, if what was assumed at the start of the loop no longer holds.
Value Divergence::visitLoopEnd(Value position) {
  const Scope& loop = function_.scopes[open_];
  ScopeFacts& facts = scopes_[open_];
  const bool phisChanged = feedPhis(loop.begin, 1, position);
  if (!std::exchange(facts.stale, false) && !phisChanged) return {};
  if (++facts.rounds > kMostRounds)
    for (const Value phi : function_.phisAfter(loop.begin)) values_[phi].divergent = true;
  return loop.begin + 1;
}

}  // namespace wavecc::opt
