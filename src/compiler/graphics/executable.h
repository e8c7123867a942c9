// What an executable says of a hardware shader beyond what it says of a compute shader.
#pragma once

#include "compiler/job.h"
#include "wavecc/graphics.h"

namespace wavecc::compiler {

// As RADV has it.
const char* nameOfHardwareShader(const Compiled& compiled);

const wavecc_graphics_executable* describeHardwareShader(const Compiled& compiled, const target::Chip& chip);

}  // namespace wavecc::compiler
