// The geometry stage without a geometry shader: each lane exports the primitive and the vertex that it took in.
#include <algorithm>

#include "abi/graphics/geometry/ngg/feedback.h"
#include "abi/graphics/geometry/ngg/ngg.h"
#include "abi/graphics/geometry/vertex_exports.h"

namespace wavecc::abi {
namespace {

using ir::Primitive;
using ir::Value;
using Half = StageFrame::Half;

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
        frame_(HardwareStage::Geometry, source.function, nullptr, target, source.function->arena()),
        builder_(frame_.builder),
        captured_(capturedPlaces(*frame_.shader().graphics)),
        primitive_(source.tessellation ? source.tessellation->primitive() : withoutAdjacency(target.state.primitive)),
        launch_(chooseLaunch()),
        verticesStart_(frame_.reserveLds(launch_.vertices * captured_.vertexStride())),
        idsStart_(frame_.reserveLds(launch_.needsOwnProvokingVertex ? 4 * launch_.vertices : 0)) {}

  HardwareShader run() {
    configureNgg(frame_, launch_, source_);
    if (frame_.model.has(StageTrait::AllocatesAfterLaunch))
      builder_.barrier({ir::Reach::Workgroup, ir::Reach::Invocation, {}});
    if (!launch_.passesThrough || !frame_.target.chip.has(target::Feature::ImplicitAllocation))
      allocateExports(frame_, workgroupVertices(frame_), workgroupPrimitives(frame_));
    exportPrimitives();
    exportVertices();
    if (launch_.needsOrder) capture();
    return frame_.finish();
  }

 private:
  NggLaunch chooseLaunch() const {
    const uint32_t lanes = std::min(kWorkgroupLanes, kPreferredLdsBytes / std::max(captured_.vertexStride(), 1U));
    const bool relaysId = stages_.exportsPrimitiveId && !source_.tessellation;
    // The hardware counts on every primitive after the first bringing a new vertex, or two with adjacency.
    const uint32_t primitives = primitive_ == frame_.target.state.primitive || source_.tessellation ? lanes : lanes / 2;
    return {.vertices = lanes,
            .primitives = primitives,
            .corners = ir::verticesOf(source_.tessellation ? primitive_ : frame_.target.state.primitive),
            .outputVertices = lanes,
            .outputPrimitive = source_.tessellation ? std::optional(primitive_) : std::nullopt,
            .passesThrough = !relaysId,
            .needsOrder = captured_.vertexSlots != 0,
            .needsPrimitiveId = stages_.exportsPrimitiveId,
            .needsOwnProvokingVertex = relaysId};
  }

  // A vertex does not know its primitive, so the primitive leaves its id for the vertex that provokes it.
  void exportPrimitives() {
    frame_.beginHalf(Half::Second);
    if (launch_.passesThrough) {
      exportPrimitive(frame_, readyPrimitive(frame_));
    } else {
      std::array<Value, 3> all;
      const std::span<Value> vertices = std::span(all).first(ir::verticesOf(primitive_));
      for (unsigned corner = 0; corner < vertices.size(); ++corner) vertices[corner] = inputVertex(frame_, corner);
      exportPrimitive(frame_, packPrimitive(frame_, vertices));
      const Value provoking = frame_.target.state.lastVertexProvokes ? vertices.back() : vertices.front();
      builder_.store(frame_.lds(idsStart_, provoking, 4), inputPrimitiveId(frame_));
    }
    frame_.endHalf();
    if (!launch_.passesThrough) frame_.meetInLds();
  }

  void exportVertices() {
    frame_.beginHalf(Half::First);
    PlaceValues outputs = source_.run(frame_, {});
    if (stages_.exportsPrimitiveId)
      outputs[ir::placeOf(ir::Slot::PrimitiveId)] =
          source_.tessellation ? patchPrimitiveId(frame_)
                               : builder_.load(ir::Type::B32, frame_.lds(idsStart_, frame_.laneInWorkgroup(), 4));
    if (launch_.needsOrder) captured_.store(builder_, recordOf(frame_.laneInWorkgroup()), outputs);
    exportVertex(frame_, outputs, source_.usage.writesMemory);
    frame_.endHalf();
  }

  void capture() {
    const uint32_t corners = ir::verticesOf(primitive_);
    Feedback feedback(frame_, corners);
    feedback.claim({workgroupPrimitives(frame_)});
    const Value rank = frame_.laneInWorkgroup();
    feedback.beginWriting(0, rank, builder_.boolean(true));
    std::array<ir::Address, 3> vertices;
    for (unsigned corner = 0; corner < corners; ++corner)
      vertices[corner] = recordOf(inputVertex(frame_, corner, launch_.passesThrough));
    feedback.write(0, rank, captured_, std::span(vertices).first(corners));
    builder_.end();
  }

  ir::Address recordOf(Value vertex) { return frame_.lds(verticesStart_, vertex, captured_.vertexStride()); }

  const GeometryStages& stages_;
  const VertexSource& source_;
  StageFrame frame_;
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
