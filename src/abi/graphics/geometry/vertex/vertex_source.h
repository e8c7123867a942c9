// The stage that makes the vertices that go on to a geometry shader or to the rasteriser: a vertex shader, given or
// not, or an evaluation shader.
#pragma once

#include "abi/graphics/geometry/tessellation/tessellation.h"

namespace wavecc::abi {

class VertexSource {
 public:
  VertexSource(const GeometryStages& stages, const Tessellation* patches);

  PlaceValues run(StageFrame& frame, const PlaceSet& wanted) const;

  // Whether a group of primitives must end with its instance, since only then do patches count from zero in each.
  bool breaksAtInstance(bool isIdUsedLater) const;

  const ir::Function* function;
  const Tessellation* tessellation;
  StageUsage usage;
};

}  // namespace wavecc::abi
