#include "runner/compiler.h"

#include <new>

#include "runner/callbacks.h"

namespace wavecc::runner {
namespace {

wavecc_compiler* createCompiler(const wavecc_compiler_options* options) {
  wavecc_compiler* compiler = nullptr;
  if (wavecc_create_compiler(options, &compiler) != WAVECC_OK) throw std::bad_alloc();
  return compiler;
}

}  // namespace

std::vector<wavecc_specialisation> recordsOf(std::span<const Specialisation> specialisations) {
  std::vector<wavecc_specialisation> records;
  records.reserve(specialisations.size());
  for (const auto [id, bits] : specialisations) records.push_back({.id = id, .bits = bits});
  return records;
}

wavecc_callbacks callbacksInto(Compilation& compilation, bool trace) {
  wavecc_callbacks callbacks{.size = sizeof callbacks, .user = &compilation};
  callbacks.diagnostic = [](void* user, const wavecc_diagnostic* diagnostic) {
    static_cast<Compilation*>(user)->diagnostics.push_back(
        {diagnostic->level, diagnostic->message, Location::copyOf(*diagnostic->location)});
  };
  callbacks.executable = [](void* user, const wavecc_executable* executable) -> wavecc_status {
    static_cast<Compilation*>(user)->executables.push_back(Executable::copyOf(*executable));
    return WAVECC_OK;
  };
  if (trace)
    callbacks.trace = [](void* user, const wavecc_trace* step) {
      static_cast<Compilation*>(user)->traces.push_back({step->pass, step->text});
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
  std::vector<wavecc_specialisation> specialisations = recordsOf(request.specialisations);
  const std::vector<const wavecc_specialisation*> specialisationList = listOf(specialisations);

  std::vector<wavecc_binding> bindings = request.layout.value_or(std::vector<wavecc_binding>());
  const std::vector<const wavecc_binding*> bindingList = listOf(bindings);
  const wavecc_layout layout{sizeof layout, uint32_t(bindingList.size()), bindingList.data()};

  const wavecc_module module{sizeof module, request.format, request.module.data(), request.module.size()};
  const wavecc_stage stage{.size = sizeof stage,
                           .flags = request.optimise ? 0 : uint32_t{WAVECC_STAGE_NO_OPTIMISATION},
                           .module = &module,
                           .entry_point = request.entryPoint.empty() ? nullptr : request.entryPoint.c_str(),
                           .specialisations = specialisationList.data(),
                           .specialisation_count = uint32_t(specialisationList.size()),
                           .wave_size = request.waveSize,
                           .sgpr_limit = request.sgprLimit,
                           .vgpr_limit = request.vgprLimit};
  const std::array stages = {&stage};
  const wavecc_pipeline pipeline{.size = sizeof pipeline,
                                 .flags = request.validate ? uint32_t{WAVECC_PIPELINE_VALIDATE} : 0,
                                 .chip = request.chip.c_str(),
                                 .stages = stages.data(),
                                 .stage_count = stages.size(),
                                 .outputs = request.outputs,
                                 .layout = request.layout ? &layout : nullptr,
                                 .address_window = request.addressWindow};

  Compilation compilation;
  const wavecc_callbacks callbacks = callbacksInto(compilation, request.trace);
  compilation.status = wavecc_compile(handle(), &pipeline, &callbacks);
  return compilation;
}

}  // namespace wavecc::runner
