// The VS stage: its registers and its feedback, whether it runs one of the API's stages or a copy shader.
#include "abi/graphics/geometry/legacy/legacy.h"
#include "abi/graphics/geometry/vertex_exports.h"
#include "target/graphics_registers.h"

namespace wavecc::abi {
namespace {

using ir::Op;
using ir::Value;
using target::Feature;

constexpr unsigned kPrimitiveIdVgpr = 2;
constexpr uint32_t kPrimitiveGroupSize = 128;
constexpr uint32_t kUngroupedVertices = 256;
// What gfx10 wants of an evaluation shader in VS, though there is no geometry shader.
constexpr uint32_t kEvaluationVertices = 250, kEvaluationPrimitives = 126;

uint32_t enabledStages(const StageFrame& frame, const VertexSource& source, bool hasGeometry) {
  using namespace target::vgt_shader_stages_en;
  const Tessellation* tessellation = source.tessellation;
  const uint32_t last = hasGeometry
                            ? kEs.put(tessellation ? kEsIsEvaluation : kEsIsVertex) | kGs.put(1) | kVs.put(kVsIsCopy)
                            : kVs.put(tessellation ? kVsIsEvaluation : kVsIsVertex);
  return (tessellation ? tessellation->enabledStages() : 0) | last | kVertexWave32.put(frame.shader().waveSize == 32) |
         kMostPrimitiveGroupsInWave.put(frame.target.chip.has(Feature::MergedStages) ? 2 : 0);
}

// Before gfx10 this is the driver's, since it depends on the draw.
void groupPrimitives(StageFrame& frame, const VertexSource& source, const LegacyGeometry* geometry, bool usesId) {
  using namespace target::ge_cntl;
  const uint32_t primitives = source.tessellation ? source.tessellation->patches
                              : geometry          ? geometry->primitives
                                                  : kPrimitiveGroupSize;
  frame.setRegister(kAddress, kPrimitives.put(primitives) | kVertices.put(kUngroupedVertices) |
                                  kBreakAtInstance.put(source.breaksAtInstance(usesId)));
  if (!source.tessellation || geometry) return;
  namespace onchip = target::vgt_gs_onchip_cntl;
  frame.setRegister(onchip::kAddress, onchip::kVertices.put(kEvaluationVertices) |
                                          onchip::kPrimitives.put(kEvaluationPrimitives) |
                                          onchip::kInstancedPrimitives.put(kEvaluationPrimitives));
}

void describeFeedback(StageFrame& frame, const Captures& captures) {
  uint32_t buffers = 0;
  for (unsigned stream = 0; stream < ir::kStreams; ++stream) {
    buffers |= captures.buffersOf(stream) << ir::kFeedbackBuffers * stream;
    for (unsigned rest = captures.buffersOf(stream); rest; rest &= rest - 1) {
      const unsigned buffer = std::countr_zero(rest);
      if (captures.strideOf(buffer) % 4)
        failUnsupported(Origin::Unknown, "without NGG, the stride of feedback buffer {} must be a multiple of 4",
                        buffer);
      frame.setRegister(target::vgtStrmoutVtxStride(buffer), captures.strideOf(buffer) / 4);
    }
  }
  frame.setRegister(target::kVgtStrmoutBufferConfig, buffers);
}

}  // namespace

void configureLegacy(StageFrame& frame, const VertexSource& source, const Captures& captures,
                     const LegacyGeometry* geometry, bool exportsPrimitiveId) {
  using namespace target;
  frame.setWorkgroupLanes(frame.shader().waveSize);
  frame.setRegister(vgt_shader_stages_en::kAddress, enabledStages(frame, source, geometry));
  const bool needsId = !geometry && (exportsPrimitiveId || source.usage.usesPrimitiveId);
  frame.setRegister(vgt_primitiveid_en::kAddress, vgt_primitiveid_en::kEnable.put(needsId));
  if (!geometry) {
    frame.setRegister(vgt_gs_mode::kAddress, needsId ? vgt_gs_mode::kPrimitiveIds : vgt_gs_mode::kOff);
    if (source.tessellation) frame.setRegister(kVgtGsOutPrimType, uint32_t(source.tessellation->primitive()));
  }
  if (frame.target.chip.has(Feature::Ngg))
    groupPrimitives(frame, source, geometry, geometry ? geometry->usesPrimitiveId : needsId);
  describeFeedback(frame, captures);
}

void captureVertex(StageFrame& frame, Captures& captures, unsigned stream, const PlaceValues& outputs) {
  if (!captures.buffersOf(stream)) return;
  ir::Builder& builder = frame.builder;
  builder.setOrigin(Origin::Unknown);
  const Value lane = builder.emit(Op::LaneId);
  const Value vertices = frame.field(frame.sgpr(Sgpr::FeedbackConfiguration), target::feedback_config::kVertices);
  builder.beginIf(builder.emit(Op::ULt, lane, vertices), ir::Hint::Never);
  const Value index = builder.emit(Op::Add, lane, frame.sgpr(Sgpr::FeedbackIndex));
  for (unsigned rest = captures.buffersOf(stream); rest; rest &= rest - 1) {
    const unsigned buffer = std::countr_zero(rest);
    const Value first = builder.emit(Op::Add, frame.emit(Op::Mul, index, captures.strideOf(buffer)),
                                     frame.emit(Op::Mul, frame.sgpr(feedbackOffsetOf(buffer)), 4));
    captures.store(buffer, first, 0, [&](ir::Place place) { return outputs[place]; });
  }
  builder.end();
}

HardwareShader makeLegacyVertexShader(const GeometryStages& stages, const VertexSource& source,
                                      const GraphicsTarget& target) {
  StageFrame frame(HardwareStage::Vertex, source.function, nullptr, target, source.function->arena());
  Captures captures(frame);
  configureLegacy(frame, source, captures, nullptr, stages.exportsPrimitiveId);
  PlaceValues outputs = source.run(frame, {});
  if (stages.exportsPrimitiveId)
    outputs[ir::placeOf(ir::Slot::PrimitiveId)] =
        source.tessellation ? patchPrimitiveId(frame) : frame.vertexVgpr(kPrimitiveIdVgpr);
  captureVertex(frame, captures, 0, outputs);
  exportVertex(frame, outputs, source.usage.writesMemory);
  return frame.finish();
}

}  // namespace wavecc::abi
