#include "runner/compiler.h"

#include <algorithm>
#include <new>

#include "runner/callbacks.h"

namespace wavecc::runner {
namespace {

wavecc_compiler* createCompiler(const wavecc_compiler_options* options) {
  wavecc_compiler* compiler = nullptr;
  if (wavecc_create_compiler(options, &compiler) != WAVECC_OK) throw std::bad_alloc();
  return compiler;
}

uint32_t stageOf(const wavecc_location& location, const Compilation& compilation) {
  return location.stage ? uint32_t(location.stage - compilation.firstStage) : 0;
}

// A stage in the C API's form. It points into itself.
struct StageRecords {
  std::vector<wavecc_specialisation> specialisations;
  std::vector<const wavecc_specialisation*> list;
  wavecc_module module;

  // `Source` is a Stage, or the Request for its first.
  template <typename Source>
  wavecc_stage fill(const Source& source, const Request& request) {
    specialisations = recordsOf(source.specialisations);
    list = listOf(specialisations);
    module = {sizeof module, source.format, source.module.data(), source.module.size()};
    return {.flags = source.stageFlags | (request.optimise ? 0 : uint32_t{WAVECC_STAGE_NO_OPTIMISATION}) |
                     (source.usesLlvm ? uint32_t{WAVECC_STAGE_LLVM} : 0),
            .module = &module,
            .entry_point = source.entryPoint.empty() ? nullptr : source.entryPoint.c_str(),
            .specialisations = list.data(),
            .specialisation_count = uint32_t(list.size()),
            .wave_size = source.requiredWaveSize ? source.requiredWaveSize : request.waveSize,
            .sgpr_limit = request.sgprLimit,
            .vgpr_limit = request.vgprLimit};
  }
};

}  // namespace

std::vector<wavecc_specialisation> recordsOf(std::span<const Specialisation> specialisations) {
  std::vector<wavecc_specialisation> records;
  records.reserve(specialisations.size());
  for (const auto [id, bits] : specialisations) records.push_back({.id = id, .bits = bits});
  return records;
}

wavecc_callbacks callbacksInto(Compilation& compilation, bool trace, bool timesPasses) {
  wavecc_callbacks callbacks{.size = sizeof callbacks, .user = &compilation};
  callbacks.diagnostic = [](void* user, const wavecc_diagnostic* diagnostic) {
    Compilation& target = *static_cast<Compilation*>(user);
    const wavecc_location& location = *diagnostic->location;
    target.diagnostics.push_back(
        {diagnostic->level, diagnostic->message, Location::copyOf(location), stageOf(location, target)});
  };
  callbacks.executable = [](void* user, const wavecc_executable* executable) -> wavecc_status {
    Compilation& target = *static_cast<Compilation*>(user);
    Executable& copy = target.executables.emplace_back(Executable::copyOf(*executable));
    for (size_t i = 0; i < copy.sourceMap.size(); ++i)
      copy.sourceMap[i].stage = stageOf(*executable->source_map[i]->location, target);
    if (executable->graphics && !target.graphics) target.graphics = GraphicsState::copyOf(*executable->graphics->state);
    return WAVECC_OK;
  };
  if (trace)
    callbacks.trace = [](void* user, const wavecc_trace* step) {
      static_cast<Compilation*>(user)->traces.push_back({step->pass, step->text, step->stages});
    };
  if (timesPasses)
    callbacks.timing = [](void* user, const wavecc_timing* timing) {
      std::vector<PassTime>& times = static_cast<Compilation*>(user)->passTimes;
      const auto known = std::ranges::find(times, timing->pass, &PassTime::pass);
      (known != times.end() ? *known : times.emplace_back(PassTime{timing->pass})).nanoseconds += timing->nanoseconds;
    };
  return callbacks;
}

std::string Compilation::log() const {
  std::string text;
  for (const Diagnostic& diagnostic : diagnostics) {
    if (const std::string place = diagnostic.location.text(); !place.empty()) text += place + ": ";
    text += diagnostic.level == WAVECC_LEVEL_ERROR ? "error: " : "warning: ";
    text += diagnostic.message + '\n';
  }
  return text;
}

Compiler::Compiler(const wavecc_compiler_options* options)
    : handle_(createCompiler(options), wavecc_destroy_compiler) {}

Compilation Compiler::compile(const Request& request) const {
  std::vector<StageRecords> records(1 + request.otherStages.size());
  std::vector stages = {records[0].fill(request, request)};
  for (const Stage& other : request.otherStages) stages.push_back(records[stages.size()].fill(other, request));
  const std::vector<const wavecc_stage*> stageList = listOf(stages);

  std::vector<wavecc_binding> bindings = request.layout.value_or(std::vector<wavecc_binding>());
  const std::vector<const wavecc_binding*> bindingList = listOf(bindings);
  const wavecc_layout layout{sizeof layout, uint32_t(bindingList.size()), bindingList.data()};

  GraphicsState given = request.graphics.value_or(GraphicsState());
  const std::vector<const wavecc_vertex_attribute*> attributes = listOf(given.attributes);
  const std::vector<const wavecc_colour_target*> targets = listOf(given.targets);
  const wavecc_graphics_state graphics{.size = sizeof graphics,
                                       .flags = given.flags,
                                       .attributes = attributes.data(),
                                       .targets = targets.data(),
                                       .attribute_count = uint32_t(attributes.size()),
                                       .target_count = uint32_t(targets.size()),
                                       .topology = given.topology,
                                       .patch_control_points = given.patchControlPoints,
                                       .samples = given.samples,
                                       .rasterised_stream = given.rasterisedStream};

  const wavecc_pipeline pipeline{.size = sizeof pipeline,
                                 .flags = request.validate ? uint32_t{WAVECC_PIPELINE_VALIDATE} : 0,
                                 .chip = request.chip.c_str(),
                                 .stages = stageList.data(),
                                 .stage_count = uint32_t(stageList.size()),
                                 .outputs = request.outputs,
                                 .layout = request.layout ? &layout : nullptr,
                                 .address_window = request.addressWindow,
                                 .graphics = request.graphics ? &graphics : nullptr};

  Compilation compilation{.firstStage = stages.data()};
  const wavecc_callbacks callbacks = callbacksInto(compilation, request.trace, request.timesPasses);
  compilation.status = wavecc_compile(handle(), &pipeline, &callbacks);
  compilation.firstStage = nullptr;
  return compilation;
}

}  // namespace wavecc::runner
