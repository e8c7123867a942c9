// The geometry stage with a geometry shader. After both halves have run, each lane stands for one record that a vertex
// may have been emitted to, and for the primitive that ends at that vertex.
#include <algorithm>

#include "abi/graphics/geometry/ngg/feedback.h"
#include "abi/graphics/geometry/ngg/geometry_records.h"
#include "abi/graphics/geometry/ngg/ngg.h"
#include "abi/graphics/geometry/vertex_exports.h"

namespace wavecc::abi {
namespace {

using ir::Op;
using ir::Type;
using ir::Value;
using Half = StageFrame::Half;

constexpr uint32_t kMostPrimitives = 128;
// For ranking the lanes of each stream and of the drawn vertices, for feedback, and for rounding up each region.
constexpr uint32_t kFixedLdsBytes = 256;

// What one primitive that comes in asks of a workgroup.
struct Footprint {
  uint32_t verticesPerInvocation, inputBytes, invocationBytes;
  bool splits;  // Each invocation needs a workgroup to itself.
};

Footprint measure(const ir::GeometryModes& modes, const GeometryMemory& memory, const target::Chip& chip) {
  const uint32_t each = std::max(modes.mostVertices, 1U);
  const uint32_t inputBytes = ir::verticesOf(modes.input) * memory.inputs.layout.vertexStride();
  const uint32_t invocationBytes = each * (memory.outputStride() + 4) + 4 * ir::kStreams;
  return {each, inputBytes, invocationBytes,
          each * modes.invocations > kMostMergedLanes ||
              kFixedLdsBytes + inputBytes + modes.invocations * invocationBytes > chip.limits.ldsPerWorkgroup};
}

class NggGeometryShader {
 public:
  NggGeometryShader(const GeometryStages& stages, const VertexSource& source, const GraphicsTarget& target)
      : stages_(stages),
        source_(source),
        graphics_(*stages.geometry->shader->graphics),
        usage_(surveyStage(*stages.geometry)),
        frame_(HardwareStage::Geometry, source.function, stages.geometry, target, stages.geometry->arena()),
        builder_(frame_.builder),
        drawn_(target.state.rasterisedStream % ir::kStreams),
        corners_(ir::verticesOf(graphics_.geometry.output)),
        captures_(!capturedPlaces(graphics_).empty()),
        memory_(graphics_, usage_, drawn_),
        launch_(chooseLaunch()) {}

  HardwareShader run() {
    configureNgg(frame_, launch_, source_);
    memory_.inputs.ldsStart = frame_.reserveLds(launch_.vertices * memory_.inputs.layout.vertexStride());
    memory_.outputsStart = frame_.reserveLds(launch_.outputVertices * memory_.outputStride());
    runHalves();
    if (captures_) capture();
    draw();
    return frame_.finish();
  }

 private:
  // How many vertices the invocations emitted to a stream: a constant, or else a dword in LDS for each.
  struct Emitted {
    std::optional<uint64_t> always;
    uint32_t start = 0;
  };

  bool isNeeded(unsigned stream) const { return stream == drawn_ || (captures_ && usage_.streams >> stream & 1); }

  NggLaunch chooseLaunch() const {
    const ir::GeometryModes& modes = graphics_.geometry;
    const auto [each, inputBytes, invocationBytes, splits] = measure(modes, memory_, frame_.target.chip);
    const uint32_t together = splits ? 1 : modes.invocations;
    const uint32_t fitting =
        std::min({kMostPrimitives, kMostMergedLanes / std::max(each * together, ir::verticesOf(modes.input)),
                  (kPreferredLdsBytes - kFixedLdsBytes) / (inputBytes + together * invocationBytes)});
    const uint32_t primitives = splits ? 1 : std::max(fitting, 1U);
    return {.vertices = primitives * ir::verticesOf(modes.input),
            .primitives = primitives,
            .corners = ir::verticesOf(modes.input),
            .outputVertices = primitives * together * each,
            .outputPrimitive = modes.output,
            .invocations = modes.invocations,
            .verticesPerInvocation = each,
            .splitsInvocations = splits,
            .needsOrder = captures_,
            .needsPrimitiveId = usage_.usesPrimitiveId};
  }

  void runHalves() {
    memory_.inputs.fill(frame_, source_);
    frame_.beginHalf(Half::Second);
    const std::array<Value, ir::kStreams> counts = runGeometryStage(frame_, *stages_.geometry, memory_);
    builder_.setOrigin(Origin::Unknown);
    for (unsigned stream = 0; stream < ir::kStreams; ++stream) {
      Emitted& emitted = emitted_[stream] = {builder_.constantOf(counts[stream])};
      if (emitted.always || !isNeeded(stream)) continue;
      emitted.start = frame_.reserveLds(4 * launch_.outputVertices / launch_.verticesPerInvocation);
      builder_.store(frame_.lds(emitted.start, frame_.laneInWorkgroup(), 4), counts[stream]);
    }
    frame_.endHalf();
    frame_.meetInLds();
  }

