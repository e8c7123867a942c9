#include "cli/kernels/commands.h"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>

#include "cli/compile.h"
#include "cli/embedding/kernel_header.h"
#include "cli/output.h"
#include "cli/shaders/shader.h"
#include "cli/statistics.h"

namespace wavecc::cli {
namespace {

// In quotes, unless it is plainly a symbol.
std::string symbolFor(std::string name) {
  if (std::ranges::all_of(name, [](unsigned char c) { return std::isalnum(c) || c == '_'; })) return name;
  std::ranges::replace_if(name, [](unsigned char c) { return c < ' ' || c == '"' || c == '\\'; }, '_');
  return '"' + name + '"';
}

}  // namespace

std::string assemblyOf(const runner::KernelCompilation& compilation) {
  std::string text;
  for (const runner::Kernel& kernel : compilation.kernels)
    text += fmt::format("{}.p2align 8\n{}:\n{}", text.empty() ? "" : "\n", symbolFor(kernel.name), kernel.disassembly);
  return text;
}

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

}  // namespace wavecc::cli
