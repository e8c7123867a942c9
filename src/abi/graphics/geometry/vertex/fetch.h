// Loads vertex attributes from their buffers, and converts them to dwords.
#pragma once

#include "abi/graphics/geometry/places.h"
#include "abi/graphics/geometry/stage_frame.h"

namespace wavecc::abi {

using VertexAttributes = std::array<VertexAttribute, ir::kLocations>;

struct AttributeReads {
  PlaceSet places;
  uint32_t integerLocations = 0;  // One bit each. It decides what an absent attribute's last component is.
};

// A channel of 64 bits is two dwords as they stand, and any other is a 32-bit float or integer.
PlaceValues fetchAttributes(StageFrame& frame, const VertexAttributes& attributes, const AttributeReads& reads);

// With the draw's base.
ir::Value vertexIndex(StageFrame& frame);
ir::Value instanceIndex(StageFrame& frame, uint32_t divisor = 1);

}  // namespace wavecc::abi
