// wavecc compile
#include "cli/compile.h"

#include "cli/failure.h"
#include "cli/kernels/kernel_sources.h"
#include "cli/output.h"
#include "cli/saved_shader.h"
#include "cli/shader.h"
#include "cli/statistics.h"
#include "support/text.h"

namespace wavecc::cli {
namespace {

std::string formatStatistics(const formats::Table& table, std::string_view form) {
  if (form == "json") return formats::toJson(table);
  return form == "csv" ? formats::toCsv(table) : formats::toTransposedText(table);
}

std::string asComments(std::string_view text) {
  std::string comments;
  while (!text.empty()) comments.append("; ").append(popUntil(text, '\n')).append("\n");
  return comments;
}

}  // namespace

uint32_t outputsFor(const CompileOptions& wanted) {
  const bool givesNothingElse = !wanted.output && !wanted.header && !wanted.assembly && wanted.printIr.empty();
  uint32_t outputs = 0;
  if (givesNothingElse || !wanted.statistics.empty()) outputs |= WAVECC_OUTPUT_STATISTICS;
  if (wanted.assembly) outputs |= WAVECC_OUTPUT_DISASSEMBLY;
  if (wanted.printIr == "final") outputs |= WAVECC_OUTPUT_IR;
  return outputs;
}

void printStatistics(const formats::Table& table, const CompileOptions& wanted) {
  if (!(outputsFor(wanted) & WAVECC_OUTPUT_STATISTICS)) return;
  const std::string text = formatStatistics(table, wanted.statistics);
  // After assembly, the whole output must still assemble.
  printResult(wanted.assembly && wanted.output.value_or("-") == "-" ? asComments(text) : text);
}

Status compileCommand(const Options& options) {
  const CompileOptions& wanted = options.compile;
  if (wanted.output) requireUsableOutput(*wanted.output, options.input);
  const frontend::Input input = frontend::readInput(options.input);
  if (holdsKernels(input)) return compileKernelsCommand(input, options);
  if (wanted.header) failUsage("--header is for kernels");
  const runner::Executable executable = compileInput(input, options, outputsFor(wanted));

  printResult(executable.ir);
  if (wanted.assembly || wanted.output) {
    writeFile(wanted.output.value_or("-"), wanted.assembly ? executable.disassembly : saveExecutable(executable));
  }
  printStatistics({statisticColumns(false), {statisticRow(options.input, executable)}}, wanted);
  return Status::Done;
}

}  // namespace wavecc::cli