  bool fillsRecords(unsigned stream) const { return emitted_[stream].always == launch_.verticesPerInvocation; }
  Value isBelow(Value count) { return builder_.emit(Op::ULt, frame_.laneInWorkgroup(), count); }

  // How many vertices the strip has up to this lane's, or zero if the lane's was not emitted. The lane has a record.
  Value loadStripLength(unsigned stream) {
    const Value lane = frame_.laneInWorkgroup();
    const Value length = memory_.hasStrips
                             ? builder_.load(Type::B32, memory_.stripLength(memory_.outputRecord(frame_, lane), stream))
                             : builder_.word(1);
    if (fillsRecords(stream)) return length;
    const Emitted& emitted = emitted_[stream];
    const Value invocation = frame_.emit(Op::UDiv, lane, launch_.verticesPerInvocation);
    const Value count = emitted.always ? builder_.word(uint32_t(*emitted.always))
                                       : builder_.load(Type::B32, frame_.lds(emitted.start, invocation, 4));
    const Value own = builder_.emit(Op::Sub, lane, frame_.emit(Op::Mul, invocation, launch_.verticesPerInvocation));
    return builder_.emit(Op::Select, builder_.emit(Op::ULt, own, count), length, builder_.word(0));
  }

  // The same for every lane.
  Value stripLength(unsigned stream) {
    if (stripLengths_[stream]) return stripLengths_[stream];
    const ir::Variable length = builder_.declare(Type::B32);
    builder_.write(length, builder_.word(0));
    builder_.beginIf(isBelow(workgroupVertices(frame_)), ir::Hint::Never);
    builder_.write(length, loadStripLength(stream));
    builder_.end();
    return stripLengths_[stream] = builder_.read(length);
  }

  Value endsPrimitive(Value stripLength) { return builder_.emit(Op::ULe, builder_.word(corners_), stripLength); }

  // Every other triangle of a strip swaps the two vertices that do not provoke it, to keep the strip's winding.
  std::array<Value, 3> verticesEndingAt(Value last, Value stripLength) {
    std::array<Value, 3> vertices;
    for (uint32_t corner = 0; corner < corners_; ++corner)
      vertices[corner] = frame_.emit(Op::Sub, last, corners_ - 1 - corner);
    if (corners_ < 3) return vertices;
    const Value swaps = frame_.emit(Op::And, builder_.emit(Op::Not, stripLength), 1);
    const unsigned first = frame_.target.state.lastVertexProvokes ? 0 : 1;
    vertices[first] = builder_.emit(Op::Add, vertices[first], swaps);
    vertices[first + 1] = builder_.emit(Op::Sub, vertices[first + 1], swaps);
    return vertices;
  }

  void capture() {
    Feedback feedback(frame_, corners_);
    std::array<Value, ir::kStreams> ranks, totals;
    for (unsigned stream = 0; stream < ir::kStreams; ++stream) {
      if (!(usage_.streams >> stream & 1)) continue;
      const Ranking ranking = rankLanes(frame_, endsPrimitive(stripLength(stream)));
      ranks[stream] = ranking.rank;
      totals[stream] = ranking.total;
    }
    feedback.claim(totals);
    for (unsigned stream = 0; stream < ir::kStreams; ++stream) {
      if (!ranks[stream]) continue;
      const Value length = stripLength(stream);
      feedback.beginWriting(stream, ranks[stream], endsPrimitive(length));
      const std::array<Value, 3> vertices = verticesEndingAt(frame_.laneInWorkgroup(), length);
      std::array<ir::Address, 3> records;
      for (uint32_t corner = 0; corner < corners_; ++corner)
        records[corner] = memory_.outputRecord(frame_, vertices[corner]);
      feedback.write(stream, ranks[stream], memory_.outputs, std::span(records).first(corners_));
      builder_.end();
    }
  }

  void draw() {
    const Value records = workgroupVertices(frame_);
    if (!fillsRecords(drawn_)) return drawCompacted(records);
    allocateExports(frame_, records, records);
    builder_.beginIf(isBelow(records), ir::Hint::Never);
    drawPrimitive(frame_.laneInWorkgroup(), loadStripLength(drawn_), builder_.word(kNullPrimitive));
    drawVertex(frame_.laneInWorkgroup(), builder_.word(0));
    builder_.end();
  }

