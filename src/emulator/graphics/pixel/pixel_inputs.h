// What a wave of the pixel stage finds in its registers.
//
// After the user SGPRs come the primitive mask, which the program puts in M0 to reach its parameters; the places of
// the first vertices, if RSRC1 asks for them; and the scratch offset. target::PixelInput lists the VGPRs. EXEC has
// the pixels that are covered, and the other lanes of their quads have inputs too.
#pragma once

#include "emulator/graphics/pixel/quad.h"
#include "emulator/graphics/stage_program.h"

namespace wavecc::emulator {

class PixelInputs {
 public:
  PixelInputs(const DrawContext& context, const SamplePattern& pattern, bool shadesSamples);

  // Gives the primitive mask.
  uint32_t set(Wave& wave, const StageProgram& program, std::span<const Quad> quads) const;

 private:
  struct Slot {
    target::PixelInput input;
    uint32_t vgpr;
  };

  GridPoint location(uint32_t where, const Quad& quad, uint32_t pixel) const;
  std::array<uint32_t, 3> valueOf(target::PixelInput input, const Quad& quad, uint32_t pixel) const;
  bool skipsCentroids(std::span<const Quad> quads) const;
  bool hasCentreFor(target::PixelInput input) const;

  const SamplePattern& pattern_;
  bool shadesSamples_;
  uint32_t enabled_;      // SPI_PS_INPUT_ENA.
  uint32_t barycentric_;  // SPI_BARYC_CNTL.
  bool hasCentroidShortcut_;
  bool givesFirstVertices_;
  std::vector<Slot> slots_;
};

}  // namespace wavecc::emulator
