#include "cli/shader.h"

#include <algorithm>
#include <cstdlib>

#include "cli/assignment.h"
#include "cli/failure.h"
#include "cli/output.h"
#include "cli/scalar.h"
#include "object/code_object.h"
#include "object/container.h"

namespace wavecc::cli {
namespace {

struct Constant {
  uint32_t id;
  std::string name;
  ScalarType type;
};

ScalarType typeOf(const wavecc_constant& constant) {
  using enum ScalarType::Kind;
  switch (constant.kind) {
    case WAVECC_SCALAR_BOOL: return {Boolean, constant.width};
    case WAVECC_SCALAR_SIGNED: return {Signed, constant.width};
    case WAVECC_SCALAR_FLOAT: return {Float, constant.width};
    default: return {Unsigned, constant.width};
  }
}

// A module that cannot be read has none, and compiling it tells why.
std::vector<Constant> constantsOf(const runner::Request& request, const runner::Compiler& compiler) {
  const auto collect = [](void* user, const wavecc_module_summary* summary) -> wavecc_status {
    for (const wavecc_constant* constant : std::span(summary->constants, summary->constant_count)) {
      static_cast<std::vector<Constant>*>(user)->push_back({constant->id, constant->name, typeOf(*constant)});
    }
    return WAVECC_OK;
  };
  std::vector<Constant> constants;
  const wavecc_module module{sizeof module, request.format, request.module.data(), request.module.size()};
  const wavecc_callbacks callbacks{.size = sizeof callbacks, .user = &constants, .summary = collect};
  wavecc_inspect(compiler.handle(), &module, &callbacks);
  return constants;
}

}  // namespace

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
  if (!options.compiler.specialisations.empty()) specialise(options.compiler.specialisations, compiler);
}

void Shader::specialise(const std::vector<std::string>& settings, const runner::Compiler& compiler) {
  const std::vector<Constant> constants = constantsOf(request(0), compiler);
  for (const std::string& text : settings) {
    const Assignment setting = Assignment::parse(text, "--spec takes ID=VALUE");
    const auto constant = std::ranges::find_if(constants, [&](const Constant& each) {
      return each.name == setting.key || each.id == parseCount(setting.key);
    });
    if (constant == constants.end()) {
      warnings_ += diagnosticLine(path_, "warning", fmt::format("there is no specialisation constant {}", setting.key));
      continue;
    }
    const std::optional<uint64_t> bits = constant->type.parse(setting.value);
    if (!bits) failUsage("--spec {}: '{}' is not a value of type {}", text, setting.value, constant->type.name());
    // The last setting of a constant counts.
    std::erase_if(request_.specialisations, [&](const auto& earlier) { return earlier.id == constant->id; });
    request_.specialisations.push_back({constant->id, *bits});
  }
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

runner::Executable compileInput(const frontend::Input& input, const Options& options, uint32_t outputs) {
  const runner::Compiler compiler = createCompiler(options.compiler);
  const Shader shader(input, options, compiler, Shader::Lines::Keep);
  runner::Request request = shader.request(outputs);
  request.trace = options.compile.printIr == "all";
  const runner::Compilation compilation = compiler.compile(request);
  // These matter most when a pass has failed.
  for (const runner::Trace& trace : compilation.traces) {
    printResult(fmt::format("// ---- after {} ----\n{}\n", trace.pass, trace.text));
  }
  const runner::Executable& executable = shader.executableOf(compilation);
  printDiagnostics(shader.diagnostics(compilation));
  return executable;
}

}  // namespace wavecc::cli
