// Builds a request from a list of stages.
#pragma once

#include "runner/compiler.h"

namespace wavecc::runner {

// The first stage goes into the request's own fields, and the rest into its list.
inline void addStage(Request& request, Stage stage, bool isFirst) {
  if (!isFirst) return request.otherStages.push_back(std::move(stage));
  request.module = stage.module;
  request.format = stage.format;
  request.entryPoint = std::move(stage.entryPoint);
  request.specialisations = std::move(stage.specialisations);
  request.usesLlvm = stage.usesLlvm;
  request.stageFlags = stage.stageFlags;
  request.requiredWaveSize = stage.requiredWaveSize;
}

}  // namespace wavecc::runner