  // The lanes that export vertices must come first, so each emitted vertex tells the lane of its rank where it lies.
  // Primitives may have gaps, and keep their lanes.
  //
  // With Erratum::EmptyNggGroup, a workgroup that emitted nothing draws a stand-in: one primitive of one vertex, whose
  // position is not a number. It takes the same exports, so that no path has a second that is marked done.
  void drawCompacted(Value records) {
    const Value length = stripLength(drawn_);
    const Value isEmitted = frame_.emit(Op::Ne, length, 0);
    const auto [rank, emitted] = rankLanes(frame_, isEmitted);
    const uint32_t fewest = frame_.target.chip.has(target::Erratum::EmptyNggGroup);
    const Value drawsAny = frame_.emit(Op::Ne, emitted, 0);
    const Value vertices = fewest ? frame_.emit(Op::UMax, emitted, fewest) : emitted;
    const Value primitives = builder_.emit(Op::Select, drawsAny, records, builder_.word(fewest));
    const Value standIn = builder_.emit(Op::Select, drawsAny, builder_.word(0), builder_.word(fewest ? ~0U : 0));
    const auto unlessStandIn = [&](uint32_t bits) {
      return frame_.emit(Op::And, builder_.emit(Op::Not, standIn), bits);
    };
    allocateExports(frame_, vertices, primitives);

    const uint32_t sources = frame_.reserveLds(4 * launch_.outputVertices);
    builder_.beginIf(isEmitted, ir::Hint::Never);
    builder_.store(frame_.lds(sources, rank, 4), frame_.laneInWorkgroup());
    builder_.end();
    frame_.meetInLds();

    builder_.beginIf(isBelow(primitives), ir::Hint::Never);
    drawPrimitive(rank, length, unlessStandIn(kNullPrimitive));
    builder_.end();
    builder_.beginIf(isBelow(vertices), ir::Hint::Never);
    const Value source = builder_.load(Type::B32, frame_.lds(sources, frame_.laneInWorkgroup(), 4));
    drawVertex(builder_.emit(Op::And, source, unlessStandIn(kMostMergedLanes - 1)), standIn);
    builder_.end();
  }

  // A lane at which no primitive ends exports `gap`.
  void drawPrimitive(Value last, Value stripLength, Value gap) {
    const std::array<Value, 3> vertices = verticesEndingAt(last, stripLength);
    const Value packed = packPrimitive(frame_, std::span(vertices).first(corners_));
    exportPrimitive(frame_, builder_.emit(Op::Select, endsPrimitive(stripLength), packed, gap));
  }

  // `standIn` has all its bits set, or none.
  void drawVertex(Value record, Value standIn) {
    PlaceValues outputs =
        memory_.outputs.load(builder_, memory_.outputRecord(frame_, record), memory_.streamPlaces[drawn_]);
    for (unsigned i = 0; i < 4; ++i) {
      Value& coordinate = outputs[ir::placeOf(ir::Slot::Position, i)];
      coordinate = builder_.emit(Op::Or, coordinate ? coordinate : builder_.floating(Type::B32, i == 3), standIn);
    }
    exportVertex(frame_, outputs, usage_.writesMemory || source_.usage.writesMemory);
  }

  const GeometryStages& stages_;
  const VertexSource& source_;
  const ir::Graphics& graphics_;
  StageUsage usage_;
  StageFrame frame_;
  ir::Builder& builder_;
  unsigned drawn_;    // The stream that is rasterised.
  uint32_t corners_;  // Of a primitive that it makes.
  bool captures_;
  GeometryMemory memory_;
  NggLaunch launch_;
  std::array<Emitted, ir::kStreams> emitted_;
  std::array<Value, ir::kStreams> stripLengths_;
};

}  // namespace

bool fitsNgg(const ir::Function& geometry, const VertexSource& source, const GraphicsTarget& target) {
  const ir::Graphics& graphics = *geometry.shader->graphics;
  const Footprint footprint = measure(
      graphics.geometry, GeometryMemory(graphics, surveyStage(geometry), target.state.rasterisedStream), target.chip);
  if (footprint.splits && source.tessellation && !stageModelOf(target.chip).has(StageTrait::SplitsAfterTessellator))
    return false;
  return kFixedLdsBytes + footprint.inputBytes + footprint.invocationBytes <= target.chip.limits.ldsPerWorkgroup;
}

HardwareShader makeNggGeometryShader(const GeometryStages& stages, const VertexSource& source,
                                     const GraphicsTarget& target) {
  return NggGeometryShader(stages, source, target).run();
}

}  // namespace wavecc::abi
