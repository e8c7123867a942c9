// What the two tessellation stages agree on: how many patches share a workgroup, and how they lie in the off-chip ring.
//
// A workgroup has a block of that ring. In it, each slot has one array for all the control points or all the patches,
// so that neighbouring lanes reach neighbouring bytes.
#pragma once

#include "abi/graphics/geometry/places.h"
#include "abi/graphics/geometry/stage_frame.h"

namespace wavecc::abi {

class Tessellation {
 public:
  // At least one of the two stages is there. The other is inferred from it.
  Tessellation(const GeometryStages& stages, const GraphicsTarget& target);

  // `blockOffset` is the SGPR that says where the workgroup's block starts.
  ir::Address offchipAddress(StageFrame& frame, ir::Value blockOffset, ir::Value patch,
                             const InterfaceAccess& access) const;

  uint32_t ldsOutputBytes() const;  // For each patch.
  ir::Primitive primitive() const;
  uint32_t enabledStages() const;  // Its bits of VGT_SHADER_STAGES_EN.

  StageUsage control, evaluation;
  ir::TessellationModes modes;
  uint32_t waveSize;  // Of the hull shader.
  uint32_t inputPoints;
  // A control point has the lane of the vertex with its number, so values can pass in registers.
  bool sharesLanes;
  SlotLayout offchip;
  SlotLayout ldsInputs;
  SlotLayout ldsOutputs;  // Those that the control shader reads back.
  uint32_t patches = 0;

 private:
  uint32_t ldsPatchBytes() const;
  uint32_t choosePatches(const StageModel& model, bool mayUseIdLater) const;
};

// LS if it is separate, and HS.
void addHullShaders(const GeometryStages& stages, const Tessellation& tessellation, const GraphicsTarget& target,
                    Vector<HardwareShader>& shaders);

// Gives its outputs, and sets the tessellator's register.
PlaceValues runEvaluationStage(StageFrame& frame, const ir::Function& function, const Tessellation& tessellation);
ir::Value patchPrimitiveId(StageFrame& frame);  // In the evaluation stage.

}  // namespace wavecc::abi
