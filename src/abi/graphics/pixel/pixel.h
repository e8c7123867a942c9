// The pixel stage: a fragment shader, and the epilog that can do its exports.
#pragma once

#include "abi/graphics/part_key.h"

namespace wavecc::abi {

HardwareShader makeEpilog(const PartKey& key, const GraphicsState& state, Arena& arena);

}  // namespace wavecc::abi
