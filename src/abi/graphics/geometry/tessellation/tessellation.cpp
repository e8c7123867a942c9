#include "abi/graphics/geometry/tessellation/tessellation.h"

#include <algorithm>

#include "target/graphics_registers.h"

namespace wavecc::abi {
namespace {

using ir::Op;
using Modes = ir::TessellationModes;

// More only starve the other shader engines.
constexpr uint32_t kMostPatches = 64, kMostUndistributedPatches = 16;
constexpr uint32_t kOffchipBlockBytes = 32768;

uint32_t checkedPoints(uint32_t points, const char* kind) {
  if (points == 0 || points > ir::kMostPatchVertices)
    failUnsupported(Origin::Unknown, "a patch has {} {} control points, but must have from 1 to {}", points, kind,
                    ir::kMostPatchVertices);
  return points;
}

Modes modesOf(const GeometryStages& stages, const GraphicsState& state) {
  Modes modes = (stages.evaluation ? stages.evaluation : stages.control)->shader->graphics->tessellation;
  if (!stages.control && !modes.outputVertices) modes.outputVertices = state.patchControlPoints;
  checkedPoints(modes.outputVertices, "output");
  if (modes.domain == Modes::Domain::Unknown) {
    if (stages.control && stages.evaluation)
      failInvalid(Origin::Unknown, "neither tessellation stage says whether it makes triangles, quads or isolines");
    modes.domain = Modes::Domain::Triangles;
  }
  return modes;
}

// A store whose offset varies needs room for all that it may reach.
PlaceSet withIndexedOutputs(PlaceSet places, const StageUsage& control) {
  if (places.overlaps(control.indexedOutputs)) places.add(control.indexedOutputs);
  return places;
}

}  // namespace

Tessellation::Tessellation(const GeometryStages& stages, const GraphicsTarget& target)
    : control(stages.control ? surveyStage(*stages.control) : StageUsage()),
      evaluation(stages.evaluation ? surveyStage(*stages.evaluation) : StageUsage()),
      modes(modesOf(stages, target.state)),
      waveSize((stages.control ? stages.control : stages.evaluation)->shader->waveSize),
      inputPoints(stages.control ? checkedPoints(target.state.patchControlPoints, "input") : modes.outputVertices),
      sharesLanes(inputPoints == modes.outputVertices && target.chip.has(target::Feature::MergedStages)),
      offchip(withIndexedOutputs(stages.evaluation ? evaluation.inputs : control.outputs, control)),
      ldsInputs(sharesLanes ? control.othersInputs : control.inputs),
      ldsOutputs(withIndexedOutputs(control.outputsRead, control)) {
  // The largest patches leave separate stages no room for padding.
  if (!target.chip.has(target::Feature::MergedStages) && ldsPatchBytes() > kPreferredLdsBytes)
    ldsInputs.isPadded = ldsOutputs.isPadded = false;
  patches = choosePatches(stageModelOf(target.chip), stages.exportsPrimitiveId || stages.geometry);
}

uint32_t Tessellation::ldsPatchBytes() const { return inputPoints * ldsInputs.vertexStride() + ldsOutputBytes(); }

uint32_t Tessellation::ldsOutputBytes() const {
  return modes.outputVertices * ldsOutputs.vertexStride() + ldsOutputs.patchSlots * kSlotBytes;
}

uint32_t Tessellation::choosePatches(const StageModel& model, bool mayUseIdLater) const {
  const uint32_t points = modes.outputVertices;
  const uint32_t offchipBytes = (points * offchip.vertexSlots + offchip.patchSlots) * kSlotBytes;
  uint32_t most =
      std::min({model.has(StageTrait::DistributesPatches) ? kMostPatches : kMostUndistributedPatches,
                kMostMergedLanes / std::max(inputPoints, points), kOffchipBlockBytes / std::max(offchipBytes, 1U),
                kPreferredLdsBytes / std::max(ldsPatchBytes(), 1U)});
  // A wave may have no control points, and so must not be waited for. With each patch in one wave, none is.
  const bool lanesMeet = control.hasBarrier || (sharesLanes && ldsInputs.vertexSlots);
  if (lanesMeet && waveSize % points) most = std::min(most, waveSize / points);
  if (model.has(StageTrait::HullInOneWave)) {
    const bool usesId = mayUseIdLater || control.usesPrimitiveId || evaluation.usesPrimitiveId;
    most = std::min(most, usesId ? 1 : waveSize / std::max(inputPoints, points));
  }
  return std::max(most, 1U);
}

ir::Address Tessellation::offchipAddress(StageFrame& frame, ir::Value blockOffset, ir::Value patch,
                                         const InterfaceAccess& access) const {
  ir::Builder& builder = frame.builder;
  const bool isPerPatch = ir::isPerPatch(ir::slotOf(access.place));
  const uint32_t patchBytes = isPerPatch ? kSlotBytes : kSlotBytes * modes.outputVertices;
  ir::Value offset = builder.emit(Op::Add, frame.emit(Op::Mul, patch, patchBytes), blockOffset);
  if (!isPerPatch) offset = builder.emit(Op::Add, offset, frame.emit(Op::Mul, access.vertex, kSlotBytes));
  const uint32_t start = isPerPatch ? offchip.vertexSlots * patches * modes.outputVertices * kSlotBytes : 0;
  const ir::Value ring = frame.ringDescriptor(StageFrame::Ring::TessellationOffchip);
  return offchip.locate(builder,
                        {ir::Space::Buffer, ring, offset, start, kSlotBytes, {ir::Flag::NoWrap, ir::Flag::Coherent}},
                        access, patches * patchBytes);
}

uint32_t Tessellation::enabledStages() const {
  using namespace target::vgt_shader_stages_en;
  return kLs.put(1) | kHs.put(1) | kDynamicHs.put(1) | kHullWave32.put(waveSize == 32);
}

ir::Primitive Tessellation::primitive() const {
  if (modes.points) return ir::Primitive::Points;
  return modes.domain == Modes::Domain::Isolines ? ir::Primitive::Lines : ir::Primitive::Triangles;
}

}  // namespace wavecc::abi
