#include "backend/select/control_flow.h"

#include <utility>

namespace wavecc::backend {

using ir::Op;
using ir::ScopeId;
using ir::Type;
using ir::Value;

namespace {

bool hasEmptyElse(const ir::Scope& scope) { return scope.end == scope.middle + 1; }

Value findTail(const ir::Function& source) {
  Value tail(source.size());
  for (; tail.index() > 0; tail = tail - 1) {
    const ir::Instruction& last = source[tail - 1];
    if (last.op != Op::Else && (last.op != Op::End || source.scopes[last.scope()].kind == Op::Loop)) break;
  }
  return tail;
}

}  // namespace

ControlFlow::ControlFlow(Selection& selection)
    : selection_(selection),
      frames_(selection.ir.arena(), selection.ir.scopes.size()),
      phis_(selection.ir.arena()),
      nextEscapingMask_(selection.ir.arena()),
      arguments_(selection.ir.arena(), 1),
      tail_(findTail(selection.ir)) {
  if (frames_.empty()) return;
  phis_.resize(selection.ir.size());
  nextEscapingMask_.resize(selection.ir.size());
  for (const Value value : selection.ir.values())
    if (const ScopeId left = selection.divergence.scopeEscaped(value); left && selection[value].type == Type::Bool)
      nextEscapingMask_[value] = std::exchange(frames_[left].firstEscapingMask, value);
}

void ControlFlow::select(const ir::Instruction& marker) {
  switch (marker.op) {
    case Op::Block: saveExec(open(marker.scope())); break;
    case Op::Loop: beginLoop(marker.scope()); break;
    case Op::If: beginIf(marker.scope(), marker.operands[0]); break;
    case Op::Else: beginElse(marker.scope()); break;
    case Op::Exit: exit(marker); break;
    case Op::End: end(marker.scope()); break;
    default: break;
  }
}

ControlFlow::Frame& ControlFlow::open(ScopeId id) {
  Frame& frame = frames_[id];
  frame.isDivergent = selection_.divergence.isDivergent(id);
  divergentDepth_ += frame.isDivergent;
  frame.losesLanes = selection_.divergence.losesLanes(id);
  frame.entryExec = selection_.execCopy;
  for (Value mask = frame.firstEscapingMask; mask; mask = nextEscapingMask_[mask]) selection_.prepareEscape(mask);
  frame.end = addLabel(scope(id).end, frame.isDivergent);
  open_ = id;
  return frame;
}

void ControlFlow::saveExec(Frame& frame) {
  if (!frame.isDivergent || scope(open_).end + 1 >= tail_) return;
  const bool canShare = frame.entryExec && !frame.losesLanes;
  frame.saved = canShare ? frame.entryExec : selection_.scalar(selection_.masks.move, {selection_.exec()});
  if (!frame.losesLanes) selection_.execCopy = frame.saved;
}

void ControlFlow::beginLoop(ScopeId id) {
  Frame& frame = open(id);
  saveExec(frame);
  frame.outerZero = std::exchange(selection_.loopZero, selection_.copy(Bank::Vector, constant(0)));
  frame.header = addLabel(scope(id).begin);
  selection_.function.labels[frame.header].startsLoop = true;
  collectArguments(scope(id).begin, 0, false);
  addEdge(Kind::Edge, When::Always, frame.header);
  placeLabel(frame.header);
  if (frame.isDivergent || frame.losesLanes) selection_.execCopy = {};
  definePhis(scope(id).begin);
}

void ControlFlow::beginIf(ScopeId id, Value condition) {
  Frame& frame = open(id);
  const bool hasElse = !hasEmptyElse(scope(id));
  if (!frame.isDivergent) {
    if (hasElse) {
      frame.otherArm = addLabel();
    } else {
      collectArguments(scope(id).end, 1, true);
    }
    const When skips = testUniform(selection_, condition) ? When::SccClear : When::SccSet;
    addEdge(Kind::Edge, skips, hasElse ? frame.otherArm : frame.end);
    selection_.beginStraightCode();
    return;
  }

  // An empty arm still needs a place for the copies of its phis. Their inputs go into registers now, for all lanes, so
  // that there are usually no copies left, and the arm disappears after allocation.
  const bool hasPhis = !selection_.ir.phisAfter(scope(id).end).empty();
  if (hasElse || hasPhis) frame.otherArm = addLabel();
  if (!hasElse && hasPhis) {
    collectArguments(scope(id).end, 1, true);
    frame.elseArguments = arguments_.slice(1, arguments_.size() - 1);
    arguments_ = Vector<Operand>(selection_.ir.arena(), 1);
  }

  const bool needsSaved = frame.otherArm || scope(id).end + 1 < tail_;
  const bool canShare = frame.entryExec && !frame.losesLanes;
  const Operand before = narrowExec(selection_, condition, true, needsSaved && !canShare);
  if (needsSaved) frame.saved = canShare ? frame.entryExec : before;
  addEdge(Kind::LaneEdge, When::SomeLanes, frame.otherArm ? frame.otherArm : frame.end);
  skipToWaitingLanes(When::ExecZero);
}

void ControlFlow::beginElse(ScopeId id) {
  Frame& frame = frames_[id];
  if (!frame.otherArm) {
    fallTo(id, 0, Kind::Edge);
    return;
  }
  const bool fallsThrough = reachable_;
  fallTo(id, 0, frame.isDivergent ? Kind::LaneEdge : Kind::Edge);
  if (frame.isDivergent && fallsThrough) addEdge(Kind::WaveEdge, When::Always, frame.otherArm);
  placeLabel(std::exchange(frame.otherArm, LabelId()));

  selection_.execCopy = frame.isDivergent ? Source() : frame.entryExec;
  if (!frame.isDivergent) return;
  selection_.scalar(selection_.masks.firstOnly, {frame.saved, selection_.exec()}, selection_.exec());
  if (!hasEmptyElse(scope(id))) {
    skipToWaitingLanes(When::ExecZero);
    return;
  }
  gatherMasks(id, 1, selection_.exec());
  arguments_.append(frame.elseArguments);
  addEdge(Kind::Edge, When::Always, frame.end);
  reachable_ = false;
}

void ControlFlow::exit(const ir::Instruction& marker) {
  const Value condition = marker.operands[0];
  // It may be false: a phi that never changes is replaced only after its users are made.
  const bool always = selection_.ir.constantOf(condition) == 1;
  if (selection_.divergence.isDivergent(selection_.position())) {
    exitDivergently(marker, always);
  } else if (always) {
    fallTo(marker.scope(), marker.exitIndex(), Kind::Edge);
  } else {
    if (gathersMasks(marker.scope(), marker.exitIndex()))
      gatherMasks(marker.scope(), marker.exitIndex(), activeLanesWhere(selection_, condition));
    collectArguments(scope(marker.scope()).end, marker.exitIndex(), true);
    addEdge(Kind::Edge, testUniform(selection_, condition) ? When::SccSet : When::SccClear,
            frames_[marker.scope()].end);
    selection_.beginStraightCode();
  }
}

void ControlFlow::exitDivergently(const ir::Instruction& marker, bool always) {
  const ScopeId target = marker.scope();
  const auto leavePassedScopes = [&](Operand lanes) {
    for (ScopeId id = open_; id != target; id = scope(id).parent)
      if (const Operand saved = frames_[id].saved.operand)
        selection_.scalar(selection_.masks.firstOnly, {saved, lanes}, saved);
  };
  if (always) {
    // EXEC keeps the lanes: whatever comes next sets it from a saved mask, which no longer has them.
    fallTo(target, marker.exitIndex(), Kind::LaneEdge);
    leavePassedScopes(selection_.exec());
    skipToWaitingLanes(When::Always);
    return;
  }

  bool needsMask = !selection_.ir.phisAfter(scope(target).end).empty();
  for (ScopeId id = open_; id != target; id = scope(id).parent) needsMask |= bool(frames_[id].saved);
  if (needsMask) {
    const Operand leaving = activeLanesWhere(selection_, marker.operands[0]);
    gatherMasks(target, marker.exitIndex(), leaving);
    collectArguments(scope(target).end, marker.exitIndex(), true);
    addEdge(Kind::LaneEdge, When::InMask, frames_[target].end, leaving);
    leavePassedScopes(leaving);
    selection_.scalar(selection_.masks.firstOnly, {selection_.exec(), leaving}, selection_.exec());
  } else {
    narrowExec(selection_, marker.operands[0], false, false);
    addEdge(Kind::LaneEdge, When::SomeLanes, frames_[target].end);
  }
  skipToWaitingLanes(When::ExecZero);
}

void ControlFlow::end(ScopeId id) {
  const Frame& frame = frames_[id];
  if (scope(id).kind == Op::Loop) {
    selection_.loopZero = frame.outerZero;
    collectArguments(scope(id).begin, 1, false);
    addEdge(Kind::Edge, When::Always, frame.header);
    reachable_ = false;
  } else {
    fallTo(id, scope(id).kind == Op::If ? 1 : scope(id).exitCount, Kind::Edge);
  }
  open_ = scope(id).parent;
  divergentDepth_ -= frame.isDivergent;
  if (scope(id).kind == Op::Loop && scope(id).exitCount == 0) return;

  placeLabel(frame.end);
  if (frame.saved) {
    selection_.scalar(selection_.masks.move, {frame.saved}, selection_.exec());
    if (frame.losesLanes) skipToWaitingLanes(When::ExecZero);
    selection_.execCopy = frame.saved;
  } else {
    selection_.execCopy = frame.isDivergent || frame.losesLanes ? Source() : frame.entryExec;
  }
  definePhis(scope(id).end);
}

void ControlFlow::skipToWaitingLanes(When when) {
  ScopeId id = open_;
  while (!frames_[id].isDivergent) id = scope(id).parent;
  addEdge(Kind::WaveEdge, when, frames_[id].otherArm ? frames_[id].otherArm : frames_[id].end);
  selection_.execCopy = {};
  selection_.beginStraightCode();
}

// Sends all active lanes to the end of the scope.
void ControlFlow::fallTo(ScopeId id, uint32_t operand, Kind kind) {
  if (!std::exchange(reachable_, false)) return;
  gatherMasks(id, operand, selection_.exec());
  collectArguments(scope(id).end, operand, false);
  addEdge(kind, When::Always, frames_[id].end);
}

void ControlFlow::addEdge(Kind kind, When when, LabelId target, Operand mask) {
  arguments_[0] = mask;
  Instruction& edge = selection_.append(kind, {}, arguments_);
  edge.when = when;
  edge.modifiers.immediate = int32_t(target.index());
  arguments_.truncate(1);
}

void ControlFlow::placeLabel(LabelId label) {
  Instruction& instruction = selection_.append(Kind::Label, {}, {});
  instruction.firstOperand = selection_.function.labels[label].firstResult;
  instruction.resultCount = selection_.function.labels[label].resultCount;
  instruction.modifiers.immediate = int32_t(label.index());
  selection_.beginStraightCode();
  reachable_ = true;
}

}  // namespace wavecc::backend
