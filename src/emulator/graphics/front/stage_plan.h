// Which of the hardware's stages a draw passes through: VGT_SHADER_STAGES_EN, whose fields vary between chips.
#pragma once

#include "emulator/graphics/stage_program.h"

namespace wavecc::emulator {

struct StagePlan {
  // Throws an Error unless the fields fit together, and suit the chip.
  static StagePlan of(const DrawContext& context);

  bool tessellates;
  bool hasGeometryShader;
  bool isNgg;
  bool passesThrough;  // The rest of these are NGG's.
  bool allocatesImplicitly;
  bool ordersIds;
  uint32_t hullWaveSize;
  uint32_t geometryWaveSize;
  uint32_t vertexWaveSize;
};

}  // namespace wavecc::emulator
