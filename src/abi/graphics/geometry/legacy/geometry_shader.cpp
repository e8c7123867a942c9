// A geometry shader before NGG. It stores its vertices to the GS-VS ring, and tells the hardware of each with a
// message. The hardware then launches the copy shader, which loads one of them in each lane and exports it.
#include <algorithm>

#include "abi/graphics/geometry/geometry_stage.h"
#include "abi/graphics/geometry/legacy/legacy.h"
#include "abi/graphics/geometry/vertex_exports.h"
#include "target/graphics_registers.h"
#include "target/registers.h"

namespace wavecc::abi {
namespace {

using ir::Op;
using ir::Value;
using target::Feature;
using Ring = StageFrame::Ring;

constexpr uint32_t kWaveSize = 64;
constexpr uint32_t kSwizzledLanes = 16;  // Of the GS-VS ring.
constexpr BitField kMergedWaveId{16, 8};

// The immediates of s_sendmsg.
enum Message : uint32_t { Done = 3, Cut = 0x12, Emit = 0x22 };
constexpr unsigned kMessageStreamShift = 8;

// The most that a merged workgroup has: lanes of either half, and vertices that come out.
constexpr uint32_t kMostInvocations = 64, kMostVertices = 255, kMostEmitted = 32768;
constexpr uint32_t kLargestCut = 1024;
constexpr uint32_t kMostItemDwords = 0x7fff;

// Each stream follows the one before. In it, each dword of a vertex has an array for all that an invocation may emit.
struct GsVsRing {
  GsVsRing(const ir::Graphics& graphics, const StageUsage& usage, const GraphicsTarget& target)
      : places(findStreamPlaces(graphics, usage, target.state.rasterisedStream)),
        vertices(std::max(graphics.geometry.mostVertices, 1U)) {
    for (unsigned stream = 0; stream < ir::kStreams; ++stream) {
      places[stream].forEach([&](ir::Place) { ++dwords[stream]; });
      starts[stream + 1] = starts[stream] + dwords[stream] * vertices;
      if (strideOf(stream) > target::buffer_descriptor::kWord1Stride.largest() || starts[stream + 1] > kMostItemDwords)
        failUnsupported(Origin::Unknown, "the geometry shader emits {} vertices of {} dwords, which is too much for {}",
                        vertices, dwords[stream], target.chip.name);
    }
  }

  uint32_t strideOf(unsigned stream) const { return 4 * dwords[stream] * vertices; }

  // Gives each place of the stream, with the byte at which its array starts among one invocation's.
  template <typename Visitor>
  void forEach(unsigned stream, Visitor visit) const {
    uint32_t rank = 0;
    places[stream].forEach([&](ir::Place place) { visit(place, 4 * vertices * rank++); });
  }

  StreamPlaces places;
  uint32_t vertices;
  std::array<uint32_t, ir::kStreams> dwords = {};      // Of one vertex.
  std::array<uint32_t, ir::kStreams + 1> starts = {};  // In dwords, for one invocation.
};

void sendMessage(StageFrame& frame, Message message, unsigned stream = 0) {
  const Value wave =
      frame.inputs.isMerged ? frame.field(frame.sgpr(Sgpr::WaveInfo), kMergedWaveId) : frame.sgpr(Sgpr::WaveId);
  frame.builder.emit({.op = Op::SendMessage, .operands = {wave}, .immediate = message | stream << kMessageStreamShift});
}

class RingGeometryStage final : public GeometryStage {
 public:
  RingGeometryStage(const ir::Function& function, StageFrame& into, const EsGsRing& inputs, const GsVsRing& ring)
      : GeometryStage(function, into, inputs), ring_(ring) {
    for (unsigned stream = 0; stream < ir::kStreams; ++stream) {
      if (!ring.dwords[stream]) continue;
      descriptors_[stream] = frame.ringDescriptor(Ring::GsVsWrite, ring.strideOf(stream), kWaveSize);
      starts_[stream] = frame.emit(Op::Add, frame.sgpr(Sgpr::GsVsOffset), 4 * kWaveSize * ring.starts[stream]);
    }
  }

