// LS and HS, merged or not: the vertex shader, and then the tessellation control shader.
//
// Each store of an output goes straight to all who read it: the evaluation stage through the off-chip ring, the
// tessellator through the factor ring, and the control shader itself through LDS. So nothing follows the second half.
#include <algorithm>

#include "abi/graphics/geometry/stage_copy.h"
#include "abi/graphics/geometry/tessellation/tessellation.h"
#include "abi/graphics/geometry/vertex/vertex_stage.h"
#include "target/graphics_registers.h"

namespace wavecc::abi {
namespace {

using ir::Op;
using ir::Slot;
using ir::Value;
using Half = StageFrame::Half;

enum Vgpr : unsigned { PatchId, ControlPoint };
constexpr unsigned kVertexInWorkgroup = 1;  // Among a vertex's VGPRs.
constexpr BitField kPatchInWorkgroup{0, 8};
constexpr BitField kInvocation{8, 5};

// A patch's dwords in the factor ring: its outer levels, and then its inner ones.
struct Factors {
  uint32_t outer, inner;
  bool isReversed;
};
// By ir::TessellationModes::Domain.
constexpr Factors kFactors[] = {{}, {2, 0, true}, {3, 1, false}, {4, 2, false}};

class ControlStage final : public StageCopy {
 public:
  ControlStage(const ir::Function& function, StageFrame& into, const Tessellation& tessellation,
               const PlaceValues& ownVertex)
      : StageCopy(function, into, Half::Second),
        tessellation_(tessellation),
        factors_(kFactors[unsigned(tessellation.modes.domain)]),
        ownVertex_(ownVertex),
        outputsStart_(into.reserveLds(tessellation.patches * tessellation.ldsOutputBytes())) {}

  void writeControlWord() {
    builder.beginIf(frame.emit(Op::Eq, patch(), 0));
    builder.store(factorAddress(frame.ringOffset(Sgpr::FactorOffset), 0),
                  builder.word(target::kTessellationControlWord));
    builder.end();
  }

  // Otherwise the tessellator would take what an earlier patch left in the ring.
  void clearUnwrittenLevels() {
    for (const Slot slot : {Slot::OuterLevels, Slot::InnerLevels})
      for (ir::Place place = ir::placeOf(slot); place < ir::placeOf(slot, levelsOf(slot)); ++place)
        if (!tessellation_.control.outputs.has(place)) writeFactor({.place = place}, builder.word(0));
  }

 private:
  Value patch() { return frame.field(frame.vgpr(ControlPoint), kPatchInWorkgroup); }
  uint32_t levelsOf(Slot slot) const { return slot == Slot::OuterLevels ? factors_.outer : factors_.inner; }

  // A patch lies within one wave wherever its lanes meet.
  Value rewrite(Value old, const ir::Instruction& instruction) override {
    if (instruction.op != Op::Barrier) return StageCopy::rewrite(old, instruction);
    ir::Barrier barrier = instruction.barrier();
    barrier.execution = std::min(barrier.execution, ir::Reach::Subgroup);
    if (barrier.memory == ir::Reach::Workgroup) barrier.memory = ir::Reach::Subgroup;
    builder.barrier(barrier);
    return {};
  }

  Value systemValue(ir::SystemValue which) override {
    switch (which) {
      case ir::SystemValue::PrimitiveId: return frame.vgpr(PatchId);
      case ir::SystemValue::InvocationId: return frame.field(frame.vgpr(ControlPoint), kInvocation);
      case ir::SystemValue::PatchVertices: return builder.word(tessellation_.inputPoints);
      default: return {};
    }
  }

  Value read(const InterfaceAccess& access) override {
    if (access.isOwnVertex && tessellation_.sharesLanes)
      return ownVertex_[access.place] ? ownVertex_[access.place] : builder.word(0);
    const SlotLayout& layout = tessellation_.ldsInputs;
    const ir::Address record =
        vertexOfPatch(0, tessellation_.inputPoints * layout.vertexStride(), access.vertex, layout.vertexStride());
    return builder.load(ir::Type::B32, layout.locate(builder, record, access));
  }

  Value readOutput(const InterfaceAccess& access) override { return builder.load(ir::Type::B32, ldsOutput(access)); }

  void write(const InterfaceAccess& access, Value data) override {
    if (tessellation_.ldsOutputs.places.has(access.place)) builder.store(ldsOutput(access), data);
    if (tessellation_.offchip.places.has(access.place))
      builder.store(tessellation_.offchipAddress(frame, frame.ringOffset(Sgpr::OffchipOffset), patch(), access), data);
    const Slot slot = ir::slotOf(access.place);
    if (slot == Slot::OuterLevels || slot == Slot::InnerLevels) writeFactor(access, data);
  }

  ir::Address factorAddress(Value offset, uint32_t immediate) {
    const Value ring = frame.ringDescriptor(StageFrame::Ring::TessellationFactors);
    return {ir::Space::Buffer, ring, offset, immediate, 4, {ir::Flag::NoWrap, ir::Flag::Coherent}};
  }

