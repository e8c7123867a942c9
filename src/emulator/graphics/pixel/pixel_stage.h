// The pixel stage packs quads into waves, whatever primitives they come from. Threads shade a batch of waves side by
// side, and then the results are merged in order.
#pragma once

#include <deque>
#include <memory>

#include "emulator/graphics/pixel/output_merger.h"
#include "emulator/graphics/pixel/parameters.h"
#include "emulator/graphics/pixel/pixel_inputs.h"

namespace wavecc::emulator {

class PixelStage {
 public:
  PixelStage(DrawContext& context, const SamplePattern& pattern);
  PixelStage(const PixelStage&) = delete;
  PixelStage& operator=(const PixelStage&) = delete;
  ~PixelStage();

  Box bounds() const { return merger_.bounds(); }

  // The quads that follow belong to this shape.
  void begin(const RasterPrimitive& primitive, const Interpolants& interpolants);
  void add(QuadPlace place, QuadSamples covered);
  void flush();

 private:
  class Shader;

  uint32_t waveQuads() const { return shape_.waveSize / kQuadPixels; }
  std::span<const Quad> quadsOf(uint32_t wave) const;
  void shadeBatch(uint32_t waves);

  DrawContext& context_;
  StageShape shape_;
  uint32_t shadedSamples_;
  bool coversAfterTests_;
  OutputMerger merger_;
  ParameterMap parameters_;
  PixelInputs inputs_;
  std::vector<std::unique_ptr<Shader>> shaders_;  // One for each thread.

  uint64_t earlierWaves_ = 0;
  std::deque<Setup> setups_;
  std::vector<Quad> quads_;
  std::vector<PixelExports> exports_;
};

}  // namespace wavecc::emulator
