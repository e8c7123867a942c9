// The images, texel buffers and samplers that `wavecc run` makes from its command line.
#pragma once

#include <map>

#include "runner/launch.h"

namespace wavecc::cli {

class Images {
 public:
  explicit Images(runner::Launch& launch) : launch_(launch) {}

  // These take the values of --image and --sampler.
  void add(runner::Slot slot, std::string_view text);
  void addSampler(runner::Slot slot, std::string_view text);

  // Packed. They change at `fetch`, which is for after a run. Nothing if the slot has no image.
  std::optional<std::span<const std::byte>> texelsAt(runner::Slot slot) const;
  void fetch();

  // Slices and layers lie one below another.
  std::string pngAt(runner::Slot slot) const;

 private:
  struct Entry {
    target::ImageDescription image;
    std::vector<std::byte> texels;
  };

  void addTexelBuffer(runner::Slot slot, std::string_view text);

  runner::Launch& launch_;
  std::map<runner::Slot, Entry> entries_;
};

// By its ending, in any letter case.
bool isPngPath(std::string_view path);

}  // namespace wavecc::cli
