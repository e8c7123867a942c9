// The NGG stage: one program for vertices and primitives, which exports both itself.
//
// | Input | Holds |
// | --- | --- |
// | s2 | The ordered id, with the workgroup's counts of vertices from bit 12 and of primitives from bit 22 |
// | s3 | The wave's counts of vertices and of primitives, its index from bit 24, and the count of waves from bit 28 |
// | s4 | The offset in the off-chip ring |
// | s5 | The scratch offset; from gfx11, the offset in the attribute ring, in units of 512 bytes |
// | v0, v1, v4 | Two of the primitive's vertex numbers each. In passthrough mode, v0 is ready for export |
// | v2, v3 | The primitive's id, and the invocation |
// | v5 to v8 | VertexInputs |
//
// With target::packsStageInputs, the primitive has v0 to v2, and VertexInputs come next. Each invocation of a geometry
// shader counts as a primitive, and then s2 counts the vertices that may go out.
#pragma once

#include "emulator/graphics/front/batching_stage.h"
#include "emulator/graphics/ngg/export_space.h"

namespace wavecc::emulator {

class Rasteriser;

class NggStage : public BatchingStage {
 public:
  // Without a rasteriser, primitives are discarded.
  NggStage(DrawContext& context, const StagePlan& plan, Rasteriser* rasteriser);

 private:
  using PrimitiveInputs = std::array<uint32_t, 5>;

  void readLimits();
  void runBatch() override;
  void runWorkgroup(uint32_t firstInvocation, uint32_t invocations);
  void setVectorInputs(Wave& wave, uint32_t firstInvocation, uint32_t invocations) const;
  PrimitiveInputs inputsOf(const Primitive& primitive, uint32_t invocation) const;
  void handOn();

  Rasteriser* rasteriser_;
  StageProgram program_;
  ExportSpace exports_;

  bool givesPrimitiveIds_ = false;
  bool splitsInvocations_ = false;
  uint32_t invocations_ = 1;
  uint32_t amplification_ = 1;
  uint32_t emittedVertices_ = 0;  // The most, by one invocation.
  uint64_t workgroups_ = 0;
};

}  // namespace wavecc::emulator
