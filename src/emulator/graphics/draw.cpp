// Each stage pushes its results into the next, and holds work back only until it has a workgroup's worth. So
// primitives reach memory in the order of the draw.
#include "emulator/graphics/draw.h"

#include <memory>

#include "emulator/graphics/front/assembly.h"
#include "emulator/graphics/front/hull_stage.h"
#include "emulator/graphics/legacy/geometry_stage.h"
#include "emulator/graphics/ngg/ngg_stage.h"
#include "emulator/graphics/raster/rasteriser.h"
#include "support/float_environment.h"

namespace wavecc::emulator {
namespace {

// The stage that shades the vertices of primitives, with all that follows it up to the rasteriser.
std::unique_ptr<BatchingStage> makeStage(DrawContext& context, const StagePlan& plan, Rasteriser* rasteriser) {
  if (plan.isNgg) return std::make_unique<NggStage>(context, plan, rasteriser);
  if (plan.hasGeometryShader) return std::make_unique<GeometryStage>(context, plan, rasteriser);
  return std::make_unique<VertexStage>(context, plan, rasteriser);
}

void drawPatches(DrawContext& context, const StagePlan& plan, BatchingStage& stage) {
  HullStage hull(context, plan, stage);
  forEachPrimitive(context, {.topology = target::Topology::Patches, .patchPoints = hull.inputPoints()},
                   [&](const InputPrimitive& patch) { hull.add(patch); });
  hull.flush();
}

void drawPrimitives(DrawContext& context, const Assembly& assembly, BatchingStage& stage) {
  forEachPrimitive(context, assembly, [&](const InputPrimitive& primitive) {
    std::array<VertexInputs, kMostPrimitiveVertices> vertices;
    for (size_t i = 0; i < primitive.indices.size(); ++i)
      vertices[i] = VertexInputs::ofVertex(context.chip, primitive.indices[i], primitive.instance);
    stage.add({vertices.data(), primitive.indices.size()}, primitive.id);
  });
  stage.flush();
}

void runStages(DrawContext& context) {
  using namespace target;
  const auto topology = Topology(kPrimitiveTypeTopology.get(context.registers.get(kVgtPrimitiveType)));
  const StagePlan plan = StagePlan::of(context);
  requireState(plan.tessellates == (topology == Topology::Patches), "patches and tessellation need each other");
  std::optional<Rasteriser> rasteriser;
  if (!pa_cl_clip_cntl::kDiscard.get(context.registers.get(pa_cl_clip_cntl::kAddress))) rasteriser.emplace(context);
  const std::unique_ptr<BatchingStage> stage = makeStage(context, plan, rasteriser ? &*rasteriser : nullptr);
  if (plan.tessellates) {
    drawPatches(context, plan, *stage);
  } else {
    drawPrimitives(
        context,
        {.topology = topology, .keepsAdjacency = plan.hasGeometryShader, .lastProvokes = lastVertexProvokes(context)},
        *stage);
  }
  if (rasteriser) rasteriser->flush();
}

}  // namespace

DrawResult run(Memory& memory, const Draw& draw, const Settings& settings) {
  requireState(draw.registers != nullptr, "the draw has no registers");
  if (draw.count == 0 || draw.instances == 0) return {};
  const DefaultFloatEnvironment environment;
  DrawContext context = {memory, draw, settings, draw.registers->chip(), *draw.registers};
  try {
    runStages(context);
  } catch (WaveFault& thrown) {
    context.result.fault = std::move(thrown.fault);
  }
  return std::move(context.result);
}

}  // namespace wavecc::emulator
