// Turns scopes into blocks and branches, and phis into variables.
//
// To LLVM, code that can only leave a loop is not part of it, so lanes from all iterations would run it together. Where
// that could be seen, every way out goes through the end of the iteration, and a variable says where it leads.
#pragma once

#include "llvm/text/translation.h"

namespace wavecc::llvm {

class ControlFlow {
 public:
  explicit ControlFlow(Translation& to);

  void translate(ir::Value marker);
  bool inRoutedLoop() const { return routedDepth_ != 0; }

 private:
  struct Frame {
    bool isRouted = false;
    std::string head;  // Of a loop, or of an If's second arm.
    std::string latch, end;
    std::vector<ir::ScopeId> destinations;  // Of the lanes that leave through the latch.
  };

  const ir::Scope& scope(ir::ScopeId id) const { return to_.ir.scopes[id]; }
  Frame& frame(ir::ScopeId id) { return frames_[id.index()]; }

  Term conditionOf(const ir::Instruction& marker);
  void begin(ir::ScopeId id);
  void exit(const ir::Instruction& marker);
  void goToEndOf(ir::ScopeId target);
  void endLoop(ir::ScopeId id);
  void end(ir::ScopeId id);
  void writePhis(ir::Value marker, uint32_t operand);
  void readPhis(ir::Value marker);
  const Term& variableOf(ir::Value phi);

  Translation& to_;
  std::vector<Frame> frames_;
  Terms phis_;
  Term destination_;
  ir::ScopeId open_;
  unsigned routedDepth_ = 0;
  bool meetsUndefined_;
};

}  // namespace wavecc::llvm
