// The expected values: the host's C compiler makes the shaders, and a model of Vulkan's fixed functions runs them.
#pragma once

#include "graphics/random/pipeline.h"

namespace wavecc::random {

// The contents of each target, the depth, the storage image and the buffer. Depth starts as 1, and the rest as zero.
using Drawing = std::vector<std::vector<uint32_t>>;

// What the two textures hold. Each has 16 by 16 texels, and all its levels.
constexpr uint32_t texelOf(uint32_t texture, uint32_t level, uint32_t x, uint32_t y) {
  return texture << 12 | level << 8 | y << 4 | x;
}

// They share one run of the compiler. Throws if a shader is invalid, or uses a quad that is not whole.
std::vector<Drawing> drawOnHost(std::span<const Pipeline> pipelines);

}  // namespace wavecc::random
