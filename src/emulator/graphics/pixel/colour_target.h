// One colour target, with its blending, logic operation and write mask.
#pragma once

#include "emulator/graphics/pixel/target_memory.h"
#include "emulator/graphics/stage_program.h"
#include "target/state_registers.h"

namespace wavecc::emulator {

class ColourTarget {
 public:
  ColourTarget(const DrawContext& context, uint32_t index, const target::ImageDescription& image, uint32_t samples);

  const TargetMemory& memory() const { return memory_; }
  bool blendsTwoSources() const;

  // Keeps only as many bits of each integer as its channel has.
  target::Texel wrapped(target::Texel colour) const;

  // The colours are floats or integers, as the format is.
  void write(const SamplePlace& place, const target::Texel& colour, const target::Texel& second) const;

 private:
  using Colour = std::array<float, 4>;
  using Bytes = std::array<std::byte, 16>;

  struct Equation {
    target::BlendFactor source, stored;
    target::BlendOperation operation;
  };

  struct Operands {
    Colour source, second, stored, constant;

    float factor(target::BlendFactor which, unsigned component) const;
  };

  void readEquations(const DrawContext& context, uint32_t control);
  Colour inRange(const target::Texel& texel) const;
  target::Texel blend(const target::Texel& colour, const target::Texel& second, const std::byte* stored) const;

  TargetMemory memory_;
  const target::FormatInfo& format_;
  target::Swizzle swizzle_;
  std::optional<std::array<Equation, 2>> equations_;  // Of colour and of alpha.
  Colour constant_{};
  uint32_t logic_ = target::cb_color_control::kCopy;
  Bytes writtenBits_{};
  bool replacesAll_;
};

}  // namespace wavecc::emulator
