// Transform feedback around one draw. The legacy stages count in the hardware, and an NGG program counts for itself.
#pragma once

#include "drivers/vulkan/commands/execution.h"
#include "emulator/graphics/draw.h"

namespace wavecc::vulkan {

// Sets the buffers' descriptors, and the offsets where each kind of counting wants them.
void prepareFeedback(Execution& execution, target::RegisterFile& registers);

// Takes the new offsets, and adds to the counters of queries.
void collectFeedback(Execution& execution, const emulator::DrawResult& result);

}  // namespace wavecc::vulkan
