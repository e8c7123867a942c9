// Gives each of the API's stages before the rasteriser its place in a hardware stage.
#include "abi/graphics/geometry/ngg/ngg.h"

namespace wavecc::abi {

Vector<HardwareShader> lowerGeometryStages(const GeometryStages& stages, const GraphicsTarget& target) {
  if (!stages.control != !stages.evaluation && (stages.control ? stages.geometry : stages.vertex))
    failInvalid(Origin::Unknown, "the stages have a gap: there is no tessellation {} shader",
                stages.control ? "evaluation" : "control");
  std::optional<Tessellation> tessellation;
  if (stages.control || stages.evaluation) tessellation.emplace(stages, target.state);

  const ir::Function* last = stages.geometry ? stages.geometry : stages.evaluation;
  if (!last) last = stages.control ? stages.control : stages.vertex;
  Vector<HardwareShader> shaders(last->arena());
  if (stages.control) shaders.push(makeHullShader(stages, *tessellation, target));
  if (last == stages.control) return shaders;

  const VertexSource source(stages, tessellation ? &*tessellation : nullptr);
  shaders.push(stages.geometry ? makeNggGeometryShader(stages, source, target)
                               : makeNggVertexShader(stages, source, target));
  return shaders;
}

}  // namespace wavecc::abi
