// Fits an access to an image to the chip's texture unit: docs/hardware.md has the errata.
#pragma once

#include "ir/builder.h"
#include "target/chip.h"

namespace wavecc::abi {

// The cure for CubeLayerClamp, on the third coordinate of a cube.
ir::Value clampCubeSlice(ir::Builder& builder, ir::Value slice);

// For a shader's access whose descriptors have been loaded.
ir::Value emitImageAccess(ir::Builder& builder, const target::Chip& chip, const ir::Instruction& access);

}  // namespace wavecc::abi
