#include "fuzz/compile.h"

#include <algorithm>

#include "object/code_object.h"
#include "runner/kernels.h"
#include "runner/request.h"
#include "support/diagnostic.h"

namespace wavecc::fuzz {
namespace {

constexpr uint32_t kAllOutputs =
    WAVECC_OUTPUT_STATISTICS | WAVECC_OUTPUT_SOURCE_MAP | WAVECC_OUTPUT_IR | WAVECC_OUTPUT_DISASSEMBLY;

const target::Chip& chipOf(Settings settings) { return target::chips()[settings.chip % target::chips().size()]; }

uint32_t waveSizeOf(Settings settings) {
  return settings.wave32 && chipOf(settings).has(target::Feature::Wave32) ? 32 : 64;
}

uint32_t valueIf(bool holds, uint32_t value) { return holds ? value : 0; }

Refusal judge(const runner::Compilation& compilation, bool hasCode, const std::string& chip) {
  const auto errors = std::ranges::count(compilation.diagnostics, WAVECC_LEVEL_ERROR, &runner::Diagnostic::level);
  const wavecc_status status = compilation.status;
  const bool blamesInput =
      status == WAVECC_INVALID_INPUT || status == WAVECC_UNSUPPORTED || status == WAVECC_INVALID_ARGUMENT;
  if (status == WAVECC_OK && hasCode && errors == 0) return {};
  if (blamesInput && !hasCode && errors == 1) return compilation.log();
  throw Fault(fmt::format("{} on {}: {}", wavecc_status_name(status), chip, compilation.log()));
}

}  // namespace

const runner::Compiler& sharedCompiler() {
  static const runner::Compiler compiler;
  return compiler;
}

Refusal compile(runner::Request request) {
  request.validate = true;
  const runner::Compilation compilation = sharedCompiler().compile(request);
  return judge(compilation, !compilation.executables.empty(), request.chip);
}

Refusal compileStages(std::span<const Bytes> modules, wavecc_format format, Settings settings) {
  runner::Request request{.chip = std::string(chipOf(settings).name),
                          .waveSize = waveSizeOf(settings),
                          .optimise = !settings.unoptimised,
                          .sgprLimit = valueIf(settings.fewestRegisters, WAVECC_FEWEST_SGPRS),
                          .vgprLimit = valueIf(settings.fewestRegisters, WAVECC_FEWEST_VGPRS),
                          .outputs = valueIf(settings.allOutputs, kAllOutputs)};
  if (settings.graphicsFlags) request.graphics = {.flags = settings.graphicsFlags | uint32_t{WAVECC_GRAPHICS_INFER}};
  const uint32_t flags = valueIf(settings.robustBuffers, WAVECC_STAGE_ROBUST_BUFFERS);
  for (size_t i = 0; i < modules.size(); ++i)
    runner::addStage(request, {.module = modules[i], .format = format, .stageFlags = flags}, i == 0);
  return compile(std::move(request));
}

Refusal compileKernels(std::vector<std::vector<uint32_t>> modules, Settings settings) {
  const runner::KernelRequest request{
      .modules = std::move(modules),
      .chip = std::string(chipOf(settings).name),
      .settings = {.flags = WAVECC_PROGRAM_VALIDATE | valueIf(settings.unoptimised, WAVECC_PROGRAM_NO_OPTIMISATION),
                   .wave_size = waveSizeOf(settings),
                   .sgpr_limit = valueIf(settings.fewestRegisters, WAVECC_FEWEST_SGPRS),
                   .vgpr_limit = valueIf(settings.fewestRegisters, WAVECC_FEWEST_VGPRS),
                   .outputs = valueIf(settings.allOutputs, kAllOutputs)}};
  const runner::KernelCompilation compilation = runner::compileKernels(sharedCompiler(), request);
  try {
    if (!compilation.codeObject.empty()) object::readCodeObject(compilation.codeObject);
  } catch (const Error& error) {
    throw Fault(fmt::format("the compiler's own code object is refused: {}", error.what()));
  }
  return judge(compilation, !compilation.codeObject.empty(), request.chip);
}

}  // namespace wavecc::fuzz
