// What a lane of the hardware's geometry stage knows of the primitive that it takes in.
#pragma once

#include "abi/graphics/geometry/stage_frame.h"

namespace wavecc::abi {

// In a merged stage, the lane of the workgroup that ran the vertex. In a separate one, its dword in the ES-GS ring.
ir::Value inputVertex(StageFrame& frame, unsigned corner, bool passesThrough = false);
ir::Value readyPrimitive(StageFrame& frame);  // If it passes through.
ir::Value inputPrimitiveId(StageFrame& frame);
ir::Value inputInvocation(StageFrame& frame);

}  // namespace wavecc::abi
