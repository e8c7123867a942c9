#include "compiler/requests/request.h"

#include <algorithm>

#include "compiler/graphics/state.h"
#include "compiler/locator.h"
#include "compiler/records.h"
#include "compiler/requests/layout.h"
#include "compiler/trap_handler.h"

namespace wavecc::compiler {
namespace {

static_assert(WAVECC_FEWEST_SGPRS == backend::kFewestSgprs && WAVECC_FEWEST_VGPRS == backend::kFewestVgprs);
static_assert(WAVECC_MOST_WORKGROUPS_YZ == abi::kMostWorkgroupsYz);
static_assert(WAVECC_DESCRIPTOR_MUTABLE == int(abi::DescriptorType::Mutable));

constexpr uint32_t kKnownOutputs = 2 * WAVECC_OUTPUT_LLVM_IR - 1;
// Word offsets and line numbers then fit an origin.
constexpr size_t kLargestModule = size_t{1} << (kOriginBits - 1);
constexpr uint32_t kStageKinds = 2 * WAVECC_STAGE_FRAGMENT - WAVECC_STAGE_VERTEX;

uint32_t adoptLimit(uint32_t limit, uint32_t fewest, uint32_t most, const char* file) {
  if (limit && limit < fewest)
    throw BadArgument(fmt::format("a limit of {} {} is below the lowest, which is {}", limit, file, fewest));
  return limit < most ? limit : 0;
}

std::span<const uint32_t> alignedWords(const wavecc_module& module, Arena& arena) {
  const size_t count = module.bytes / 4;
  if (module.bytes % 4)
    failInvalid(Origin(count), "the module is not SPIR-V, or is truncated: its {} bytes are not whole words",
                module.bytes);
  if (reinterpret_cast<uintptr_t>(module.data) % alignof(uint32_t) == 0)
    return {static_cast<const uint32_t*>(module.data), count};
  auto* copy = arena.allocate<uint32_t>(count);
  if (count) std::memcpy(copy, module.data, module.bytes);
  return {copy, count};
}

std::optional<ir::Stage> adoptStageKind(uint32_t flags) {
  const uint32_t kinds = (flags & kStageKinds) / WAVECC_STAGE_VERTEX;
  if (!kinds) return std::nullopt;
  if (!std::has_single_bit(kinds)) throw BadArgument("wavecc_stage::flags names several kinds of stage");
  return ir::Stage(int(ir::Stage::Vertex) + std::countr_zero(kinds));
}

StageRequest adoptStage(const wavecc_stage* theirs, const Request& request, Arena& arena) {
  const wavecc_stage stage = adopt(theirs, "wavecc_stage");
  requireKnownFlags(stage.flags, (2 * WAVECC_STAGE_LLVM - 1) | kStageKinds, "wavecc_stage::flags");
  const target::Chip& chip = *request.chip;
  const bool optimise = !(stage.flags & WAVECC_STAGE_NO_OPTIMISATION);
  backend::Options options = adoptBackEndOptions(optimise, request.validate, stage.sgpr_limit, stage.vgpr_limit, chip);
  options.usesLlvm = stage.flags & WAVECC_STAGE_LLVM;
  options.keepsLlvmIr = request.outputs & WAVECC_OUTPUT_LLVM_IR;
  return {
      .source = adoptModule(stage.module, arena),
      .reading = {.entryPoint = stage.entry_point ? stage.entry_point : "",
                  .specializations = adoptSpecialisations(stage.specialisations, stage.specialisation_count, arena),
                  .effort = optimise ? ir::Effort::Simplify : ir::Effort::FoldConstants,
                  .stage = adoptStageKind(stage.flags),
                  .discardDemotes = request.graphics && (request.graphics->flags & WAVECC_GRAPHICS_DISCARD_DEMOTES)},
      .waveSize = adoptWaveSize(stage.wave_size, chip),
      .robustBuffers = (stage.flags & WAVECC_STAGE_ROBUST_BUFFERS) != 0,
      .backend = options};
}

}  // namespace

const target::Chip& adoptChip(const char* name) {
  if (!name) throw BadArgument("the name of the chip is null");
  const target::Chip* chip = target::findChip(name);
  if (!chip) failUnsupported(Origin::Unknown, "no supported GPU is called '{}'", name);
  return *chip;
}

std::optional<uint32_t> adoptWaveSize(uint32_t size, const target::Chip& chip) {
  if (size == 0) return std::nullopt;
  if (size != 32 && size != 64) throw BadArgument(fmt::format("the wave size is {}, but must be 32 or 64", size));
  if (size == 32 && !chip.has(target::Feature::Wave32)) failUnsupported(Origin::Unknown, "{} has no wave32", chip.name);
  return size;
}

std::span<const spirv::Specialization> adoptSpecialisations(const wavecc_specialisation* const* list, uint32_t count,
                                                            Arena& arena) {
  Vector<spirv::Specialization> values(arena);
  for (const wavecc_specialisation* theirs : adoptList(list, count, "the list of specialisations")) {
    const wavecc_specialisation value = adopt(theirs, "wavecc_specialisation");
    values.push({value.id, value.bits});
  }
  return values.slice(0, values.size());
}

backend::Options adoptBackEndOptions(bool optimise, bool validate, uint32_t sgprLimit, uint32_t vgprLimit,
                                     const target::Chip& chip) {
  return {.optimise = optimise,
          .validate = validate,
          .sgprLimit = adoptLimit(sgprLimit, backend::kFewestSgprs, chip.limits.sgprs, "SGPRs"),
          .vgprLimit = adoptLimit(vgprLimit, backend::kFewestVgprs, chip.limits.vgprs, "VGPRs")};
}

uint32_t adoptAddressWindow(uint64_t window) {
  if (uint32_t(window)) throw BadArgument(fmt::format("the address window {:#x} is not a multiple of 4 GiB", window));
  return uint32_t(window >> 32);
}

Source adoptModule(const wavecc_module* theirs, Arena& arena) {
  const wavecc_module module = adopt(theirs, "wavecc_module");
  if (module.bytes && !module.data) throw BadArgument("wavecc_module::data is null");
  if (module.bytes > kLargestModule) failUnsupported(Origin::Unknown, "the module is larger than 256 MiB");
  switch (module.format) {
    case WAVECC_FORMAT_SPIRV: return {.words = alignedWords(module, arena)};
    case WAVECC_FORMAT_IR_TEXT: return {.isText = true, .text = {static_cast<const char*>(module.data), module.bytes}};
    default: failUnsupported(Origin::Unknown, "the module has the unknown format {}", module.format);
  }
}

std::span<const wavecc_stage* const> stagesOf(const wavecc_pipeline& pipeline) {
  const auto stages = adoptList(pipeline.stages, pipeline.stage_count, "wavecc_pipeline::stages");
  if (stages.empty()) throw BadArgument("the pipeline has no stage");
  if (stages.size() > kMostStages)
    throw BadArgument(fmt::format("the pipeline has {} stages, but can have at most {}", stages.size(), kMostStages));
  return stages;
}

uint32_t adoptOutputs(uint32_t outputs, const char* name) {
  requireKnownFlags(outputs, kKnownOutputs, name);
  return outputs;
}

Request adoptRequest(const wavecc_pipeline& pipeline, Arena& arena) {
  requireKnownFlags(pipeline.flags, WAVECC_PIPELINE_VALIDATE | WAVECC_PIPELINE_CACHED_ONLY | WAVECC_PIPELINE_TRAPS,
                    "wavecc_pipeline::flags");
  Request request{.chip = &adoptChip(pipeline.chip),
                  .layout = adoptLayout(pipeline.layout, arena),
                  .addressHigh = adoptAddressWindow(pipeline.address_window),
                  .outputs = adoptOutputs(pipeline.outputs, "wavecc_pipeline::outputs"),
                  .validate = (pipeline.flags & WAVECC_PIPELINE_VALIDATE) != 0,
                  .traps = (pipeline.flags & WAVECC_PIPELINE_TRAPS) != 0,
                  .graphics = pipeline.graphics ? adoptState(pipeline.graphics, arena) : nullptr};
  if (request.traps) requireTraps(*request.chip);
  Vector<StageRequest> stages(arena);
  for (const wavecc_stage* stage : stagesOf(pipeline)) stages.push(adoptStage(stage, request, arena));
  // Linking and merging mix the stages' code, so they have one effort.
  if (std::ranges::any_of(stages, [](const StageRequest& each) { return !each.backend.optimise; }))
    for (StageRequest& each : stages) each.reading.effort = ir::Effort::FoldConstants;
  request.stages = stages.slice(0, stages.size());
  return request;
}

}  // namespace wavecc::compiler
