// The legacy geometry shader, and ES before it. Each invocation has a lane, and those of a primitive are neighbours.
//
// | Program | SGPRs | VGPRs |
// | --- | --- | --- |
// | ES | If RSRC2 asks, the off-chip offset and an unused one. The offset in the ES-GS ring | VertexInputs |
// | GS | The offset in the GS-VS ring, and the wave's id | v0, v1, v3 to v6: a vertex's dword in the ES-GS ring |
// | | | v2, v7: the primitive's id, and the invocation |
// | Both, merged | As in ngg_stage.h, but s2 is the offset in the GS-VS ring, and s3 has the wave's id from bit 16 | |
//
// In the first two, the SGPRs follow the user's, and the scratch offset is last.
#pragma once

#include <optional>

#include "emulator/graphics/legacy/emitted_strips.h"

namespace wavecc::emulator {

class GeometryStage : public BatchingStage {
 public:
  GeometryStage(DrawContext& context, const StagePlan& plan, Rasteriser* rasteriser);

 private:
  void readRingLimits();
  void readOnChipLimits();

  void runBatch() override;
  void runMerged();
  void runExportWave(uint32_t index);
  void runGeometryWave(uint32_t firstLane);
  // Of the batch's ES wave `index`.
  uint32_t ringOffset(uint32_t index) const;

  StageProgram program_;
  std::optional<StageProgram> exportProgram_;  // Unless it is merged.
  EmittedStrips strips_;
  VertexStage copy_;
  uint32_t invocations_;
  uint32_t vertexDwords_;
  uint32_t ringWaves_ = 0;  // That the ES-GS ring holds.

  uint64_t exportWaves_ = 0;  // Before this batch.
  uint64_t launches_ = 0;
};

}  // namespace wavecc::emulator
