// wavecc batch
#include <sched.h>

#include <algorithm>
#include <atomic>
#include <filesystem>
#include <thread>

#include "cli/failure.h"
#include "cli/kernels/commands.h"
#include "cli/output.h"
#include "cli/program.h"
#include "cli/progress.h"
#include "cli/shader.h"
#include "cli/statistics.h"
#include "formats/manifest.h"

namespace wavecc::cli {
namespace {

void dump(const std::string& stem, const runner::Executable& executable) {
  writeFile(stem + ".s", executable.disassembly);
  writeFile(stem + ".bin", charactersOf(std::as_bytes(std::span(executable.code))));
}

Outcome process(const formats::Pipeline& pipeline, const Options& options, const State& state,
                const runner::Compiler& compiler) {
  const BatchOptions& batch = options.batch;
  const std::string& path = pipeline.files[0];
  try {
    if (const frontend::Input input = frontend::readInput(path); holdsKernels(input))
      return processKernels(input, pipeline, options, compiler);
    Shader shader(options, state, Shader::Lines::Omit);
    for (const std::string& file : pipeline.files) shader.addFile(file, pipeline.files.size());
    shader.specialise(compiler);
    const uint32_t text = batch.dumpFolder ? WAVECC_OUTPUT_DISASSEMBLY : 0;
    runner::Request request = shader.request(WAVECC_OUTPUT_STATISTICS | text);
    runner::Compilation first;
    Outcome outcome{.microseconds = leastMicroseconds(1, [&] { first = compiler.compile(request); })};
    const std::vector<runner::Executable>& executables = shader.executablesOf(first);

    // Times what a driver would ask for: the code, without statistics, text or validation.
    request.outputs = 0;
    request.validate = false;
    if (batch.repeat)
      outcome.microseconds = leastMicroseconds(batch.repeat, [&] { shader.executablesOf(compiler.compile(request)); });
    for (const runner::Executable& executable : executables) {
      const Program program = Program::of(executable);
      if (batch.dumpFolder)
        dump(dumpStem(*batch.dumpFolder, pipeline.name + (program.name.empty() ? "" : ".") + program.name), executable);
      outcome.rows.push_back(statisticRow(pipeline.name, executable, outcome.rows.empty() ? outcome.microseconds : 0));
      if (batch.check) outcome.errors += findProblems(program, path, options.code.strict);
    }
    return outcome;
  } catch (const std::exception& exception) {
    return {.errors = describe(exception, path)};
  }
}

// In a container, these may be fewer than the machine has.
uint32_t usableCores() {
  cpu_set_t cores;
  return sched_getaffinity(0, sizeof cores, &cores) == 0 ? CPU_COUNT(&cores) : 1;
}

std::vector<Outcome> processAll(const std::vector<formats::Pipeline>& pipelines, const Options& options) {
  State state = stateOf(options.compiler);
  // A manifest's line is all of a pipeline, where a file that was merely found may be any part of one.
  if (!std::filesystem::is_directory(options.input) &&
      frontend::kindOfName(options.input) == frontend::InputKind::Unknown) {
    if (!state.graphics) state.graphics = {.flags = WAVECC_GRAPHICS_INFER};
    if (state.graphics->flags & WAVECC_GRAPHICS_INFER) state.graphics->flags |= WAVECC_GRAPHICS_WHOLE_PIPELINE;
  }
  std::vector<Outcome> outcomes(pipelines.size());
  Progress progress(pipelines.size());
  std::atomic<size_t> next = 0;
  const auto work = [&](const runner::Compiler& compiler) {
    for (size_t index = next++; index < pipelines.size(); index = next++) {
      outcomes[index] = process(pipelines[index], options, state, compiler);
      progress.finishOne(outcomes[index].errors);
    }
  };
  std::vector<std::jthread> threads(
      std::min<size_t>(options.threads ? options.threads : usableCores(), outcomes.size()));
  for (std::jthread& thread : threads) thread = std::jthread(work, createCompiler(options.compiler));
  threads.clear();
  return outcomes;
}

}  // namespace

Status batchCommand(const Options& options) {
  const std::optional<std::string>& csv = options.batch.csv;
  if (csv) requireUsableOutput(*csv, options.input);
  const std::vector<formats::Pipeline> pipelines = formats::findPipelines(options.input);
  if (pipelines.empty()) failInvalid(Origin::Unknown, "there are no shaders in it");

  formats::Table table{.columns = statisticColumns(true)};
  size_t compiled = 0;
  size_t failures = 0;
  uint64_t microseconds = 0;
  for (const Outcome& outcome : processAll(pipelines, options)) {
    table.rows.insert(table.rows.end(), outcome.rows.begin(), outcome.rows.end());
    compiled += !outcome.rows.empty() || outcome.errors.empty();  // A program may have no kernel.
    failures += !outcome.errors.empty();
    microseconds += outcome.microseconds;
  }
  writeFile(csv.value_or("-"), csv ? formats::toCsv(table) : formats::toText(table));
  printDiagnostics(fmt::format("{} of {} pipelines compiled in {:.3f} s of CPU time{}; {} failed\n", compiled,
                               pipelines.size(), double(microseconds) / 1e6,
                               usesCache(options.compiler) ? " with the cache (see --no-cache)" : "", failures));
  return failures == 0 ? Status::Done : Status::Failed;
}

}  // namespace wavecc::cli
