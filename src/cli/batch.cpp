// wavecc batch
#include <sched.h>

#include <algorithm>
#include <atomic>
#include <ctime>
#include <filesystem>
#include <thread>

#include "cli/failure.h"
#include "cli/output.h"
#include "cli/program.h"
#include "cli/progress.h"
#include "cli/shader.h"
#include "cli/statistics.h"
#include "formats/manifest.h"

namespace wavecc::cli {
namespace {

namespace fs = std::filesystem;

struct Outcome {
  std::vector<formats::Row> rows;  // Code that compiled has them, even if it then failed its check.
  uint64_t microseconds = 0;
  std::string errors;
};

struct TimedCompilation {
  runner::Compilation compilation;
  uint64_t nanoseconds;
};

uint64_t threadNanoseconds() {
  timespec now{};
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
  return uint64_t(now.tv_sec) * 1'000'000'000 + now.tv_nsec;
}

TimedCompilation compileTimed(const runner::Compiler& compiler, const runner::Request& request) {
  const uint64_t start = threadNanoseconds();
  return {compiler.compile(request), threadNanoseconds() - start};
}

// Times what a driver would ask for: the code, without statistics, text or validation.
uint64_t leastTime(const runner::Compiler& compiler, const Shader& shader, uint32_t repeat) {
  runner::Request request = shader.request(0);
  request.validate = false;
  uint64_t least = UINT64_MAX;
  for (uint32_t run = 0; run < repeat; ++run) {
    const TimedCompilation timed = compileTimed(compiler, request);
    shader.executablesOf(timed.compilation);
    least = std::min(least, timed.nanoseconds);
  }
  return least;
}

void dump(const fs::path& folder, const std::string& name, const runner::Executable& executable) {
  const fs::path relative = fs::path(name).lexically_normal().relative_path();
  if (relative.empty() || *relative.begin() == "..") {
    failInvalid(Origin::Unknown, "the name '{}' is not that of a file inside the folder of --dump", name);
  }
  const fs::path stem = folder / relative;
  fs::create_directories(stem.parent_path());
  writeFile(stem.native() + ".s", executable.disassembly);
  writeFile(stem.native() + ".bin", charactersOf(std::as_bytes(std::span(executable.code))));
}

Outcome process(const formats::Pipeline& pipeline, const Options& options, const State& state,
                const runner::Compiler& compiler) {
  const BatchOptions& batch = options.batch;
  const std::string& path = pipeline.files[0];
  try {
    Shader shader(options, state, Shader::Lines::Omit);
    for (const std::string& file : pipeline.files) shader.addFile(file, pipeline.files.size());
    shader.specialise(compiler);
    const uint32_t text = batch.dumpFolder ? WAVECC_OUTPUT_DISASSEMBLY : 0;
    const TimedCompilation first = compileTimed(compiler, shader.request(WAVECC_OUTPUT_STATISTICS | text));
    const std::vector<runner::Executable>& executables = shader.executablesOf(first.compilation);

    const uint64_t nanoseconds = batch.repeat == 0 ? first.nanoseconds : leastTime(compiler, shader, batch.repeat);
    Outcome outcome{.microseconds = (nanoseconds + 999) / 1000};
    for (const runner::Executable& executable : executables) {
      const Program program = Program::of(executable);
      if (batch.dumpFolder)
        dump(*batch.dumpFolder, pipeline.name + (program.name.empty() ? "" : ".") + program.name, executable);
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
  const State state = stateOf(options.compiler);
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
    compiled += !outcome.rows.empty();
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
