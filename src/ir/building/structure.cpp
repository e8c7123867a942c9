// The builder's control flow. It leaves out every marker that it can:
//   - an If on a constant, and a Block that nothing leaves early, have none;
//   - an If with nothing but an Exit in it is a conditional Exit;
//   - when the first arm of an If always exits, the second arm comes after the End;
//   - a Loop that cannot repeat is a Block.
#include "ir/builder.h"

namespace wavecc::ir {

Value Builder::addMarker(Op op, ScopeId scope, Value condition) {
  return lastPlaced_ =
             draft_.append({.op = op, .operands = {condition}, .immediate = scope.index(), .origin = origin_});
}

void Builder::removeMarkers(Frame& frame) {
  const Scope& scope = draft_.scopes[frame.scope];
  draft_.instructions[scope.begin].op = Op::Nop;
  if (scope.middle) draft_.instructions[scope.middle].op = Op::Nop;
  frame.marked = false;
}

ScopeId Builder::beginScope(Op kind, Hint hint, Value condition) {
  Frame& frame = frames_.push({.kind = kind, .elseReachable = reachable_, .tableSize = values_.size()});
  if (!reachable_) return {};
  frame.scope = draft_.addScope(kind, hint);
  frame.marked = true;
  draft_.scopes[frame.scope].begin = addMarker(kind, frame.scope, condition);
  variables_.enter(frame.scope);
  return frame.scope;
}

ScopeId Builder::beginBlock() { return beginScope(Op::Block, Hint::None, {}); }

ScopeId Builder::beginLoop(Hint hint) { return beginScope(Op::Loop, hint, {}); }

void Builder::beginIf(Value condition, Hint hint) {
  condition = draft_.resolve(condition);
  if (!has(draft_[condition].op, Trait::Placeless)) {
    beginScope(Op::If, hint, condition);
    return;
  }
  const bool taken = constantOf(condition).value_or(0);
  frames_.push({.kind = Op::If, .elseReachable = reachable_ && !taken});
  reachable_ = reachable_ && taken;
}

void Builder::beginElse() {
  Frame& frame = frames_.back();
  frame.inElse = true;
  frame.endReachable = reachable_;
  if (frame.scope) {
    if (reachable_) variables_.addEdge(frame.scope);
    variables_.enterElse();
  }
  if (frame.marked) {
    Scope& scope = draft_.scopes[frame.scope];
    values_.truncate(frame.tableSize);
    scope.thenFallsThrough = reachable_;
    scope.middle = addMarker(Op::Else, frame.scope);
    if (!reachable_) {
      scope.fallsThrough = true;
      scope.end = addMarker(Op::End, frame.scope);
      frame.marked = false;
    }
  }
  reachable_ = frame.elseReachable;
}

void Builder::end() {
  if (frames_.back().kind == Op::If && !frames_.back().inElse) beginElse();
  Frame frame = frames_.pop();
  if (frame.kind == Op::If) {
    endIf(frame);
  } else if (frame.scope) {
    endBlockOrLoop(frame);
  }
}

void Builder::endIf(Frame& frame) {
  if (frame.marked) {
    values_.truncate(frame.tableSize);
    draft_.scopes[frame.scope].fallsThrough = reachable_;
    draft_.scopes[frame.scope].end = addMarker(Op::End, frame.scope);
  }
  if (frame.scope) {
    if (reachable_) variables_.addEdge(frame.scope);
    variables_.leave(false);
  }
  reachable_ = reachable_ || frame.endReachable;
}

void Builder::endBlockOrLoop(Frame& frame) {
  Scope& scope = draft_.scopes[frame.scope];
  const bool repeats = frame.kind == Op::Loop && reachable_;
  if (!repeats) {
    draft_.instructions[scope.begin].op = scope.kind = Op::Block;
    if (reachable_) variables_.addEdge(frame.scope);
  }
  scope.fallsThrough = reachable_ || frame.endReachable;
  if (repeats || scope.exitCount) {
    values_.truncate(frame.tableSize);
    scope.end = addMarker(Op::End, frame.scope);
  } else {
    removeMarkers(frame);
  }
  reachable_ = scope.exitCount || (!repeats && scope.fallsThrough);
  variables_.leave(repeats);
}

Builder::Frame* Builder::innermostMarked() {
  for (uint32_t i = frames_.size(); i-- > 0;)
    if (frames_[i].marked) return &frames_[i];
  return nullptr;
}

// If the code is in an If that holds nothing yet, removes the markers and gives the condition of this arm.
Value Builder::conditionOfBareArm() {
  Frame* frame = innermostMarked();
  if (!frame || frame->kind != Op::If) return {};
  const Scope& scope = draft_.scopes[frame->scope];
  if (lastPlaced_ != (frame->inElse ? scope.middle : scope.begin)) return {};
  for (Value value = scope.begin + 1; frame->inElse && value < scope.middle; value = value + 1)
    if (!has(draft_[value].op, Trait::Placeless) && draft_[value].op != Op::Nop) return {};

  const Value condition = draft_[scope.begin].operands[0];
  removeMarkers(*frame);
  return frame->inElse ? emit(Op::Not, condition) : condition;
}

void Builder::exitIf(ScopeId target, Value condition) {
  if (!reachable_) return;
  condition = draft_.resolve(condition);
  const bool always = has(draft_[condition].op, Trait::Placeless);
  if (always && !constantOf(condition).value_or(0)) return;

  variables_.addEdge(target);
  Frame* frame = innermostMarked();
  if (always && frame && frame->scope == target && frame->kind == Op::Block) {
    frame->endReachable = true;
  } else {
    if (const Value arm = always ? conditionOfBareArm() : Value()) condition = arm;
    draft_.addExit(target, condition, origin_);
    lastPlaced_ = draft_.instructions.nextId() - 1;
  }
  reachable_ = !always;
}

}  // namespace wavecc::ir
