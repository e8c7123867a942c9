#include "emulator/graphics/legacy/vertex_stage.h"

#include "emulator/graphics/raster/rasteriser.h"

namespace wavecc::emulator {

using namespace target;

VertexStage::VertexStage(DrawContext& context, const StagePlan& plan, Rasteriser* rasteriser)
    : BatchingStage(context, plan),
      rasteriser_(rasteriser),
      program_(context, {ProgramKind::Vertex, plan.vertexWaveSize, plan.vertexWaveSize}),
      exports_(context),
      streamOut_(context) {
  const RegisterFile& registers = context.registers;
  const uint32_t mode = vgt_gs_mode::kMode.get(registers.get(vgt_gs_mode::kAddress));
  requireState(plan.hasGeometryShader ? mode == vgt_gs_mode::kShader : mode <= vgt_gs_mode::kPrimitiveIds,
               "VGT_GS_MODE disagrees with VGT_SHADER_STAGES_EN");
  requireState(context.chip.has(Feature::MergedStages) ||
                   !pa_cl_vs_out_cntl::kViewportIndex.get(registers.get(pa_cl_vs_out_cntl::kAddress)) ||
                   registers.get(kVgtReuseOff) == 1,
               "on this chip a viewport index needs VGT_REUSE_OFF");
  givesPrimitiveIds_ = mode == vgt_gs_mode::kPrimitiveIds && !plan.tessellates &&
                       vgt_primitiveid_en::kEnable.get(registers.get(vgt_primitiveid_en::kAddress));
  limits_.vertices = limits_.primitives = plan.vertexWaveSize;
  switchTo(0);
}

// A captured vertex is stored once for each of its primitives, so each must have a lane.
bool VertexStage::switchTo(uint32_t stream) {
  flush();
  stream_ = stream;
  limits_.reuse = givesPrimitiveIds_ || streamOut_.captures(stream) ? Reuse::Never : Reuse::Always;
  return isRasterised() || streamOut_.captures(stream);
}

void VertexStage::runBatch() {
  std::vector<uint32_t> sgprs = streamOut_.reserve(stream_, primitives_.size(), primitiveVertices_, program_.rsrc2());
  if (rsrc2_vs::kOffchipEnable.get(program_.rsrc2())) sgprs.push_back(offchipOffset_);
  for (size_t i = 0; givesPrimitiveIds_ && i < vertices_.size(); ++i)
    vertices_[i].vgprs[2] = primitives_[i / primitiveVertices_].id;

  exports_.begin(1, vertices_.size());
  context_.result.instructions += program_.run(waves_++, vertices_.size(), *this, [&](Wave& wave) {
    activateLanesBelow(wave, vertices_.size());
    program_.setSystemSgprs(wave, sgprs);
    for (const uint32_t lane : wave.activeLanes())
      vertices_[lane].set(wave, lane, 0, rsrc1_vs::kVertexVgprs.get(program_.rsrc1()));
  });
  if (!plan_.hasGeometryShader) countVertices();
  if (isRasterised()) handOn();
}

void VertexStage::handOn() {
  DrawCounters& counters = context_.result.counters;
  counters.clipperInvocations += primitives_.size();
  if (plan_.hasGeometryShader) counters.geometryPrimitives += primitives_.size();
  if (!rasteriser_) return;
  for (const Primitive& primitive : primitives_) {
    std::array<const ExportedVertex*, 3> corners{};
    for (uint32_t i = 0; i < primitiveVertices_; ++i) corners[i] = &exports_[primitive.vertices[i]];
    rasteriser_->draw({corners.data(), primitiveVertices_});
  }
}

void VertexStage::exportValues(Wave& wave, const isa::Instruction& instruction) {
  requireExport(isRasterised(), "stream {} is not rasterised, so its waves have no export space", stream_);
  checkExporter(wave, instruction, vertices_.size());
  exports_.add(wave, instruction);
}

void VertexStage::end(Wave& wave) {
  exports_.endWave(wave);
  exports_.checkComplete(isRasterised() ? vertices_.size() : 0);
}

}  // namespace wavecc::emulator
