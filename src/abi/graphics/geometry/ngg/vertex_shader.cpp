// The geometry stage without a geometry shader: each lane exports the primitive and the vertex that it took in.
#include <algorithm>

#include "abi/graphics/geometry/ngg/feedback.h"
#include "abi/graphics/geometry/ngg/ngg.h"
#include "abi/graphics/geometry/vertex_exports.h"

namespace wavecc::abi {
namespace {

using ir::Primitive;
using ir::Value;
using Half = MergedShader::Half;

constexpr uint32_t kWorkgroupLanes = 128;

// Only a geometry shader sees the adjacent vertices.
Primitive withoutAdjacency(Primitive primitive) {
  if (primitive == Primitive::LinesWithAdjacency) return Primitive::Lines;
  return primitive == Primitive::TrianglesWithAdjacency ? Primitive::Triangles : primitive;
}

class NggVertexShader {
 public:
  NggVertexShader(const GeometryStages& stages, const VertexSource& source, const GraphicsTarget& target)
      : stages_(stages),
        source_(source),
        merged_(HardwareStage::Geometry, source.function, nullptr, target, source.function->arena()),
        builder_(merged_.builder),
        captured_(capturedPlaces(*merged_.shader().graphics)),
        primitive_(source.tessellation ? source.tessellation->primitive() : withoutAdjacency(target.state.primitive)),
        launch_(chooseLaunch()),
        verticesStart_(merged_.reserveLds(launch_.vertices * captured_.vertexStride())),
        idsStart_(merged_.reserveLds(launch_.needsOwnProvokingVertex ? 4 * launch_.vertices : 0)) {}

  HardwareShader run() {
    configureNgg(merged_, launch_, stages_, source_);
    if (!launch_.passesThrough || !merged_.target.chip.has(target::Feature::ImplicitAllocation))
      allocateExports(merged_, workgroupVertices(merged_), workgroupPrimitives(merged_));
    exportPrimitives();
    exportVertices();
    if (launch_.needsOrder) capture();
    return merged_.finish();
  }

 private:
  NggLaunch chooseLaunch() const {
    const uint32_t lanes = std::min(kWorkgroupLanes, kPreferredLdsBytes / std::max(captured_.vertexStride(), 1U));
    const bool relaysId = stages_.exportsPrimitiveId && !source_.tessellation;
    // The hardware counts on every primitive after the first bringing a new vertex, or two with adjacency.
    const uint32_t primitives =
        primitive_ == merged_.target.state.primitive || source_.tessellation ? lanes : lanes / 2;
    return {.vertices = lanes,
            .primitives = primitives,
            .outputVertices = lanes,
            .outputPrimitive = source_.tessellation ? std::optional(primitive_) : std::nullopt,
            .passesThrough = !relaysId,
            .needsOrder = captured_.vertexSlots != 0,
            .needsPrimitiveId = stages_.exportsPrimitiveId,
            .needsOwnProvokingVertex = relaysId};
  }

  // A vertex does not know its primitive, so the primitive leaves its id for the vertex that provokes it.
  void exportPrimitives() {
    merged_.beginHalf(Half::Second);
    if (launch_.passesThrough) {
      exportPrimitive(merged_, readyPrimitive(merged_));
    } else {
      std::array<Value, 3> all;
      const std::span<Value> vertices = std::span(all).first(ir::verticesOf(primitive_));
      for (unsigned corner = 0; corner < vertices.size(); ++corner) vertices[corner] = inputVertex(merged_, corner);
      exportPrimitive(merged_, packPrimitive(merged_, vertices));
      const Value provoking = merged_.target.state.lastVertexProvokes ? vertices.back() : vertices.front();
      builder_.store(merged_.lds(idsStart_, provoking, 4), inputPrimitiveId(merged_));
    }
    builder_.end();
    if (!launch_.passesThrough) merged_.meetInLds();
  }

  void exportVertices() {
    merged_.beginHalf(Half::First);
    PlaceValues outputs = source_.run(merged_, {});
    if (stages_.exportsPrimitiveId)
      outputs[ir::placeOf(ir::Slot::PrimitiveId)] =
          source_.tessellation ? patchPrimitiveId(merged_)
                               : builder_.load(ir::Type::B32, merged_.lds(idsStart_, merged_.laneInWorkgroup(), 4));
    if (launch_.needsOrder) captured_.store(builder_, recordOf(merged_.laneInWorkgroup()), outputs);
    exportVertex(merged_, outputs, source_.usage.writesMemory);
    builder_.end();
  }

  void capture() {
    const uint32_t corners = ir::verticesOf(primitive_);
    Feedback feedback(merged_, corners);
    feedback.claim({workgroupPrimitives(merged_)});
    const Value rank = merged_.laneInWorkgroup();
    feedback.beginWriting(0, rank, builder_.boolean(true));
    std::array<ir::Address, 3> vertices;
    for (unsigned corner = 0; corner < corners; ++corner)
      vertices[corner] = recordOf(inputVertex(merged_, corner, launch_.passesThrough));
    feedback.write(0, rank, captured_, std::span(vertices).first(corners));
    builder_.end();
  }

  ir::Address recordOf(Value vertex) { return merged_.lds(verticesStart_, vertex, captured_.vertexStride()); }

  const GeometryStages& stages_;
  const VertexSource& source_;
  MergedShader merged_;
  ir::Builder& builder_;
  SlotLayout captured_;
  Primitive primitive_;
  NggLaunch launch_;
  uint32_t verticesStart_, idsStart_;
};

}  // namespace

HardwareShader makeNggVertexShader(const GeometryStages& stages, const VertexSource& source,
                                   const GraphicsTarget& target) {
  return NggVertexShader(stages, source, target).run();
}

}  // namespace wavecc::abi
