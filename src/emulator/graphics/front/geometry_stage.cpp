#include "emulator/graphics/front/geometry_stage.h"

#include <algorithm>

#include "emulator/graphics/raster/rasteriser.h"
#include "target/registers.h"
#include "target/state_registers.h"

namespace wavecc::emulator {
namespace {

using namespace target;
namespace stages = vgt_shader_stages_en;

// A vertex is shaded again once so many others have come after it.
constexpr size_t kReuseDepth = 30;

constexpr BitField kOrderedId{0, 12}, kGroupVertices{12, 9}, kGroupPrimitives{22, 9};
constexpr BitField kWaveIndex{24, 4}, kWaveCount{28, 4};
constexpr BitField kAttributeOffset{0, 15};

StageShape shapeOf(const DrawContext& context, uint32_t enabled) {
  return {.name = "geometry",
          .registers = kGeometryProgram,
          .waveSize = stages::kGeometryWave32.get(enabled) ? 32U : 64U,
          .mostLanes = kMostStageLanes,
          .ldsBytes = rsrc2_gs::kLdsBlocks.get(context.registers.get(kGeometryProgram.rsrc2)) * rsrc2::kLdsBlockBytes,
          .pointerRegister = geometryPointerRegister(context.chip)};
}

}  // namespace

GeometryStage::GeometryStage(DrawContext& context, Rasteriser* rasteriser)
    : context_(context),
      rasteriser_(rasteriser),
      stages_(context.registers.get(stages::kAddress)),
      shape_(shapeOf(context, stages_)),
      program_(context, shape_),
      exports_(context),
      lastProvokes_(pa_su_sc_mode_cntl::kLastVertexProvokes.get(context.registers.get(pa_su_sc_mode_cntl::kAddress))) {
  requireState(!(hasShader() && stages::kPassthrough.get(stages_)), "a geometry shader cannot pass primitives through");
  const uint32_t ids = context.registers.get(vgt_primitiveid_en::kAddress);
  givesPrimitiveIds_ = hasShader() || vgt_primitiveid_en::kEnable.get(ids);
  sharesProvokingVertex_ = !vgt_primitiveid_en::kNoProvokingReuse.get(ids);
  readLimits();
}

bool GeometryStage::hasShader() const { return stages::kGs.get(stages_); }

void GeometryStage::readLimits() {
  const RegisterFile& registers = context_.registers;
  const uint32_t control = registers.get(ge_cntl::kAddress);
  mostVertices_ = ge_cntl::kVertices.get(control);
  mostPrimitives_ = ge_cntl::kPrimitives.get(control);
  if (hasShader()) {
    const uint32_t instancing = registers.get(vgt_gs_instance_cnt::kAddress);
    if (vgt_gs_instance_cnt::kEnable.get(instancing)) invocations_ = vgt_gs_instance_cnt::kCount.get(instancing);
    emittedVertices_ = registers.get(kVgtGsMaxVertOut);
    splitsInvocations_ = vgt_gs_instance_cnt::kWorkgroupForEach.get(instancing);
    amplification_ = std::max(ge_ngg_subgrp_cntl::kAmplification.get(registers.get(ge_ngg_subgrp_cntl::kAddress)), 1U);
  }
  if (vgt_gs_onchip_cntl::exists(context_.chip)) {
    const uint32_t onChip = registers.get(vgt_gs_onchip_cntl::kAddress);
    mostVertices_ = vgt_gs_onchip_cntl::kVertices.get(onChip);
    mostPrimitives_ = vgt_gs_onchip_cntl::kPrimitives.get(onChip);
    requireState(vgt_gs_onchip_cntl::kInstancedPrimitives.get(onChip) == mostPrimitives_ * invocations_,
                 "VGT_GS_ONCHIP_CNTL disagrees with the number of invocations");
    requireState(mostVertices_ >= vgt_gs_onchip_cntl::kFewestVertices,
                 "VGT_GS_ONCHIP_CNTL has room for too few vertices");
  }
  const uint32_t together = splitsInvocations_ ? 1 : invocations_;
  requireState(mostPrimitives_ && invocations_ && mostVertices_ <= kMostStageLanes &&
                   mostPrimitives_ * together * std::max(amplification_, emittedVertices_) <= kMostStageLanes,
               "the geometry stage's registers describe no workgroup of 1 to 256 lanes");
}

void GeometryStage::add(std::span<const VertexInputs> vertices, uint32_t id) {
  primitiveVertices_ = vertices.size();
  if (tryToAdd(vertices, id)) return;
  flush();
  requireState(tryToAdd(vertices, id), "a workgroup of the geometry stage has no room for one primitive");
}

bool GeometryStage::tryToAdd(std::span<const VertexInputs> vertices, uint32_t id) {
  if (primitives_.size() == mostPrimitives_) return false;
  const size_t before = vertices_.size(), provoking = lastProvokes_ ? vertices.size() - 1 : 0;
  Primitive primitive = {.id = id};
  for (size_t i = 0; i < vertices.size(); ++i) {
    const bool reuses = sharesProvokingVertex_ || i != provoking;
    const auto recent = vertices_.end() - ptrdiff_t(reuses ? std::min(kReuseDepth, vertices_.size()) : 0);
    primitive.vertices[i] = std::find(recent, vertices_.end(), vertices[i]) - vertices_.begin();
    if (primitive.vertices[i] == vertices_.size()) vertices_.push_back(vertices[i]);
  }
  if (vertices_.size() > mostVertices_) {
    vertices_.resize(before);
    return false;
  }
  primitives_.push_back(primitive);
  return true;
}

void GeometryStage::flush() {
  if (primitives_.empty()) return;
  const uint32_t together = splitsInvocations_ ? 1 : invocations_;
  for (uint32_t first = 0; first < invocations_; first += together) {
    runWorkgroup(first, together);
    handOn();
  }
  vertices_.clear();
  primitives_.clear();
}

void GeometryStage::runWorkgroup(uint32_t firstInvocation, uint32_t invocations) {
  const uint32_t vertices = vertices_.size(), primitives = primitives_.size() * invocations;
  const uint32_t announced = hasShader() ? primitives * emittedVertices_ : vertices;
  const uint32_t lanes = std::max({vertices, announced, primitives * amplification_});
  const uint32_t waves = divideRoundingUp(lanes, shape_.waveSize);
  const uint32_t orderedId =
      stages::kOrderedIds.get(stages_) ? kOrderedId.get(workgroups_) : kOrderedId.get(junkWord(0));
  exports_.begin({workgroups_, orderedId, waves, lanes, vertices, primitives * amplification_});

  const bool readsOffchip = rsrc2_gs::kOffchipEnable.get(context_.registers.get(kGeometryProgram.rsrc2));
  context_.result.instructions += program_.run(workgroups_++, lanes, exports_, [&](Wave& wave) {
    wave.scalars[2] = orderedId | kGroupVertices.put(announced) | kGroupPrimitives.put(primitives);
    wave.scalars[3] =
        mergedLaneCounts(wave, vertices, primitives) | kWaveIndex.put(wave.number) | kWaveCount.put(waves);
    if (readsOffchip) wave.scalars[4] = offchipOffset_;
    wave.scalars[5] = context_.chip.has(Feature::AttributeRing)
                          ? (wave.scalars[5] & ~kAttributeOffset.put(~0U)) | exports_.ringOffset() / 512
                          : program_.scratchOffset(wave).value_or(wave.scalars[5]);
    setVertexInputs(wave);
    setPrimitiveInputs(wave, firstInvocation, invocations);
  });

  DrawCounters& counters = context_.result.counters;
  (stages::kHs.get(stages_) ? counters.evaluationInvocations : counters.vertexInvocations) += vertices;
  if (hasShader()) counters.geometryInvocations += primitives;
}

void GeometryStage::setVertexInputs(Wave& wave) const {
  const uint32_t last = rsrc2_gs::kVertexVgprs.get(context_.registers.get(kGeometryProgram.rsrc2));
  for (const uint32_t lane : lanesBelow(wave, vertices_.size()))
    for (uint32_t i = 0; i <= last; ++i) setInput(wave, 5 + i, lane, vertices_[groupLane(wave, lane)].vgprs[i]);
}

void GeometryStage::setPrimitiveInputs(Wave& wave, uint32_t firstInvocation, uint32_t invocations) const {
  const RegisterFile& registers = context_.registers;
  const bool passesThrough = stages::kPassthrough.get(stages_);
  const uint32_t scale = passesThrough ? 1 : registers.get(kVgtEsgsRingItemsize);
  // With the last two vertices of a triangle with adjacency come all the inputs before them.
  const uint32_t last =
      primitiveVertices_ > 4 ? 4 : rsrc1_gs::kPrimitiveVgprs.get(registers.get(kGeometryProgram.rsrc1));
  for (const uint32_t lane : lanesBelow(wave, primitives_.size() * invocations)) {
    const Primitive& primitive = primitives_[groupLane(wave, lane) / invocations];
    const std::array<uint32_t, kMostPrimitiveVertices>& numbers = primitive.vertices;
    const auto pair = [&](uint32_t first) {
      return uint16_t(numbers[first] * scale) | numbers[first + 1] * scale << 16;
    };
    const uint32_t inputs[] = {passesThrough ? ExportSpace::packPrimitive(numbers[0], numbers[1], numbers[2]) : pair(0),
                               passesThrough ? junkWord(lane) : pair(2),
                               givesPrimitiveIds_ ? primitive.id : junkWord(lane),
                               firstInvocation + groupLane(wave, lane) % invocations, pair(4)};
    for (uint32_t i = 0; i <= last; ++i) setInput(wave, i, lane, inputs[i]);
  }
}

void GeometryStage::handOn() {
  DrawCounters& counters = context_.result.counters;
  exports_.forEachPrimitive([&](std::span<const ExportedVertex* const> vertices) {
    counters.geometryPrimitives += hasShader();
    ++counters.clipperInvocations;
    if (rasteriser_) rasteriser_->draw(vertices);
  });
}

}  // namespace wavecc::emulator
