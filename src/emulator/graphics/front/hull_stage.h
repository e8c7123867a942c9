// LS and HS, the vertex and tessellation control shaders, and the tessellator behind them. From gfx9 they are one
// program, with these inputs:
//
// | Input | Holds |
// | --- | --- |
// | s2, s4 | The workgroup's offsets in the off-chip ring and the factor ring |
// | s3 | The wave's counts of vertices and of control points |
// | s5 | The scratch offset; from gfx11, the wave's index |
// | v0, v1 | The patch's id; its number in the workgroup, with the control point's from bit 8 |
// | v2 to v5 | The vertex's index; before gfx11, its number in the workgroup; its instance, in v4, v5 or gfx12's v3 |
//
// Before that, LS has a vertex's inputs from v0, and leaves its LDS to HS, whose two offsets follow its user SGPRs.
#pragma once

#include <optional>
#include <vector>

#include "emulator/graphics/front/assembly.h"
#include "emulator/graphics/front/batching_stage.h"
#include "emulator/graphics/front/tessellator.h"

namespace wavecc::emulator {

class HullStage : StagePort {
 public:
  HullStage(DrawContext& context, const StagePlan& plan, BatchingStage& next);

  uint32_t inputPoints() const { return inputPoints_; }

  void add(const InputPrimitive& patch);
  void flush();

 private:
  struct Patch {
    uint32_t id;
    uint32_t instance;
  };

  uint32_t factorBytes() const { return 4 * (mode_.outerLevels() + mode_.innerLevels()); }
  uint32_t controlBytes() const { return program_.isMerged() ? 0 : sizeof target::kTessellationControlWord; }
  uint32_t controlPoints() const { return patches_.size() * outputPoints_; }
  void placeInRings();
  void runMerged();
  void runSeparately();
  void setVertexInputs(Wave& wave, uint32_t firstVgpr, uint32_t last) const;
  void setControlInputs(Wave& wave) const;
  void end(Wave& wave) override;
  TessellationLevels levelsOf(uint32_t patch) const;
  void evaluate(uint32_t patch);

  DrawContext& context_;
  BatchingStage& next_;
  StageProgram program_;
  std::optional<StageProgram> localProgram_;  // Unless it is merged.
  TessellatorMode mode_;
  uint32_t mostPatches_;
  uint32_t inputPoints_;
  uint32_t outputPoints_;
  std::span<std::byte> factorRing_;

  uint64_t workgroups_ = 0;
  std::vector<Patch> patches_;
  std::vector<uint32_t> indices_;
  uint32_t factorOffset_ = 0;
  uint32_t offchipOffset_ = 0;
  uint32_t runningWaves_ = 0;
};

}  // namespace wavecc::emulator
