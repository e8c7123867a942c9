// The tessellator, with the points and triangles that Direct3D 11 specifies. It works in fixed point, so that two
// patches agree on the points of the edge between them.
#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "target/graphics_registers.h"

namespace wavecc::emulator {

struct TessellatorMode {
  target::vgt_tf_param::Domain domain;
  target::vgt_tf_param::Spacing spacing;
  target::vgt_tf_param::Output output;

  uint32_t outerLevels() const { return 2 + uint32_t(domain); }
  uint32_t innerLevels() const { return uint32_t(domain); }
  uint32_t primitiveVertices() const {
    return output >= target::vgt_tf_param::Output::Clockwise ? 3 : 1 + uint32_t(output);
  }
};

// As the factor ring has them: the outer levels, and right after those the inner. Isolines have their two reversed.
using TessellationLevels = std::array<float, 6>;

struct DomainPoint {
  float u, v;
};

// The vertices of one primitive after another.
std::vector<DomainPoint> tessellate(const TessellatorMode& mode, const TessellationLevels& levels);

}  // namespace wavecc::emulator
