// The depth bounds, stencil and depth tests, and the writes that go with them.
#pragma once

#include <optional>

#include "emulator/graphics/pixel/target_memory.h"
#include "emulator/graphics/stage_program.h"
#include "target/state_registers.h"

namespace wavecc::emulator {

class DepthStencil {
 public:
  DepthStencil(const DrawContext& context, uint32_t samples);

  // Narrows `box` to the targets.
  Box bounded(Box box) const;

  // Gives whether the sample passes. `reference` takes the place of the register's.
  bool test(const SamplePlace& place, float depth, bool isFront, std::optional<uint8_t> reference) const;

 private:
  struct Face {
    target::Comparison comparison;
    target::StencilOperation onFail, onDepthFail, onPass;
    uint32_t reference, compareMask, writeMask, step;
  };

  static void update(std::byte* stencil, const Face& face, target::StencilOperation operation, uint8_t reference);
  float storedDepth(const std::byte* bytes) const;
  bool testDepth(std::byte* stored, float depth) const;

  uint32_t control_;  // DB_DEPTH_CONTROL.
  std::optional<TargetMemory> depth_, stencil_;
  std::optional<DepthRange> depthBounds_;
  std::array<Face, 2> faces_{};  // Front and back.
};

}  // namespace wavecc::emulator
