#include "emulator/graphics/front/stage_plan.h"

#include "support/diagnostic.h"

namespace wavecc::emulator {
namespace {

using namespace target;
using namespace vgt_shader_stages_en;

// What the fields that say which shader runs in LS, ES and VS must hold.
uint32_t rolesFor(const StagePlan& plan) {
  const uint32_t local = kLs.put(plan.tessellates);
  const uint32_t exported = kEs.put(plan.tessellates ? kEsIsEvaluation : kEsIsVertex);
  if (plan.isNgg) return local | exported;
  if (plan.hasGeometryShader) return local | exported | kVs.put(kVsIsCopy);
  return local | kVs.put(plan.tessellates ? kVsIsEvaluation : kVsIsVertex);
}

}  // namespace

StagePlan StagePlan::of(const DrawContext& context) {
  const Chip& chip = context.chip;
  const uint32_t enabled = context.registers.get(kAddress);
  const auto has = [enabled](BitField field) { return field.get(enabled) != 0; };
  if (has(kFastLaunch)) failUnsupported(Origin::Unknown, "the emulator lacks fast launch");
  const StagePlan plan = {.tessellates = has(kHs),
                          .hasGeometryShader = has(kGs),
                          .isNgg = isReduced(chip) || has(kNgg),
                          .passesThrough = has(isReduced(chip) ? kPassthroughWithoutMessage : kPassthrough),
                          .allocatesImplicitly = has(kPassthroughWithoutMessage),
                          .ordersIds = has(kOrderedIds),
                          .hullWaveSize = waveSizeOf(chip, has(kHullWave32)),
                          .geometryWaveSize = waveSizeOf(chip, has(kGeometryWave32)),
                          .vertexWaveSize = waveSizeOf(chip, has(kVertexWave32))};
  const uint32_t roles = enabled & (kLs.put(~0U) | kEs.put(~0U) | kVs.put(~0U));
  requireState(isReduced(chip) ? !roles && !has(kNgg) && !has(kPassthrough) : roles == rolesFor(plan),
               "the stages in VGT_SHADER_STAGES_EN do not fit together");
  requireState(chip.has(plan.isNgg ? Feature::Ngg : Feature::LegacyStages),
               "VGT_SHADER_STAGES_EN asks for stages that this chip lacks");
  requireState(!plan.passesThrough || (plan.isNgg && !plan.hasGeometryShader),
               "only NGG without a geometry shader can pass primitives through");
  requireState(!plan.allocatesImplicitly || (plan.passesThrough && chip.has(Feature::ImplicitAllocation)),
               "export space must be asked for on this chip, and outside passthrough mode");
  requireState(plan.isNgg || !plan.hasGeometryShader || (plan.geometryWaveSize == 64 && plan.vertexWaveSize == 64),
               "a legacy geometry shader and its copy shader need wave64");
  return plan;
}

}  // namespace wavecc::emulator