  // The ring has no room for the levels that the domain lacks.
  void writeFactor(const InterfaceAccess& access, Value data) {
    const Slot slot = ir::slotOf(access.place);
    Value level = builder.word(access.place % 4);
    if (access.offset) level = builder.emit(Op::Add, access.offset, level);
    builder.beginIf(frame.emit(Op::ULt, level, levelsOf(slot)));
    if (factors_.isReversed) level = frame.emit(Op::Xor, level, 1);
    const Value first = builder.emit(Op::Add, frame.emit(Op::Mul, patch(), 4 * (factors_.outer + factors_.inner)),
                                     frame.ringOffset(Sgpr::FactorOffset));
    const uint32_t controlWords = !frame.inputs.isMerged;
    ir::Address address = factorAddress(first, 4 * (controlWords + (slot == Slot::InnerLevels ? factors_.outer : 0)));
    if (const std::optional<uint64_t> fixed = builder.constantOf(level)) {
      address.immediate += 4 * uint32_t(*fixed);
    } else {
      address.offset = builder.emit(Op::Add, first, frame.emit(Op::Mul, level, 4));
    }
    builder.store(address, data);
    builder.end();
  }

  ir::Address vertexOfPatch(uint32_t start, uint32_t patchBytes, Value vertex, uint32_t vertexStride) {
    ir::Address record = frame.lds(start, patch(), patchBytes);
    record.offset = builder.emit(Op::Add, record.offset, frame.emit(Op::Mul, vertex, vertexStride));
    return record;
  }

  // The patch's own slots follow its last control point.
  ir::Address ldsOutput(const InterfaceAccess& access) {
    const SlotLayout& layout = tessellation_.ldsOutputs;
    const Value vertex =
        ir::isPerPatch(ir::slotOf(access.place)) ? builder.word(tessellation_.modes.outputVertices) : access.vertex;
    return layout.locate(
        builder, vertexOfPatch(outputsStart_, tessellation_.ldsOutputBytes(), vertex, layout.vertexStride()), access);
  }

  const Tessellation& tessellation_;
  const Factors& factors_;
  const PlaceValues& ownVertex_;
  uint32_t outputsStart_;
};

// Leaves in LDS what other lanes will read. That is the first thing there.
PlaceValues runVertices(StageFrame& frame, const GeometryStages& stages, const Tessellation& tessellation) {
  const PlaceValues vertex = stages.vertex ? runVertexStage(frame, *stages.vertex, surveyStage(*stages.vertex))
                                           : inferVertexStage(frame, tessellation.control.inputs);
  if (const uint32_t stride = tessellation.ldsInputs.vertexStride()) {
    const Value index = target::hullKnowsItsWave(frame.target.chip)
                            ? frame.laneInWorkgroup()
                            : frame.vertexVgpr(kVertexInWorkgroup, {UINT8_MAX, UINT8_MAX});
    tessellation.ldsInputs.store(frame.builder, frame.lds(0, index, stride), vertex);
  }
  return vertex;
}

// Runs the first half of a merged stage, and begins the second.
PlaceValues runMergedVertices(StageFrame& frame, const GeometryStages& stages, const Tessellation& tessellation) {
  frame.mayShiftVertexVgprs = frame.target.chip.has(target::Erratum::ShiftedLsVgprs) &&
                              tessellation.inputPoints > tessellation.modes.outputVertices;
  frame.beginHalf(Half::First);
  const PlaceValues vertex = runVertices(frame, stages, tessellation);
  const bool usesLds = tessellation.ldsInputs.vertexSlots;
  if (!tessellation.sharesLanes) {
    frame.endHalf();
    if (usesLds) frame.meetInLds();
    frame.beginHalf(Half::Second);
  } else if (usesLds) {
    frame.builder.barrier({ir::Reach::Subgroup, ir::Reach::Subgroup, ir::Barrier::Ordering::SharedMemory});
  }
  return vertex;
}

HardwareShader makeHullShader(const GeometryStages& stages, const Tessellation& tessellation,
                              const GraphicsTarget& target) {
  const bool isMerged = target.chip.has(target::Feature::MergedStages);
  StageFrame frame(HardwareStage::Hull, isMerged ? stages.vertex : nullptr, stages.control, target,
                   stages.control->arena());
  const uint32_t inputPoints = tessellation.inputPoints, outputPoints = tessellation.modes.outputVertices;
  frame.setWorkgroupLanes(tessellation.patches * std::max(isMerged ? inputPoints : 0, outputPoints));
  using namespace target::vgt_ls_hs_config;
  frame.setRegister(kAddress, kPatches.put(tessellation.patches) | kOutputPoints.put(outputPoints) |
                                  kInputPoints.put(hasInputPoints(target.chip) ? inputPoints : 0));
  frame.reserveLds(tessellation.patches * inputPoints * tessellation.ldsInputs.vertexStride());

  const PlaceValues vertex = isMerged ? runMergedVertices(frame, stages, tessellation) : PlaceValues();
  ControlStage control(*stages.control, frame, tessellation, vertex);
  if (!isMerged) control.writeControlWord();
  control.clearUnwrittenLevels();
  control.copy();
  frame.endHalf();
  return frame.finish();
}

}  // namespace

void addHullShaders(const GeometryStages& stages, const Tessellation& tessellation, const GraphicsTarget& target,
                    Vector<HardwareShader>& shaders) {
  const HardwareShader hull = makeHullShader(stages, tessellation, target);
  if (!target.chip.has(target::Feature::MergedStages)) {
    StageFrame frame(HardwareStage::Local, stages.vertex, nullptr, target, stages.control->arena(),
                     tessellation.waveSize);
    frame.setWorkgroupLanes(tessellation.patches * tessellation.inputPoints);
    frame.reserveLds(hull.function.shader->sharedBytes);  // It is allocated for both stages when LS starts.
    runVertices(frame, stages, tessellation);
    shaders.push(frame.finish());
  }
  shaders.push(hull);
}

}  // namespace wavecc::abi
