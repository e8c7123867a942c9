// Each stage pushes its results into the next, and holds work back only until it has a workgroup's worth. So
// primitives reach memory in the order of the draw.
#include "emulator/graphics/draw.h"

#include "emulator/graphics/front/assembly.h"
#include "emulator/graphics/front/geometry_stage.h"
#include "emulator/graphics/front/hull_stage.h"
#include "emulator/graphics/raster/rasteriser.h"
#include "support/diagnostic.h"
#include "support/float_environment.h"

namespace wavecc::emulator {
namespace {

namespace stages = target::vgt_shader_stages_en;

// Gives whether the draw is tessellated.
bool checkStages(const DrawContext& context, target::Topology topology) {
  const uint32_t enabled = context.registers.get(stages::kAddress);
  if (!stages::kNgg.get(enabled) || stages::kVs.get(enabled) || stages::kFastLaunch.get(enabled))
    failUnsupported(Origin::Unknown, "the emulator has only the NGG pipeline, without fast launch");
  const bool tessellates = stages::kHs.get(enabled);
  requireState(stages::kLs.get(enabled) == tessellates &&
                   stages::kEs.get(enabled) == (tessellates ? stages::kEsIsEvaluation : stages::kEsIsVertex),
               "the stages in VGT_SHADER_STAGES_EN do not fit together");
  requireState(tessellates == (topology == target::Topology::Patches), "patches and tessellation need each other");
  return tessellates;
}

void drawPatches(DrawContext& context, GeometryStage& geometry) {
  HullStage hull(context, geometry);
  forEachPrimitive(context, {.topology = target::Topology::Patches, .patchPoints = hull.inputPoints()},
                   [&](const InputPrimitive& patch) { hull.add(patch); });
  hull.flush();
}

void drawPrimitives(DrawContext& context, target::Topology topology, GeometryStage& geometry) {
  const Assembly assembly = {
      .topology = topology, .keepsAdjacency = geometry.hasShader(), .lastProvokes = geometry.lastVertexProvokes()};
  forEachPrimitive(context, assembly, [&](const InputPrimitive& primitive) {
    std::array<VertexInputs, kMostPrimitiveVertices> vertices;
    for (size_t i = 0; i < primitive.indices.size(); ++i)
      vertices[i] = VertexInputs::ofVertex(primitive.indices[i], primitive.instance);
    geometry.add({vertices.data(), primitive.indices.size()}, primitive.id);
  });
  geometry.flush();
}

void runStages(DrawContext& context) {
  const auto topology = target::Topology(context.registers.get(target::kVgtPrimitiveType));
  const bool tessellates = checkStages(context, topology);
  std::optional<Rasteriser> rasteriser;
  if (!target::pa_cl_clip_cntl::kDiscard.get(context.registers.get(target::pa_cl_clip_cntl::kAddress)))
    rasteriser.emplace(context);
  GeometryStage geometry(context, rasteriser ? &*rasteriser : nullptr);
  if (tessellates) {
    drawPatches(context, geometry);
  } else {
    drawPrimitives(context, topology, geometry);
  }
  if (rasteriser) rasteriser->flush();
}

}  // namespace

DrawResult run(Memory& memory, const Draw& draw, const Settings& settings) {
  requireState(draw.chip && draw.registers, "the draw names no chip, or no registers");
  if (draw.count == 0 || draw.instances == 0) return {};
  const DefaultFloatEnvironment environment;
  DrawContext context = {memory, draw, settings, *draw.chip, *draw.registers};
  try {
    runStages(context);
  } catch (WaveFault& thrown) {
    context.result.fault = std::move(thrown.fault);
  }
  return std::move(context.result);
}

}  // namespace wavecc::emulator
