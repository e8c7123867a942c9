// The geometry stage as NGG has it: a workgroup takes in vertices and primitives, asks for room for those that it
// gives out, and exports at most one of each from a lane. A primitive names its vertices by their lanes.
#pragma once

#include "abi/graphics/geometry/primitive_inputs.h"
#include "abi/graphics/geometry/vertex/vertex_source.h"

namespace wavecc::abi {

HardwareShader makeNggVertexShader(const GeometryStages& stages, const VertexSource& source,
                                   const GraphicsTarget& target);
HardwareShader makeNggGeometryShader(const GeometryStages& stages, const VertexSource& source,
                                     const GraphicsTarget& target);
// Whether a workgroup can hold all that the geometry shader emits.
bool fitsNgg(const ir::Function& geometry, const VertexSource& source, const GraphicsTarget& target);

// The most that a workgroup has, and how the hardware is to launch it.
struct NggLaunch {
  uint32_t vertices;
  uint32_t primitives;
  uint32_t corners;  // Of a primitive that comes in.
  uint32_t outputVertices;
  std::optional<ir::Primitive> outputPrimitive;  // Unless the draw's topology decides.
  uint32_t invocations = 1;
  uint32_t verticesPerInvocation = 0;  // Not zero if there is a geometry shader.
  bool splitsInvocations = false;      // Each has a workgroup to itself.
  bool passesThrough = false;          // A primitive arrives ready to export.
  bool needsOrder = false;
  bool needsPrimitiveId = false;
  bool needsOwnProvokingVertex = false;
};

void configureNgg(StageFrame& frame, const NggLaunch& launch, const VertexSource& source);

// Of the whole workgroup. With a geometry shader, the first counts the vertices that it may emit.
ir::Value workgroupVertices(StageFrame& frame);
ir::Value workgroupPrimitives(StageFrame& frame);
ir::Value orderedId(StageFrame& frame);
constexpr BitField kOrderedId{0, 12};  // In Sgpr::Workgroup.

void allocateExports(StageFrame& frame, ir::Value vertices, ir::Value primitives);
ir::Value packPrimitive(StageFrame& frame, std::span<const ir::Value> vertices);
constexpr uint32_t kNullPrimitive = 1U << 31;
void exportPrimitive(StageFrame& frame, ir::Value packed);

// Numbers the lanes of the workgroup in which `condition` holds. Only outside all scopes.
struct Ranking {
  ir::Value rank;
  ir::Value total;
};
Ranking rankLanes(StageFrame& frame, ir::Value condition);

}  // namespace wavecc::abi
