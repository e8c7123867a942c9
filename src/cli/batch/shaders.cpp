#include "cli/batch/shaders.h"

#include <algorithm>

#include "cli/batch/kernels.h"
#include "cli/bytes.h"
#include "cli/failure.h"
#include "cli/output.h"
#include "cli/program.h"
#include "cli/shaders/occupancy.h"
#include "cli/shaders/shader.h"
#include "cli/statistics.h"
#include "formats/fossilize/pipeline.h"

namespace wavecc::cli {
namespace {

// It throws if the compilation has failed.
using Verdict = std::function<void(const runner::Compilation&)>;

void dump(const std::string& stem, const runner::Executable& executable) {
  writeFile(stem + ".s", executable.disassembly);
  writeFile(stem + ".bin", charactersOf(std::as_bytes(std::span(executable.code))));
}

// `subject` is what diagnostics call the pipeline.
Outcome measure(runner::Request request, const std::string& name, const std::string& subject, const Options& options,
                const runner::Compiler& compiler, const Verdict& requireSuccess) {
  const BatchOptions& batch = options.batch;
  request.outputs = WAVECC_OUTPUT_STATISTICS | (batch.dumpFolder ? WAVECC_OUTPUT_DISASSEMBLY : 0);
  runner::Compilation first;
  const auto compileFirst = [&] { first = compileForOccupancy(compiler, request, options.compiler.occupancy); };
  Outcome outcome{.microseconds = leastMicroseconds(1, compileFirst)};
  requireSuccess(first);

  // Times what a driver would ask for: the code, without statistics, text or validation.
  request.outputs = 0;
  request.validate = false;
  if (batch.repeat)
    outcome.microseconds = leastMicroseconds(batch.repeat, [&] { requireSuccess(compiler.compile(request)); });
  for (const runner::Executable& executable : first.executables) {
    const Program program = Program::of(executable);
    if (batch.dumpFolder)
      dump(dumpStem(*batch.dumpFolder, name + (program.name.empty() ? "" : ".") + program.name), executable);
    outcome.rows.push_back(statisticRow(name, executable, outcome.rows.empty() ? outcome.microseconds : 0));
    if (batch.check) outcome.errors += findProblems(program, subject, options.code.strict);
  }
  return outcome;
}

void requireRecordedSuccess(const runner::Compilation& compilation) {
  if (compilation.status == WAVECC_OK) return;
  const auto error = std::ranges::find(compilation.diagnostics, WAVECC_LEVEL_ERROR, &runner::Diagnostic::level);
  if (error == compilation.diagnostics.end())
    failInvalid(Origin::Unknown, "{}", wavecc_status_name(compilation.status));
  if (compilation.status == WAVECC_UNSUPPORTED) failUnsupported(Origin::Unknown, "{}", error->message);
  failInvalid(Origin(error->location.wordOffset), "{}", error->message);
}

}  // namespace

Outcome processFiles(const formats::Pipeline& pipeline, const Options& options, const formats::State& state,
                     const runner::Compiler& compiler) {
  const std::string& path = pipeline.files[0];
  try {
    const frontend::Input first = frontend::readInput(path);
    if (holdsKernels(first)) return processKernels(first, pipeline, options, compiler);
    if (options.batch.dumpFolder)
      refuseToReplace(dumpStem(*options.batch.dumpFolder, pipeline.name) + ".bin", pipeline.files);
    const Shader shader(first, pipeline.files, options, state, Shader::Lines::Omit, compiler);
    return measure(shader.request(0), pipeline.name, path, options, compiler,
                   [&](const runner::Compilation& compilation) { shader.executablesOf(compilation); });
  } catch (const std::exception& exception) {
    return {.errors = describe(exception, path)};
  }
}

Outcome processRecorded(const formats::fossilize::Archive& archive, const formats::fossilize::Entry& entry,
                        bool robustDevice, const runner::Request& base, const Options& options,
                        const runner::Compiler& compiler) {
  const std::string name = nameOf(entry);
  try {
    formats::fossilize::RecordedPipeline pipeline(archive, entry, robustDevice, base);
    return measure(pipeline.request(), name, name, options, compiler, requireRecordedSuccess);
  } catch (const std::exception& exception) {
    const auto* error = dynamic_cast<const Error*>(&exception);
    if (error && error->kind() == Error::Kind::Unsupported) return {.skipped = Outcome::Skip{name, error->what()}};
    return {.errors = describe(exception, name)};
  }
}

}  // namespace wavecc::cli
