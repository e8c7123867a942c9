#include "emulator/graphics/legacy/geometry_stage.h"

#include <algorithm>

#include "emulator/wave/junk.h"

namespace wavecc::emulator {
namespace {

using namespace target;

constexpr BitField kWaveId{16, 8};

StageShape shapeOf(const Chip& chip) {
  return {ProgramKind::Geometry, kGeometryWaveSize,
          chip.has(Feature::MergedStages) ? kMostStageLanes : kGeometryWaveSize};
}

}  // namespace

GeometryStage::GeometryStage(DrawContext& context, const StagePlan& plan, Rasteriser* rasteriser)
    : BatchingStage(context, plan),
      program_(context, shapeOf(context.chip)),
      strips_(context),
      copy_(context, plan, rasteriser),
      invocations_(readInvocations()),
      vertexDwords_(context.registers.get(kVgtEsgsRingItemsize)) {
  requireState(invocations_ != 0, "VGT_GS_INSTANCE_CNT asks for no invocations");
  requireState(vgt_gs_mode::kOnChip.get(context.registers.get(vgt_gs_mode::kAddress)) == program_.isMerged(),
               "VGT_GS_MODE must put the ES-GS ring on the chip just where stages are merged");
  if (program_.isMerged()) {
    readOnChipLimits();
  } else {
    exportProgram_.emplace(context, StageShape{ProgramKind::Export, kGeometryWaveSize, kGeometryWaveSize});
    readRingLimits();
  }
}

void GeometryStage::readRingLimits() {
  const uint32_t bytes = context_.registers.get(kVgtEsgsRingSize) * kRingSizeUnit;
  ringWaves_ = vertexDwords_ ? bytes / (4 * kGeometryWaveSize) / vertexDwords_ : ~0U;
  limits_.vertices = std::min(ringWaves_, kMostPrimitiveVertices) * kGeometryWaveSize;
  limits_.primitives = std::max(kGeometryWaveSize / invocations_, 1U);
}

void GeometryStage::readOnChipLimits() {
  using namespace vgt_gs_onchip_cntl;
  const uint32_t onChip = context_.registers.get(kAddress), lanes = kInstancedPrimitives.get(onChip);
  limits_ = {.vertices = kVertices.get(onChip), .primitives = kPrimitives.get(onChip), .isLate = true};
  requireState(lanes == limits_.primitives * invocations_,
               "VGT_GS_ONCHIP_CNTL disagrees with the number of invocations");
  requireState(lanes && lanes <= kMostStageLanes, "VGT_GS_ONCHIP_CNTL describes no workgroup of 1 to 256 lanes");
  requireState(lanes * strips_.mostVertices() <= kMostGroupEmits, "a workgroup may emit more than the hardware counts");
}

void GeometryStage::runBatch() {
  const uint32_t lanes = primitives_.size() * invocations_;
  countVertices();
  context_.result.counters.geometryInvocations += lanes;
  if (program_.isMerged()) return runMerged();
  const uint32_t waves = divideRoundingUp(vertices_.size(), kGeometryWaveSize);
  for (uint32_t i = 0; i < waves; ++i) runExportWave(i);
  for (uint32_t first = 0; first < lanes; first += kGeometryWaveSize) runGeometryWave(first);
  exportWaves_ += waves;
}

void GeometryStage::runMerged() {
  const uint32_t vertices = vertices_.size(), primitives = primitives_.size() * invocations_;
  const uint32_t lanes = std::max(vertices, primitives), waves = divideRoundingUp(lanes, kGeometryWaveSize);
  requireState(lanes <= kMostStageLanes, "a workgroup's last primitive takes it past 256 vertices");
  // All inputs come with the last two vertices of a triangle with adjacency.
  const uint32_t last = primitiveVertices_ > 4 ? 4 : rsrc1_gs::kPrimitiveVgprs.get(program_.rsrc1());
  strips_.begin(primitives);
  context_.result.instructions += program_.run(launches_++, lanes, strips_, [&](Wave& wave) {
    wave.scalars[2] = strips_.ringOffset(wave.number);
    wave.scalars[3] =
        mergedLaneCounts(wave, vertices, primitives) | kWaveId.put(strips_.idOf(wave)) | mergedWavePlace(wave, waves);
    if (rsrc2_gs::kOffchipEnable.get(program_.rsrc2())) wave.scalars[4] = offchipOffset_;
    wave.scalars[5] = program_.scratchOffset(wave).value_or(wave.scalars[5]);
    for (const uint32_t lane : lanesBelow(wave, vertices))
      vertices_[groupLane(wave, lane)].set(wave, lane, 5, rsrc2_gs::kVertexVgprs.get(program_.rsrc2()));
    for (const uint32_t lane : lanesBelow(wave, primitives)) {
      const Primitive& primitive = primitives_[groupLane(wave, lane) / invocations_];
      const uint32_t inputs[] = {pairOf(primitive, 0, vertexDwords_), pairOf(primitive, 2, vertexDwords_), primitive.id,
                                 groupLane(wave, lane) % invocations_, pairOf(primitive, 4, vertexDwords_)};
      for (uint32_t i = 0; i <= last; ++i) setInput(wave, i, lane, inputs[i]);
    }
  });
  strips_.handOn(copy_);
}

// Where there is room, even the first wave has an offset, so that a program that ignores its own goes wrong.
uint32_t GeometryStage::ringOffset(uint32_t index) const {
  return (exportWaves_ + index + 1) % ringWaves_ * 4 * kGeometryWaveSize * vertexDwords_;
}

void GeometryStage::runExportWave(uint32_t index) {
  const std::span<const VertexInputs> rest = std::span(vertices_).subspan(size_t{index} * kGeometryWaveSize);
  const uint32_t sgprs[] = {offchipOffset_, junkWord(1), ringOffset(index)};
  StagePort port;
  context_.result.instructions += exportProgram_->run(exportWaves_ + index, kGeometryWaveSize, port, [&](Wave& wave) {
    activateLanesBelow(wave, rest.size());
    exportProgram_->setSystemSgprs(
        wave, std::span(sgprs).last(rsrc2_vs::kOffchipEnable.get(exportProgram_->rsrc2()) ? 3 : 1));
    for (const uint32_t lane : wave.activeLanes())
      rest[lane].set(wave, lane, 0, rsrc1_vs::kVertexVgprs.get(exportProgram_->rsrc1()));
  });
}

void GeometryStage::runGeometryWave(uint32_t firstLane) {
  constexpr uint32_t kVertexVgprs[] = {0, 1, 3, 4, 5, 6};
  const uint32_t lanes = std::min<uint32_t>(primitives_.size() * invocations_ - firstLane, kGeometryWaveSize);
  strips_.begin(lanes);
  context_.result.instructions += program_.run(launches_++, lanes, strips_, [&](Wave& wave) {
    activateLanesBelow(wave, lanes);
    program_.setSystemSgprs(wave, std::array{strips_.ringOffset(0), strips_.idOf(wave)});
    for (const uint32_t lane : wave.activeLanes()) {
      const Primitive& primitive = primitives_[(firstLane + lane) / invocations_];
      for (uint32_t i = 0; i < primitiveVertices_; ++i) {
        const uint32_t vertex = primitive.vertices[i];
        setInput(wave, kVertexVgprs[i], lane, ringOffset(vertex / kGeometryWaveSize) / 4 + vertex % kGeometryWaveSize);
      }
      setInput(wave, 2, lane, primitive.id);
      setInput(wave, 7, lane, (firstLane + lane) % invocations_);
    }
  });
  strips_.handOn(copy_);
}

}  // namespace wavecc::emulator
