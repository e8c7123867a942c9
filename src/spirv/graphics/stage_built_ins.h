// The built-ins of the graphics stages: those that pass between stages, and those that the hardware gives.
#pragma once

#include "spirv/graphics/interface.h"

namespace wavecc::spirv {

struct BuiltInSlot {
  ir::Slot slot;
  uint32_t dwords;
};

// None unless it is a varying there.
std::optional<BuiltInSlot> slotOfBuiltIn(spv::BuiltIn builtIn, ir::Stage stage, bool isOutput);

bool runsForEachSample(spv::BuiltIn builtIn);

// `weights`, unless null, replace those that barycentric coordinates are declared with.
Value readStageBuiltIn(Context& context, const Instruction& user, const InterfaceScalar& scalar,
                       const std::array<Weights, 2>* weights);

}  // namespace wavecc::spirv
