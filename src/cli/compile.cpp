// wavecc compile
#include "cli/bytes.h"
#include "cli/embedding/dependencies.h"
#include "cli/embedding/kernel_header.h"
#include "cli/embedding/shader_header.h"
#include "cli/failure.h"
#include "cli/kernels/assembly.h"
#include "cli/kernels/kernel_sources.h"
#include "cli/output.h"
#include "cli/shaders/saved_shader.h"
#include "cli/shaders/shader.h"
#include "cli/statistics.h"
#include "support/text.h"

namespace wavecc::cli {
namespace {

// Nothing is written until all of it has been made.
struct Products {
  std::string ir;
  std::string header;
  std::string code;  // Assembly, a container or a code object.
  std::string state;
  formats::Table statistics{statisticColumns(false)};
};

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

std::string assemblyOfShaders(const std::vector<runner::Executable>& executables) {
  std::string text;
  for (const runner::Executable& executable : executables) {
    if (executable.graphics) text.append(text.empty() ? "; " : "\n; ").append(executable.name).append("\n");
    text += executable.disassembly;
  }
  return text;
}

// A sum of WAVECC_OUTPUT_*.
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

Products productsOfShaders(const frontend::Input& first, const Options& options) {
  const CompileOptions& wanted = options.compile;
  const runner::Compilation compilation = compileInputs(first, options, outputsFor(wanted));
  const std::vector<runner::Executable>& executables = compilation.executables;
  Products products;
  for (const runner::Executable& executable : executables) {
    products.ir += executable.ir + executable.llvmIr;
    products.statistics.rows.push_back(statisticRow(options.input, executable));
  }
  if (wanted.header) products.header = makeShaderHeader(compilation, *wanted.header);
  if (wanted.assembly || wanted.output)
    products.code = wanted.assembly ? assemblyOfShaders(executables) : saveExecutables(executables);
  if (wanted.printState) products.state = formats::printState({executables.at(0).bindings, compilation.graphics});
  return products;
}

Products productsOfKernels(const frontend::Input& first, const Options& options) {
  const CompileOptions& wanted = options.compile;
  if (wanted.printState) failUsage("--print-state is for shaders");
  const runner::KernelCompilation compilation = compileKernelInputs(first, options, outputsFor(wanted));
  Products products;
  for (const runner::Kernel& kernel : compilation.kernels) {
    products.ir += kernel.ir + kernel.llvmIr;
    products.statistics.rows.push_back(
        statisticRow(options.input, {.name = kernel.name, .statistics = kernel.statistics}));
  }
  if (wanted.header) products.header = makeKernelHeader(compilation, *wanted.header);
  products.code = wanted.assembly ? assemblyOf(compilation) : std::string(charactersOf(compilation.codeObject));
  return products;
}

void deliver(const Products& products, const CompileOptions& wanted) {
  printResult(products.ir);
  if (wanted.header) writeFile(*wanted.header, products.header);
  if (wanted.assembly || wanted.output) writeFile(wanted.output.value_or("-"), products.code);
  printAfterCode(products.state, wanted);
  if (outputsFor(wanted) & WAVECC_OUTPUT_STATISTICS)
    printAfterCode(formatStatistics(products.statistics, wanted.statistics), wanted);
}

}  // namespace

Status compileCommand(const Options& options) {
  const CompileOptions& wanted = options.compile;
  if (wanted.printIr == "llvm" && options.target.backEnd.find("llvm") == std::string::npos)
    failUsage("--print-ir=llvm needs --backend llvm");
  if (wanted.dependencyFile && targetsOfRule(wanted).empty())
    failUsage("--depfile needs a file to be its target: give -o or --header");
  std::vector<std::string> outputs;
  for (const std::optional<std::string>& output : {wanted.output, wanted.header, wanted.dependencyFile})
    if (output) outputs.push_back(*output);
  requireUsableOutputs(outputs, options);

  std::vector<std::string> included;
  Options recording = options;
  recording.compiler.source.includedFiles = &included;
  const frontend::Input first = frontend::readInput(options.input);
  const Products products = (holdsKernels(first) ? productsOfKernels : productsOfShaders)(first, recording);
  for (const std::string& output : outputs) refuseToReplace(output, included);

  const std::string rules = wanted.dependencyFile ? makeDependencyRules(options, included) : "";
  deliver(products, wanted);
  if (wanted.dependencyFile) writeFile(*wanted.dependencyFile, rules);
  return Status::Done;
}

}  // namespace wavecc::cli
