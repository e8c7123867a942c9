#include "cli/shader.h"

#include <cstdlib>

#include "cli/failure.h"
#include "cli/output.h"
#include "cli/specialisations.h"
#include "object/code_object.h"
#include "object/container.h"

namespace wavecc::cli {

bool usesCache(const CompilerOptions& options) {
  const char* setting = std::getenv("WAVECC_NO_CACHE");
  return !options.noCache && !options.validate && !(setting && std::string_view(setting) == "1");
}

runner::Compiler createCompiler(const CompilerOptions& options) {
  const wavecc_compiler_options cached{.size = sizeof cached, .flags = WAVECC_COMPILER_DISK_CACHE};
  return runner::Compiler(usesCache(options) ? &cached : nullptr);
}

Shader::Shader(const frontend::Input& input, const Options& options, const runner::Compiler& compiler, Lines lines)
    : path_(input.path) {
  if (object::isElf(bytesOf(input.bytes)) || object::isContainer(bytesOf(input.bytes))) {
    failInvalid(Origin::Unknown, "the file is machine code already; disasm, check and run can take it");
  }
  if (frontend::kindOf(input) == frontend::InputKind::IrText) {
    request_.format = WAVECC_FORMAT_IR_TEXT;
    module_ = frontend::decodeText(input.bytes);
  } else {
    frontend::Options source = options.compiler.source;
    source.lineInformation = lines == Lines::Keep;
    const std::vector<uint32_t> words = frontend::toSpirv(input, source);
    module_ = charactersOf(std::as_bytes(std::span(words)));
  }

  request_.chip = options.target.gpu.value_or(request_.chip);
  request_.waveSize = options.target.waveSize.value_or(request_.waveSize);
  request_.entryPoint = options.compiler.entryPoint;
  request_.optimise = options.compiler.optimisationLevel != 0;
  request_.validate = options.compiler.validate;
  request_.sgprLimit = options.compiler.maxSgprs;
  request_.vgprLimit = options.compiler.maxVgprs;
  Specialisations given =
      parseSpecialisations(options.compiler.specialisations, std::array{bytesOf(module_)}, path_, compiler);
  request_.specialisations = std::move(given.values);
  warnings_ = std::move(given.warnings);
}

runner::Request Shader::request(uint32_t outputs) const {
  runner::Request result = request_;
  result.module = bytesOf(module_);
  result.outputs = outputs;
  return result;
}

const runner::Executable& Shader::executableOf(const runner::Compilation& compilation) const {
  if (compilation.status != WAVECC_OK) throw Failure(diagnostics(compilation));
  return compilation.executables.at(0);
}

std::string Shader::diagnostics(const runner::Compilation& compilation) const {
  std::string lines = warnings_;
  for (const runner::Diagnostic& diagnostic : compilation.diagnostics) {
    const std::string_view level = diagnostic.level == WAVECC_LEVEL_ERROR ? "error" : "warning";
    lines += diagnosticLine(path_, level, diagnostic.message, diagnostic.location.text());
  }
  return lines;
}

void printTraces(const runner::Compilation& compilation) {
  for (const runner::Trace& trace : compilation.traces) {
    printResult(fmt::format("// ---- after {} ----\n{}\n", trace.pass, trace.text));
  }
}

runner::Executable compileInput(const frontend::Input& input, const Options& options, uint32_t outputs) {
  if (options.inputs.size() > 1) failUsage("pipelines of several stages are not supported; give one input");
  const runner::Compiler compiler = createCompiler(options.compiler);
  const Shader shader(input, options, compiler, Shader::Lines::Keep);
  runner::Request request = shader.request(outputs);
  request.trace = options.compile.printIr == "all";
  const runner::Compilation compilation = compiler.compile(request);
  printTraces(compilation);
  const runner::Executable& executable = shader.executableOf(compilation);
  printDiagnostics(shader.diagnostics(compilation));
  return executable;
}

}  // namespace wavecc::cli
