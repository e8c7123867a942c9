// The legacy stages' transform feedback. The program stores the vertices; this says how many, and where.
#pragma once

#include <vector>

#include "emulator/graphics/stage_program.h"
#include "target/state_registers.h"

namespace wavecc::emulator {

class StreamOut {
 public:
  explicit StreamOut(DrawContext& context);

  bool captures(uint32_t stream) const { return enabledStreams_ >> stream & 1; }
  uint32_t rasterisedStream() const { return rasterisedStream_; }

  // Counts a wave's primitives, makes room for those that fit, and gives the SGPRs that `rsrc2` asks for.
  std::vector<uint32_t> reserve(uint32_t stream, uint32_t primitives, uint32_t primitiveVertices, uint32_t rsrc2);

 private:
  // In dwords.
  struct Buffer {
    uint32_t size = 0;
    uint32_t stride = 0;
    uint32_t start = 0;  // The offset when the draw began.
  };

  LanesOf buffersOf(uint32_t stream) const { return {captures(stream) ? streamBuffers_ >> 4 * stream & 15 : 0}; }
  uint32_t count(uint32_t stream, uint32_t primitives, uint32_t primitiveVertices);

  DrawResult& result_;
  uint32_t enabledStreams_;
  uint32_t rasterisedStream_;
  uint32_t streamBuffers_ = 0;
  std::array<Buffer, target::kStreams> buffers_;
};

}  // namespace wavecc::emulator
