// VS, the last of the legacy stages: a vertex shader, an evaluation shader or a copy shader, one wave at a time. The
// hardware keeps the primitives, and the program exports only vertices.
//
// After the user SGPRs come those of StreamOut, the offset in the off-chip ring, and the scratch offset, each if RSRC2
// asks for it. VertexInputs are in v0 to v3, and a vertex shader can have its primitive's id in v2.
#pragma once

#include "emulator/graphics/front/batching_stage.h"
#include "emulator/graphics/front/vertex_exports.h"
#include "emulator/graphics/legacy/stream_out.h"

namespace wavecc::emulator {

class Rasteriser;

class VertexStage : public BatchingStage, StagePort {
 public:
  // Without a rasteriser, primitives are discarded.
  VertexStage(DrawContext& context, const StagePlan& plan, Rasteriser* rasteriser);

  // The stream of the primitives to come. Gives whether anything becomes of them.
  bool switchTo(uint32_t stream);

 private:
  bool isRasterised() const { return stream_ == streamOut_.rasterisedStream(); }
  void runBatch() override;
  void handOn();
  void exportValues(Wave& wave, const isa::Instruction& instruction) override;
  void end(Wave& wave) override;

  Rasteriser* rasteriser_;
  StageProgram program_;
  VertexExports exports_;
  StreamOut streamOut_;
  bool givesPrimitiveIds_;
  uint32_t stream_ = 0;
  uint64_t waves_ = 0;
};

}  // namespace wavecc::emulator
