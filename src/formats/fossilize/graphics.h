// A recorded graphics pipeline, put together from its libraries, and the state that its code depends on.
#pragma once

#include "formats/fossilize/archive.h"
#include "runner/executable.h"

namespace wavecc::formats::fossilize {

// For each of the four parts that Vulkan cuts a pipeline into, the record that gives it. A library may lack some.
struct GraphicsParts {
  GraphicsParts(const Archive& archive, const Json& pipeline);

  // Each with the record that has it. There is no fragment stage if nothing is rasterised.
  std::vector<std::pair<Json, Json>> stages() const;
  runner::GraphicsState state(const Archive& archive) const;

  Json vertexInput;
  Json geometry;  // The shaders before the rasteriser.
  Json fragment;
  Json output;
  std::vector<uint64_t> layouts;
};

}  // namespace wavecc::formats::fossilize
