// The execution modes of the graphics stages.
#pragma once

#include "ir/graphics.h"
#include "ir/shader.h"
#include "spirv/module/instruction.h"

namespace wavecc::spirv {

// Gives false for a mode that the stage does not have.
bool readGraphicsMode(const Instruction& instruction, ir::Stage stage, ir::Graphics& graphics);

}  // namespace wavecc::spirv
