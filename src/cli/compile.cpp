// wavecc compile
#include "cli/compile.h"

#include "cli/embedding/dependencies.h"
#include "cli/embedding/shader_header.h"
#include "cli/failure.h"
#include "cli/kernels/commands.h"
#include "cli/output.h"
#include "cli/shaders/saved_shader.h"
#include "cli/shaders/shader.h"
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

// After assembly, the whole output must still assemble.
void printAfterCode(const std::string& text, const CompileOptions& wanted) {
  printResult(wanted.assembly && wanted.output.value_or("-") == "-" ? asComments(text) : text);
}

std::string assemblyOf(const std::vector<runner::Executable>& executables) {
  std::string text;
  for (const runner::Executable& executable : executables) {
    if (executable.graphics) text.append(text.empty() ? "; " : "\n; ").append(executable.name).append("\n");
    text += executable.disassembly;
  }
  return text;
}

}  // namespace

uint32_t outputsFor(const CompileOptions& wanted) {
  const bool givesNothingElse =
      !wanted.output && !wanted.header && !wanted.assembly && wanted.printIr.empty() && !wanted.printState;
  uint32_t outputs = 0;
  if (givesNothingElse || !wanted.statistics.empty()) outputs |= WAVECC_OUTPUT_STATISTICS;
  if (wanted.assembly) outputs |= WAVECC_OUTPUT_DISASSEMBLY;
  if (wanted.printIr == "final") outputs |= WAVECC_OUTPUT_IR;
  if (wanted.printIr == "llvm") outputs |= WAVECC_OUTPUT_LLVM_IR;
  return outputs;
}

void printStatistics(const formats::Table& table, const CompileOptions& wanted) {
  if (!(outputsFor(wanted) & WAVECC_OUTPUT_STATISTICS)) return;
  printAfterCode(formatStatistics(table, wanted.statistics), wanted);
}

Status compileCommand(const Options& options) {
  const CompileOptions& wanted = options.compile;
  if (wanted.dependencyFile && !options.compiler.source.includedFiles)
    return compileWithDependencies(options, compileCommand);
  if (wanted.printIr == "llvm" && options.target.backEnd.find("llvm") == std::string::npos)
    failUsage("--print-ir=llvm needs --backend llvm");
  for (const std::string& input : options.inputs)
    for (const std::optional<std::string>& output : {wanted.output, wanted.header})
      if (output) requireUsableOutput(*output, input);
  const frontend::Input input = frontend::readInput(options.input);
  if (holdsKernels(input)) {
    if (wanted.printState || options.compiler.stateFile) failUsage("--state and --print-state are for shaders");
    return compileKernelsCommand(input, options);
  }
  const runner::Compilation compilation = compileInputs(input, options, outputsFor(wanted));
  const std::vector<runner::Executable>& executables = compilation.executables;

  formats::Table table{statisticColumns(false)};
  for (const runner::Executable& executable : executables) {
    printResult(executable.ir + executable.llvmIr);
    table.rows.push_back(statisticRow(options.input, executable));
  }
  if (wanted.header) writeFile(*wanted.header, makeShaderHeader(compilation, *wanted.header));
  if (wanted.assembly || wanted.output) {
    writeFile(wanted.output.value_or("-"), wanted.assembly ? assemblyOf(executables) : saveExecutables(executables));
  }
  if (wanted.printState)
    printAfterCode(formats::printState({executables.at(0).bindings, compilation.graphics}), wanted);
  printStatistics(table, wanted);
  return Status::Done;
}

}  // namespace wavecc::cli
