#include "cli/batch/kernels.h"

#include "cli/bytes.h"
#include "cli/kernels/assembly.h"
#include "cli/output.h"
#include "cli/program.h"
#include "cli/shaders/occupancy.h"
#include "cli/statistics.h"

namespace wavecc::cli {

Outcome processKernels(const frontend::Input& first, const formats::Pipeline& pipeline, const Options& options,
                       const runner::Compiler& compiler) {
  const BatchOptions& batch = options.batch;
  KernelSources sources(first, pipeline.files, options, compiler);
  runner::KernelRequest& request = sources.request();
  request.settings.outputs = WAVECC_OUTPUT_STATISTICS | (batch.dumpFolder ? WAVECC_OUTPUT_DISASSEMBLY : 0);
  runner::KernelCompilation compilation;
  const auto compileFirst = [&] { compilation = compileForOccupancy(compiler, request, options.compiler.occupancy); };
  Outcome outcome{.microseconds = leastMicroseconds(1, compileFirst)};
  sources.requireSuccess(compilation);

  request.settings.outputs = 0;
  request.settings.flags &= ~uint32_t{WAVECC_PROGRAM_VALIDATE};
  if (batch.repeat)
    outcome.microseconds =
        leastMicroseconds(batch.repeat, [&] { sources.requireSuccess(compileKernels(compiler, request)); });

  if (batch.dumpFolder) {
    const std::string stem = dumpStem(*batch.dumpFolder, pipeline.name);
    writeFile(stem + ".s", assemblyOf(compilation));
    writeFile(stem + ".hsaco", charactersOf(compilation.codeObject));
  }
  for (const runner::Kernel& kernel : compilation.kernels) {
    outcome.rows.push_back(statisticRow(pipeline.name, {.name = kernel.name, .statistics = kernel.statistics},
                                        outcome.rows.empty() ? outcome.microseconds : 0));
    const Program program{kernel.name, target::findChip(compilation.chip), kernel.waveSize, kernel.code};
    if (batch.check) outcome.errors += findProblems(program, first.path, options.code.strict);
  }
  return outcome;
}

}  // namespace wavecc::cli
