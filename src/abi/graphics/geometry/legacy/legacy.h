// The stages before NGG. The hardware makes the primitives itself, and its VS stage exports one vertex from each lane.
#pragma once

#include "abi/graphics/geometry/captures.h"
#include "abi/graphics/geometry/vertex/vertex_source.h"

namespace wavecc::abi {

HardwareShader makeLegacyVertexShader(const GeometryStages& stages, const VertexSource& source,
                                      const GraphicsTarget& target);
// ES if it is separate, GS, and the copy shader.
void addLegacyGeometryShaders(const GeometryStages& stages, const VertexSource& source, const GraphicsTarget& target,
                              Vector<HardwareShader>& shaders);

// What the VS stage's registers need to know of a geometry shader.
struct LegacyGeometry {
  uint32_t primitives;  // In a workgroup.
  bool usesPrimitiveId;
};

// For the VS stage: chooses the pipeline's stages, and describes the feedback.
void configureLegacy(StageFrame& frame, const VertexSource& source, const Captures& captures,
                     const LegacyGeometry* geometry, bool exportsPrimitiveId);

// The hardware has made room for the wave's first vertices, or for none while capture is off.
void captureVertex(StageFrame& frame, Captures& captures, unsigned stream, const PlaceValues& outputs);

}  // namespace wavecc::abi
