// Turns scopes into labels, edges and exec masks.
//
// A uniform scope is plain branches. A divergent one saves the lanes that will be active at its end, and restores them
// there. A divergent Exit takes its lanes out of EXEC and out of the saved mask of every scope that it passes. Whenever
// EXEC may have become empty, the wave skips to the nearest place where lanes wait, so no code runs without lanes.
#pragma once

#include "backend/select/selection.h"

namespace wavecc::backend {

class ControlFlow {
 public:
  explicit ControlFlow(Selection& selection);

  // Takes the marker at the current position.
  void select(const ir::Instruction& marker);

  // Whether some lanes may be waiting for the active ones.
  bool inDivergentScope() const { return divergentDepth_ != 0; }

 private:
  struct Frame {
    bool isDivergent = false;
    bool losesLanes = false;
    LabelId end;
    LabelId header;     // Of a loop.
    LabelId otherArm;   // Of an If, until it is reached.
    Source saved;       // None if nothing runs after the scope.
    Source entryExec;   // Selection::execCopy when the scope began.
    Operand outerZero;  // Selection::loopZero outside a loop.
    ir::Value firstEscapingMask;
    std::span<const Operand> elseArguments;  // Of a divergent If with an empty second arm.
  };
  struct Phi {
    Operand location;
    ir::Value initial;  // A gathered mask starts as this operand, whose edges then need no code.
    bool isGathered = false;
  };

  const ir::Scope& scope(ir::ScopeId id) const { return selection_.ir.scopes[id]; }

  Frame& open(ir::ScopeId id);
  void saveExec(Frame& frame);
  void beginLoop(ir::ScopeId id);
  void beginIf(ir::ScopeId id, ir::Value condition);
  void beginElse(ir::ScopeId id);
  void exit(const ir::Instruction& marker);
  void exitDivergently(const ir::Instruction& marker, bool always);
  void end(ir::ScopeId id);

  LabelId addLabel(ir::Value marker = {}, bool isDivergent = false);
  void startGatheredMask(ir::Value phi, ir::Value begin);
  void placeLabel(LabelId label);
  void definePhis(ir::Value marker);
  bool tendsToVgpr(ir::Value value, unsigned depth) const;

  void collectArguments(ir::Value marker, uint32_t operand, bool isConditional);
  bool gathersMasks(ir::ScopeId id, uint32_t operand) const;
  void gatherMasks(ir::ScopeId id, uint32_t operand, Operand lanes);
  void addEdge(Kind kind, When when, LabelId target, Operand mask = {});
  void fallTo(ir::ScopeId id, uint32_t operand, Kind kind);
  void skipToWaitingLanes(When when);

  Selection& selection_;
  IdVector<ir::ScopeId, Frame> frames_;
  IdVector<ir::Value, Phi> phis_;
  IdVector<ir::Value, ir::Value> nextEscapingMask_;
  Vector<Operand> arguments_;  // For the next edge, after a place for its mask.
  ir::ScopeId open_;
  ir::Value tail_;  // Nothing runs from here on.
  uint32_t divergentDepth_ = 0;
  bool reachable_ = true;
};

}  // namespace wavecc::backend
