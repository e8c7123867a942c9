// Gives each of the API's stages before the rasteriser its place in a hardware stage.
#include "abi/graphics/geometry/legacy/legacy.h"
#include "abi/graphics/geometry/ngg/ngg.h"

namespace wavecc::abi {
namespace {

bool usesNgg(const GeometryStages& stages, const VertexSource& source, const GraphicsTarget& target) {
  if (!target.chip.has(target::Feature::LegacyStages)) return true;
  return target.chip.has(target::Feature::Ngg) && !target.state.legacyStages &&
         (!stages.geometry || fitsNgg(*stages.geometry, source, target));
}

}  // namespace

Vector<HardwareShader> lowerGeometryStages(const GeometryStages& stages, const GraphicsTarget& target) {
  if (!stages.control != !stages.evaluation && (stages.control ? stages.geometry : stages.vertex))
    failInvalid(Origin::Unknown, "the stages have a gap: there is no tessellation {} shader",
                stages.control ? "evaluation" : "control");
  std::optional<Tessellation> tessellation;
  if (stages.control || stages.evaluation) tessellation.emplace(stages, target);

  const ir::Function* last = stages.geometry ? stages.geometry : stages.evaluation;
  if (!last) last = stages.control ? stages.control : stages.vertex;
  Vector<HardwareShader> shaders(last->arena());
  if (stages.control) addHullShaders(stages, *tessellation, target, shaders);
  if (last == stages.control) return shaders;

  const VertexSource source(stages, tessellation ? &*tessellation : nullptr);
  if (usesNgg(stages, source, target)) {
    shaders.push((stages.geometry ? makeNggGeometryShader : makeNggVertexShader)(stages, source, target));
  } else if (stages.geometry) {
    addLegacyGeometryShaders(stages, source, target, shaders);
  } else {
    shaders.push(makeLegacyVertexShader(stages, source, target));
  }
  return shaders;
}

}  // namespace wavecc::abi
