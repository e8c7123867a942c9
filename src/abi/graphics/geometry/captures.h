// The outputs that transform feedback captures, and the stores that put one vertex of them in a buffer.
#pragma once

#include "abi/graphics/geometry/places.h"
#include "abi/graphics/geometry/stage_frame.h"

namespace wavecc::abi {

PlaceSet capturedPlaces(const ir::Graphics& graphics);

class Captures {
 public:
  explicit Captures(StageFrame& frame);

  unsigned buffersOf(unsigned stream) const { return buffersOf_[stream]; }  // One bit each.
  uint32_t strideOf(unsigned buffer) const { return graphics_.feedbackStrides[buffer]; }
  ir::Value descriptor(unsigned buffer);

  // The vertex is `skipped` strides past the byte `first`. `dwordAt` gives a place's value, or none.
  template <typename Source>
  void store(unsigned buffer, ir::Value first, uint32_t skipped, Source dwordAt) {
    for (const ir::Varying& output : graphics_.outputs)
      if (output.feedbackBuffer == buffer) storeOutput(output, first, skipped, dwordAt(output.place));
  }

 private:
  void storeOutput(const ir::Varying& output, ir::Value first, uint32_t skipped, ir::Value dword);

  StageFrame& frame_;
  const ir::Graphics& graphics_;
  std::array<uint8_t, ir::kStreams> buffersOf_ = {};
};

}  // namespace wavecc::abi
