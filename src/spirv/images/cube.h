// The texture unit knows only faces, so the shader turns a direction into a place on one.
#pragma once

#include "spirv/images/texels.h"
#include "spirv/instructions/scalar_math.h"

namespace wavecc::spirv {

class CubeProjection {
 public:
  CubeProjection(FloatMath math, const Dwords& direction);

  // As ir::Dimension::Cube wants them. `layer` is a whole number, or none.
  Dwords coordinates(Value layer) const;
  // The change in s and t for a change in the direction.
  Dwords gradient(const Dwords& change) const;

 private:
  FloatMath math_;
  Value face_, major_, scale_;
  Value s_, t_;  // In [-0.5, 0.5].
};

}  // namespace wavecc::spirv
