// Primitive assembly: from a draw's indices to the vertices of each primitive, in the order that Vulkan gives them.
#pragma once

#include <functional>
#include <span>

#include "emulator/graphics/stage_program.h"
#include "target/state_registers.h"

namespace wavecc::emulator {

struct Assembly {
  target::Topology topology;
  uint32_t patchPoints = 0;
  bool keepsAdjacency = false;
  bool lastProvokes = false;  // A triangle is turned so that its provoking vertex is the first or the last.
};

struct InputPrimitive {
  std::span<const uint32_t> indices;
  uint32_t id;  // Within its instance.
  uint32_t instance;
};

void forEachPrimitive(DrawContext& context, const Assembly& assembly,
                      const std::function<void(const InputPrimitive&)>& visit);

}  // namespace wavecc::emulator
