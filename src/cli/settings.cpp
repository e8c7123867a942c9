#include "cli/settings.h"

#include <algorithm>
#include <cstdlib>

#include "cli/failure.h"
#include "support/text.h"

namespace wavecc::cli {

std::string valueFor(std::string_view values, size_t input, size_t inputCount, const char* option) {
  const auto commas = size_t(std::ranges::count(values, ','));
  if (commas == 0) return std::string(values);
  if (commas + 1 != inputCount) failUsage("{} has {} values for {} inputs", option, commas + 1, inputCount);
  for (; input > 0; --input) popUntil(values, ',');
  return std::string(popUntil(values, ','));
}

bool choosesLlvm(const TargetOptions& options, size_t input, size_t inputCount) {
  if (options.backEnd == kBothBackEnds) failUsage("--backend both is for run and report");
  return valueFor(options.backEnd, input, inputCount, "--backend") == "llvm";
}

bool usesCache(const CompilerOptions& options) {
  const char* setting = std::getenv("WAVECC_NO_CACHE");
  return !options.noCache && !options.validate && !(setting && std::string_view(setting) == "1");
}

runner::Compiler createCompiler(const CompilerOptions& options) {
  const wavecc_compiler_options cached{.size = sizeof cached, .flags = WAVECC_COMPILER_DISK_CACHE};
  return runner::Compiler(usesCache(options) ? &cached : nullptr);
}

formats::State stateOf(const CompilerOptions& options) {
  formats::State state;
  if (const std::optional<std::string>& path = options.stateFile)
    state =
        aboutFile(*path, [&] { return formats::parseState(frontend::decodeText(frontend::readInput(*path).bytes)); });
  if (!options.discardDemotes && !options.zeroNanColours) return state;
  if (!state.graphics) state.graphics = {.flags = WAVECC_GRAPHICS_INFER};
  if (options.discardDemotes) state.graphics->flags |= WAVECC_GRAPHICS_DISCARD_DEMOTES;
  if (options.zeroNanColours) state.graphics->flags |= WAVECC_GRAPHICS_ZERO_NAN_COLOURS;
  return state;
}

runner::Request requestFor(const Options& options, const formats::State& state) {
  runner::Request request;
  request.chip = options.target.gpu.value_or(request.chip);
  request.waveSize = options.target.waveSize.value_or(0);  // IR text may state its own.
  request.optimise = options.compiler.optimisationLevel != 0;
  request.validate = options.compiler.validate;
  request.sgprLimit = options.compiler.maxSgprs;
  request.vgprLimit = options.compiler.maxVgprs;
  request.layout = state.layout;
  request.graphics = state.graphics;
  return request;
}

}  // namespace wavecc::cli