 private:
  void emitVertex(unsigned stream, Value count) override {
    const Value offset = frame.emit(Op::Mul, count, 4);
    ring_.forEach(stream, [&](ir::Place place, uint32_t array) {
      if (outputs[place]) storeToRing(frame, descriptors_[stream], starts_[stream], offset, array, outputs[place]);
    });
    sendMessage(frame, Emit, stream);
  }

  void endPrimitive(unsigned stream) override { sendMessage(frame, Cut, stream); }

  const GsVsRing& ring_;
  std::array<Value, ir::kStreams> descriptors_, starts_;
};

class LegacyGeometryShaders {
 public:
  LegacyGeometryShaders(const ir::Function& function, const VertexSource& source, const GraphicsTarget& target)
      : function_(function),
        source_(source),
        target_(target),
        modes_(function.shader->graphics->geometry),
        usage_(surveyStage(function)),
        inputs_(usage_.inputs),
        outputs_(*function.shader->graphics, usage_, target),
        primitives_(choosePrimitives()) {}

  HardwareShader makeExportShader() const {
    StageFrame frame(HardwareStage::Export, source_.function, nullptr, target_, function_.arena(), kWaveSize);
    frame.setWorkgroupLanes(kWaveSize);
    inputs_.fill(frame, source_);
    return frame.finish();
  }

  HardwareShader makeGeometryShader() {
    const bool isMerged = target_.chip.has(Feature::MergedStages);
    StageFrame frame(HardwareStage::Geometry, isMerged ? source_.function : nullptr, &function_, target_,
                     function_.arena());
    frame.setWorkgroupLanes(kWaveSize);
    describeRings(frame);
    if (isMerged) {
      sizeWorkgroup(frame);
      inputs_.fill(frame, source_);
    }
    // A wave that has no primitives must not say that it is done.
    frame.beginHalf(StageFrame::Half::Second);
    RingGeometryStage(function_, frame, inputs_, outputs_).copy();
    frame.builder.setOrigin(Origin::Unknown);
    frame.finishStores();
    sendMessage(frame, Done);
    frame.endHalf();
    return frame.finish();
  }

  // A wave has vertices of one stream. With no feedback, that is always the rasterised one.
  HardwareShader makeCopyShader() const {
    StageFrame frame(HardwareStage::Vertex, &function_, nullptr, target_, function_.arena());
    frame.shader().scratchBytes = 0;
    frame.shader().constantData = Vector<uint8_t>(function_.arena());
    Captures captures(frame);
    const LegacyGeometry geometry{primitives_, usage_.usesPrimitiveId};
    configureLegacy(frame, source_, captures, &geometry, false);

    const bool capturesAny = !capturedPlaces(*function_.shader->graphics).empty();
    for (unsigned stream = 0; stream < ir::kStreams; ++stream) {
      const bool isDrawn = stream == target_.state.rasterisedStream;
      if (!isDrawn && !captures.buffersOf(stream)) continue;
      const Value own = capturesAny
                            ? frame.field(frame.sgpr(Sgpr::FeedbackConfiguration), target::feedback_config::kStream)
                            : frame.builder.word(stream);
      frame.builder.beginIf(frame.emit(Op::Eq, own, stream), ir::Hint::Never);
      const PlaceValues vertex = loadVertex(frame, stream);
      captureVertex(frame, captures, stream, vertex);
      if (isDrawn) exportVertex(frame, vertex, false);
      frame.builder.end();
    }
    return frame.finish();
  }

 private:
  uint32_t corners() const { return ir::verticesOf(modes_.input); }

  uint32_t choosePrimitives() const {
    return std::max(1U, std::min({kMostInvocations / modes_.invocations, kMostVertices / corners(),
                                  kMostEmitted / (outputs_.vertices * modes_.invocations),
                                  kPreferredLdsBytes / std::max(corners() * inputs_.layout.vertexStride(), 1U)}));
  }

