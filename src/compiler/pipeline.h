// Reads a request's stages, and compiles them as compute or as graphics.
#pragma once

#include "compiler/job.h"

namespace wavecc::compiler {

// The caller owns `shaders`, one for each stage, so that it can still find source lines if a pass throws.
Vector<Compiled> compile(const Request& request, std::span<ir::Shader> shaders, Observer& observer);

}  // namespace wavecc::compiler
