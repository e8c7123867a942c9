// wavecc compile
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

Status compileCommand(const Options& options) {
  const CompileOptions& wanted = options.compile;
  if (wanted.output) requireUsableOutput(*wanted.output, options.input);
  const bool givesNothingElse = !wanted.output && !wanted.assembly && wanted.printIr.empty();
  const bool givesStatistics = givesNothingElse || !wanted.statistics.empty();

  uint32_t outputs = 0;
  if (givesStatistics) outputs |= WAVECC_OUTPUT_STATISTICS;
  if (wanted.assembly) outputs |= WAVECC_OUTPUT_DISASSEMBLY;
  if (wanted.printIr == "final") outputs |= WAVECC_OUTPUT_IR;
  const runner::Executable executable = compileInput(frontend::readInput(options.input), options, outputs);

  printResult(executable.ir);
  const std::string output = wanted.output.value_or("-");
  if (wanted.assembly || wanted.output) {
    writeFile(output, wanted.assembly ? executable.disassembly : saveExecutable(executable));
  }
  if (givesStatistics) {
    const std::string text =
        formatStatistics({statisticColumns(false), {statisticRow(options.input, executable)}}, wanted.statistics);
    // After assembly, the whole output must still assemble.
    printResult(wanted.assembly && output == "-" ? asComments(text) : text);
  }
  return Status::Done;
}

}  // namespace wavecc::cli
