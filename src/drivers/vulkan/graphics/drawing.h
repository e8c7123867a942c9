// What commands have bound and set for draws, and the draw that gives all of it to the emulator.
#pragma once

#include "drivers/gpu.h"
#include "drivers/vulkan/rendering/render_pass.h"
#include "drivers/vulkan/rendering/rendering.h"

namespace wavecc::vulkan {

struct Execution;
struct Pipeline;

struct Drawing {
  const Pipeline* pipeline;
  GraphicsState state;
  Rendering rendering;
  PassInstance pass;

  std::array<drivers::GpuSpan, kVertexBindings> vertexBuffers;
  drivers::GpuSpan indexBuffer;
  VkIndexType indexType;

  bool capturing;
  std::array<drivers::GpuSpan, kFeedbackBuffers> feedbackBuffers;
  std::array<uint32_t, kFeedbackBuffers> feedbackOffsets;
};

struct DrawCall {
  uint32_t count;  // Of vertices or indices.
  uint32_t instances;
  std::optional<uint32_t> firstIndex;
  uint32_t baseVertex;
  uint32_t baseInstance;
  uint32_t index = 0;  // Within a multiple draw.
};

void draw(Execution& execution, const DrawCall& call);

}  // namespace wavecc::vulkan
