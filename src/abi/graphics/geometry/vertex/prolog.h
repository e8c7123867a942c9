// The vertex prolog: a part that fetches the attributes, and then goes on to its shader with them in VGPRs. It leaves
// every other argument where the hardware put it.
#pragma once

#include "abi/graphics/geometry/vertex/fetch.h"
#include "abi/graphics/part_key.h"

namespace wavecc::abi {

// For the shader: makes the attributes arguments, and starts the key.
PlaceValues attributesFromProlog(StageFrame& frame, const AttributeReads& reads);

HardwareShader makeProlog(const PartKey& key, const GraphicsState& state, Arena& arena);

}  // namespace wavecc::abi