  // The hardware counts a workgroup's vertices only after a whole primitive has joined it.
  void sizeWorkgroup(StageFrame& frame) {
    using namespace target::vgt_gs_onchip_cntl;
    const uint32_t vertices = primitives_ * corners(), invocations = primitives_ * modes_.invocations;
    frame.setWorkgroupLanes(std::max(vertices, invocations));
    inputs_.ldsStart = frame.reserveLds(vertices * inputs_.layout.vertexStride());
    frame.setRegister(kAddress, kVertices.put(vertices - (corners() - 1)) | kPrimitives.put(primitives_) |
                                    kInstancedPrimitives.put(invocations));
    if (!target_.chip.has(Feature::Ngg))
      frame.setRegister(target::kVgtGsMaxPrimsPerSubgroup, invocations * outputs_.vertices);
  }

  void describeRings(StageFrame& frame) const {
    using namespace target;
    const bool isMerged = frame.inputs.isMerged;
    const uint32_t cut = std::min<uint32_t>(std::bit_width(kLargestCut / outputs_.vertices) - 1, 3);
    frame.setRegister(vgt_gs_mode::kAddress, vgt_gs_mode::kShader | vgt_gs_mode::kCutMode.put(cut) |
                                                 vgt_gs_mode::kEsWriteOptimise.put(!isMerged) |
                                                 vgt_gs_mode::kGsWriteOptimise.put(1) |
                                                 vgt_gs_mode::kOnChip.put(isMerged));
    frame.setRegister(vgt_gs_instance_cnt::kAddress,
                      vgt_gs_instance_cnt::kEnable.put(1) | vgt_gs_instance_cnt::kCount.put(modes_.invocations));
    frame.setRegister(kVgtGsMaxVertOut, outputs_.vertices);
    frame.setRegister(kVgtGsOutPrimType, uint32_t(modes_.output));
    frame.setRegister(kVgtEsgsRingItemsize, isMerged ? 1 : inputs_.layout.vertexSlots * kSlotBytes / 4);
    frame.setRegister(kVgtGsvsRingItemsize, outputs_.starts.back());
    for (unsigned stream = 0; stream < ir::kStreams; ++stream) {
      frame.setRegister(vgtGsVertItemsize(stream), outputs_.dwords[stream]);
      if (stream) frame.setRegister(vgtGsvsRingOffset(stream), outputs_.starts[stream]);
    }
  }

  PlaceValues loadVertex(StageFrame& frame, unsigned stream) const {
    PlaceValues vertex;
    const Value offset = frame.emit(Op::Mul, frame.vertexVgpr(0), 4);
    outputs_.forEach(stream, [&](ir::Place place, uint32_t array) {
      vertex[place] = loadFromRing(frame, frame.ringDescriptor(Ring::GsVsRead), offset, array * kSwizzledLanes,
                                   ir::Flag::NonTemporal);
    });
    return vertex;
  }

  const ir::Function& function_;
  const VertexSource& source_;
  const GraphicsTarget& target_;
  const ir::GeometryModes& modes_;
  StageUsage usage_;
  EsGsRing inputs_;
  GsVsRing outputs_;
  uint32_t primitives_;  // In a merged workgroup.
};

}  // namespace

void addLegacyGeometryShaders(const GeometryStages& stages, const VertexSource& source, const GraphicsTarget& target,
                              Vector<HardwareShader>& shaders) {
  if (stages.geometry->shader->waveSize != kWaveSize)
    failUnsupported(Origin::Unknown, "this geometry shader runs without NGG on {}, and so only in wave64",
                    target.chip.name);
  LegacyGeometryShaders maker(*stages.geometry, source, target);
  if (!target.chip.has(Feature::MergedStages)) shaders.push(maker.makeExportShader());
  shaders.push(maker.makeGeometryShader());
  shaders.push(maker.makeCopyShader());
}

}  // namespace wavecc::abi
