// Decides which samples live, before or after their shader as DB_SHADER_CONTROL says, and writes what they export.
#pragma once

#include <vector>

#include "emulator/graphics/pixel/colour_target.h"
#include "emulator/graphics/pixel/depth_stencil.h"
#include "emulator/graphics/pixel/pixel_exports.h"

namespace wavecc::emulator {

class OutputMerger {
 public:
  OutputMerger(DrawContext& context, const SamplePattern& pattern);

  // What all targets cover.
  Box bounds() const;
  const ExportRules& exportRules() const { return rules_; }
  // The hardware skips a shader that can change nothing, unless it is told not to.
  bool needsShader() const;

  // Runs the tests if they come first. Gives the samples that are still to be shaded.
  QuadSamples testEarly(const Setup& setup, QuadPlace place, QuadSamples covered);
  void merge(std::span<const Quad> quads, const PixelExports& exports);

 private:
  struct Output {
    ColourTarget target;
    uint32_t slot;
  };

  // What the shader says in the place of the rasteriser and the registers.
  struct Overrides {
    std::optional<float> depth;
    std::optional<uint8_t> stencil;
    uint32_t samples = ~0U;
  };

  static std::vector<Output> readOutputs(const DrawContext& context, uint32_t samples);
  void checkFormats() const;
  Overrides overridesOf(const PixelExports& exports, uint32_t lane) const;
  uint32_t test(const Setup& setup, QuadPlace place, uint32_t pixel, uint32_t samples, const Overrides& overrides);

  DrawContext& context_;
  const SamplePattern& pattern_;
  uint32_t control_;  // DB_SHADER_CONTROL.
  DepthStencil depthStencil_;
  std::vector<Output> outputs_;
  bool blendsTwoSources_;
  ExportRules rules_;
  std::optional<uint32_t> coverageSlot_;  // The export whose alpha becomes coverage.
  bool changesTests_;
  bool testsEarly_;
};

}  // namespace wavecc::emulator
