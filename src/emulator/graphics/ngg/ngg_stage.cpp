#include "emulator/graphics/ngg/ngg_stage.h"

#include <algorithm>

#include "emulator/graphics/raster/rasteriser.h"
#include "emulator/wave/junk.h"

namespace wavecc::emulator {
namespace {

using namespace target;

constexpr BitField kOrderedId{0, 12}, kGroupVertices{12, 9}, kGroupPrimitives{22, 9};
constexpr BitField kAttributeOffset{0, 15};

}  // namespace

NggStage::NggStage(DrawContext& context, const StagePlan& plan, Rasteriser* rasteriser)
    : BatchingStage(context, plan),
      rasteriser_(rasteriser),
      program_(context, {ProgramKind::Geometry, plan.geometryWaveSize, kMostStageLanes}),
      exports_(context, plan) {
  const uint32_t ids = context.registers.get(vgt_primitiveid_en::kAddress);
  givesPrimitiveIds_ = plan.hasGeometryShader || vgt_primitiveid_en::kEnable.get(ids) || packsStageInputs(context.chip);
  if (vgt_primitiveid_en::kNoProvokingReuse.get(ids)) limits_.reuse = Reuse::NotProvoking;
  readLimits();
}

void NggStage::readLimits() {
  const RegisterFile& registers = context_.registers;
  const uint32_t control = registers.get(ge_cntl::kAddress);
  limits_.vertices = ge_cntl::kVertices.get(control);
  limits_.primitives = ge_cntl::kPrimitives.get(control);
  if (plan_.hasGeometryShader) {
    invocations_ = readInvocations();
    emittedVertices_ = registers.get(kVgtGsMaxVertOut);
    splitsInvocations_ = vgt_gs_instance_cnt::kWorkgroupForEach.get(registers.get(vgt_gs_instance_cnt::kAddress));
    amplification_ = std::max(ge_ngg_subgrp_cntl::kAmplification.get(registers.get(ge_ngg_subgrp_cntl::kAddress)), 1U);
  }
  if (vgt_gs_onchip_cntl::exists(context_.chip)) {
    using namespace vgt_gs_onchip_cntl;
    const uint32_t onChip = registers.get(kAddress);
    limits_.vertices = kVertices.get(onChip);
    limits_.primitives = kPrimitives.get(onChip);
    limits_.isLate = checksVerticesLate(context_.chip);
    requireState(kInstancedPrimitives.get(onChip) == limits_.primitives * invocations_,
                 "VGT_GS_ONCHIP_CNTL disagrees with the number of invocations");
    requireState(limits_.vertices >= (limits_.isLate ? kFewestLateVertices : kFewestVertices),
                 "VGT_GS_ONCHIP_CNTL has room for too few vertices");
    requireState(!splitsInvocations_ || !plan_.tessellates,
                 "this chip cannot give each invocation a workgroup after tessellation");
  }
  const uint32_t together = splitsInvocations_ ? 1 : invocations_;
  requireState(limits_.primitives && invocations_ && limits_.vertices <= kMostStageLanes &&
                   limits_.primitives * together * std::max(amplification_, emittedVertices_) <= kMostStageLanes,
               "the geometry stage's registers describe no workgroup of 1 to 256 lanes");
}

void NggStage::runBatch() {
  const uint32_t together = splitsInvocations_ ? 1 : invocations_;
  for (uint32_t first = 0; first < invocations_; first += together) {
    runWorkgroup(first, together);
    handOn();
  }
}

void NggStage::runWorkgroup(uint32_t firstInvocation, uint32_t invocations) {
  const uint32_t vertices = vertices_.size(), primitives = primitives_.size() * invocations;
  const uint32_t announced = plan_.hasGeometryShader ? primitives * emittedVertices_ : vertices;
  const uint32_t lanes = std::max({vertices, announced, primitives * amplification_});
  const uint32_t waves = divideRoundingUp(lanes, plan_.geometryWaveSize);
  requireState(lanes <= kMostStageLanes, "a workgroup's last primitive takes it past 256 vertices");
  const uint32_t orderedId = kOrderedId.get(plan_.ordersIds ? workgroups_ : junkWord(0));
  exports_.begin({workgroups_, orderedId, waves, lanes, vertices, primitives * amplification_});

  context_.result.instructions += program_.run(workgroups_++, lanes, exports_, [&](Wave& wave) {
    wave.scalars[2] = orderedId | kGroupVertices.put(announced) | kGroupPrimitives.put(primitives);
    wave.scalars[3] = mergedLaneCounts(wave, vertices, primitives) | mergedWavePlace(wave, waves);
    if (rsrc2_gs::kOffchipEnable.get(program_.rsrc2())) wave.scalars[4] = offchipOffset_;
    wave.scalars[5] = context_.chip.has(Feature::AttributeRing)
                          ? (wave.scalars[5] & ~kAttributeOffset.put(~0U)) | exports_.ringOffset() / 512
                          : program_.scratchOffset(wave).value_or(wave.scalars[5]);
    setVectorInputs(wave, firstInvocation, invocations);
  });
  countVertices();
  if (plan_.hasGeometryShader) context_.result.counters.geometryInvocations += primitives;
}

void NggStage::setVectorInputs(Wave& wave, uint32_t firstInvocation, uint32_t invocations) const {
  const bool isPacked = packsStageInputs(context_.chip);
  for (const uint32_t lane : lanesBelow(wave, vertices_.size()))
    vertices_[groupLane(wave, lane)].set(wave, lane, isPacked ? 3 : 5, rsrc2_gs::kVertexVgprs.get(program_.rsrc2()));

  // Unless they are packed, all inputs come with the last two vertices of a triangle with adjacency.
  const uint32_t asked = rsrc1_gs::kPrimitiveVgprs.get(program_.rsrc1());
  const uint32_t last = isPacked ? std::min(asked, 2U) : primitiveVertices_ > 4 ? 4 : asked;
  for (const uint32_t lane : lanesBelow(wave, primitives_.size() * invocations)) {
    const uint32_t number = groupLane(wave, lane);
    const PrimitiveInputs inputs = inputsOf(primitives_[number / invocations], firstInvocation + number % invocations);
    for (uint32_t i = 0; i <= last; ++i) setInput(wave, i, lane, inputs[i]);
  }
}

NggStage::PrimitiveInputs NggStage::inputsOf(const Primitive& primitive, uint32_t invocation) const {
  const auto packed = [&](uint32_t first) {
    uint32_t word = 0;
    for (uint32_t i = 0; i < 3; ++i)
      word |= primitive_word::vertex(context_.chip, i).put(primitive.vertices[first + i]);
    return word;
  };
  const uint32_t id = givesPrimitiveIds_ ? primitive.id : junkWord(2);
  if (packsStageInputs(context_.chip)) return {packed(0) | primitive_word::kInvocation.put(invocation), id, packed(3)};
  if (plan_.passesThrough) return {packed(0), junkWord(1), id, invocation, junkWord(4)};
  const uint32_t scale = context_.registers.get(kVgtEsgsRingItemsize);
  return {pairOf(primitive, 0, scale), pairOf(primitive, 2, scale), id, invocation, pairOf(primitive, 4, scale)};
}

void NggStage::handOn() {
  DrawCounters& counters = context_.result.counters;
  exports_.forEachPrimitive([&](std::span<const ExportedVertex* const> vertices) {
    counters.geometryPrimitives += plan_.hasGeometryShader;
    ++counters.clipperInvocations;
    if (rasteriser_) rasteriser_->draw(vertices);
  });
}

}  // namespace wavecc::emulator
