// Loads vertex attributes from their buffers, and converts them to dwords.
#pragma once

#include "abi/graphics/geometry/merged_shader.h"
#include "abi/graphics/geometry/places.h"

namespace wavecc::abi {

using VertexAttributes = std::array<VertexAttribute, ir::kLocations>;

struct AttributeReads {
  PlaceSet places;
  uint32_t integerLocations = 0;  // One bit each. It decides what an absent attribute's last component is.
};

// A channel of 64 bits is two dwords as they stand, and any other is a 32-bit float or integer.
PlaceValues fetchAttributes(MergedShader& merged, const VertexAttributes& attributes, const AttributeReads& reads);

// With the draw's base.
ir::Value vertexIndex(MergedShader& merged);
ir::Value instanceIndex(MergedShader& merged, uint32_t divisor = 1);

}  // namespace wavecc::abi
