// One stage of a random pipeline: its declarations, what it may read, and how it writes its outputs.
#pragma once

#include <string_view>

#include "graphics/random/pipeline.h"
#include "random/dice.h"

namespace wavecc::random {

struct Varying {
  Type type;
  uint32_t number = 0;  // In its name, and in the model's vertices. Each link has a varying 0 that no Link lists.
  uint32_t location = 0;
  uint32_t component = 0;
  uint32_t length = 0;  // Of an array.
  std::string_view qualifier;
};

using Link = std::vector<Varying>;

struct ShaderPlan {
  const Pipeline& pipeline;
  Stage stage;
  bool isLastBeforeFragments;
  const Link& inputs;
  const Link& outputs;
};

// Its GLSL is a whole shader, and its C the function `shader<seed>_<stage>`.
Node generateShader(Dice& dice, const ShaderPlan& plan);

}  // namespace wavecc::random
