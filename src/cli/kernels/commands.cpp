#include "cli/kernels/commands.h"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>

#include "cli/compile.h"
#include "cli/embedding/kernel_header.h"
#include "cli/output.h"
#include "cli/program.h"
#include "cli/shader.h"
#include "cli/statistics.h"

namespace wavecc::cli {
namespace {

// In quotes, unless it is plainly a symbol.
std::string symbolFor(std::string name) {
  if (std::ranges::all_of(name, [](unsigned char c) { return std::isalnum(c) || c == '_'; })) return name;
  std::ranges::replace_if(name, [](unsigned char c) { return c < ' ' || c == '"' || c == '\\'; }, '_');
  return '"' + name + '"';
}

std::string assemblyOf(const runner::KernelCompilation& compilation) {
  std::string text;
  for (const runner::Kernel& kernel : compilation.kernels)
    text += fmt::format("{}.p2align 8\n{}:\n{}", text.empty() ? "" : "\n", symbolFor(kernel.name), kernel.disassembly);
  return text;
}

}  // namespace

Status compileKernelsCommand(const frontend::Input& first, const Options& options) {
  const CompileOptions& wanted = options.compile;
  const runner::KernelCompilation compilation = compileKernelInputs(first, options, outputsFor(wanted));

  formats::Table table{.columns = statisticColumns(false)};
  for (const runner::Kernel& kernel : compilation.kernels) {
    printResult(kernel.ir + kernel.llvmIr);
    table.rows.push_back(statisticRow(options.input, {.name = kernel.name, .statistics = kernel.statistics}));
  }
  if (wanted.header) writeFile(*wanted.header, makeKernelHeader(compilation, *wanted.header));
  if (wanted.assembly || wanted.output) {
    writeFile(wanted.output.value_or("-"),
              wanted.assembly ? std::string_view(assemblyOf(compilation)) : charactersOf(compilation.codeObject));
  }
  printStatistics(table, wanted);
  return Status::Done;
}

Outcome processKernels(const frontend::Input& first, const formats::Pipeline& pipeline, const Options& options,
                       const runner::Compiler& compiler) {
  const BatchOptions& batch = options.batch;
  KernelSources sources(first, pipeline.files, options, compiler);
  runner::KernelRequest& request = sources.request();
  request.settings.outputs = WAVECC_OUTPUT_STATISTICS | (batch.dumpFolder ? WAVECC_OUTPUT_DISASSEMBLY : 0);
  runner::KernelCompilation compilation;
  Outcome outcome{.microseconds = leastMicroseconds(1, [&] { compilation = compileKernels(compiler, request); })};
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
