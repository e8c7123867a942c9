// What only graphics stages do: change the exec mask outside any scope, interpolate, export, and go on to another part.
#pragma once

#include "backend/select/selection.h"
#include "ir/hardware.h"

namespace wavecc::backend {

class GraphicsSelector {
 public:
  GraphicsSelector(Selection& selection, const abi::Arguments* handedOn);

  // Sets the exec mask that the shader asks for. No vector instruction may come before, not even a copy.
  void enter();
  Source select(const ir::Instruction& instruction, bool inDivergentScope);
  // After the shader's last instruction.
  void leave();

 private:
  Source derivative(const ir::Instruction& instruction);
  Operand widenToQuads();
  void keepLanes(const ir::Instruction& instruction);
  Operand loadQuadParameter(ir::Parameter parameter, bool inDivergentScope);
  Source loadParameter(const ir::Instruction& instruction, bool inDivergentScope);
  Source blendParameter(const ir::Instruction& instruction, bool inDivergentScope);
  void addExport(ir::Export what, std::span<const Source> dwords);
  void jump(ir::Value address);

  Selection& selection_;
  const abi::Arguments* handedOn_;
  bool loadsParameters_;
  Operand launchedLanes_;
  ir::Value lastDerivative_;
  Operand derivativeBase_;  // What that one subtracted.
  std::optional<LabelId> noLanesLeft_;
  ir::Export lastWord_{};  // What the wave exports there.
  Vector<Operand> passedRegisters_, passedValues_;
};

Source selectCounter(Selection& selection, const ir::Instruction& instruction);
Source selectRecordAccess(Selection& selection, const ir::Instruction& instruction);

}  // namespace wavecc::backend
