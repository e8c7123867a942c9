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

bool lastVertexProvokes(const DrawContext& context);
// VGT_GS_OUT_PRIM_TYPE.
target::OutputPrimitive outputPrimitive(const DrawContext& context);

// Gives each primitive of so many vertices without a restart, as the places of its own among them.
void forEachInRun(const Assembly& assembly, uint32_t length, const std::function<void(std::span<uint32_t>)>& visit);

void forEachPrimitive(DrawContext& context, const Assembly& assembly,
                      const std::function<void(const InputPrimitive&)>& visit);

}  // namespace wavecc::emulator
