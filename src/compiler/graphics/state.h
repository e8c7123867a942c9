// A pipeline's graphics state: checked, inferred, and described to the caller.
#pragma once

#include "compiler/job.h"
#include "wavecc/graphics.h"

namespace wavecc::compiler {

const GraphicsRequest* adoptState(const wavecc_graphics_state* theirs, Arena& arena);

// Infers what the caller left open, and checks the rest against the stages, which are in the pipeline's order.
const GraphicsRequest& completeState(const GraphicsRequest* given, std::span<const ir::Function> stages, Arena& arena);

const wavecc_graphics_state* describeState(const GraphicsRequest& request, Arena& arena);

}  // namespace wavecc::compiler
