#include "abi/graphics/geometry/vertex/vertex_source.h"

#include "abi/graphics/geometry/vertex/vertex_stage.h"

namespace wavecc::abi {

VertexSource::VertexSource(const GeometryStages& stages, const Tessellation* patches)
    : function(patches ? stages.evaluation : stages.vertex),
      tessellation(patches),
      usage(patches    ? patches->evaluation
            : function ? surveyStage(*function)
                       : StageUsage()) {}

PlaceValues VertexSource::run(StageFrame& frame, const PlaceSet& wanted) const {
  if (tessellation) return runEvaluationStage(frame, *function, *tessellation);
  return function ? runVertexStage(frame, *function, usage) : inferVertexStage(frame, wanted);
}

bool VertexSource::breaksAtInstance(bool isIdUsedLater) const {
  return tessellation && (isIdUsedLater || usage.usesPrimitiveId || tessellation->control.usesPrimitiveId);
}

}  // namespace wavecc::abi
