// The vertex shader, as the first half of whichever hardware stage it runs in.
#pragma once

#include "abi/graphics/geometry/vertex/fetch.h"

namespace wavecc::abi {

// Gives its outputs.
PlaceValues runVertexStage(StageFrame& frame, const ir::Function& function, const StageUsage& usage);

// Stands for a vertex shader that is not given: the nth slot that is `wanted` is the attribute at location n. Where the
// state has none there, it is four dwords at byte 16 n of binding 0.
PlaceValues inferVertexStage(StageFrame& frame, const PlaceSet& wanted);

}  // namespace wavecc::abi
