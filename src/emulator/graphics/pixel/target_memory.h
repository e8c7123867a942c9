// The host's bytes for the samples of a render target.
#pragma once

#include "emulator/graphics/pixel/quad.h"
#include "emulator/memory.h"
#include "target/image_descriptors.h"

namespace wavecc::emulator {

class TargetMemory {
 public:
  // Throws an Error unless the whole view is in memory, and has the rasteriser's number of samples.
  TargetMemory(const Memory& memory, const target::ImageDescription& image, uint32_t samples);

  target::Format format() const { return format_; }
  Box bounds() const { return {0, 0, level_.size[0], level_.size[1]}; }

  // A layer past the view's last is that one.
  std::byte* at(const SamplePlace& place) const {
    return firstLayer_ + (place.layer < lastLayer_ ? place.layer : lastLayer_) * layerPitch_ +
           level_.offsetOf(place.x, place.y, 0) + place.sample * sampleBytes_;
  }

 private:
  target::Format format_;
  target::LevelLayout level_;
  uint64_t layerPitch_;
  uint32_t lastLayer_;
  uint32_t sampleBytes_;
  std::byte* firstLayer_;
};

}  // namespace wavecc::emulator
