// Hands a finished vertex to the rasteriser: its position and what goes with that, and the pixel stage's parameters.
#pragma once

#include "abi/graphics/geometry/places.h"
#include "abi/graphics/geometry/stage_frame.h"

namespace wavecc::abi {

// Call it once, for the lanes that have a vertex. It also sets the registers that describe the exports.
void exportVertex(StageFrame& frame, PlaceValues outputs, bool writesMemory);

}  // namespace wavecc::abi
