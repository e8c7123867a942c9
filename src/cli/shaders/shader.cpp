#include "cli/shaders/shader.h"

#include "cli/bytes.h"
#include "cli/failure.h"
#include "cli/output.h"
#include "cli/settings.h"
#include "cli/shaders/occupancy.h"
#include "cli/shaders/saved_shader.h"
#include "cli/shaders/specialisations.h"
#include "formats/table.h"
#include "runner/request.h"

namespace wavecc::cli {
namespace {

std::string describeStages(wavecc_stage_kind stages) {
  constexpr const char* kNames[] = {"", "", "vertex", "control", "evaluation", "geometry", "fragment"};
  std::string text;
  for (unsigned bit = 0; bit < std::size(kNames); ++bit)
    if ((stages >> bit & 1) && *kNames[bit]) text.append(text.empty() ? ", for " : " and ").append(kNames[bit]);
  return text;
}

}  // namespace

Shader::Shader(const frontend::Input& first, std::span<const std::string> paths, const Options& options,
               const formats::State& state, Lines lines, const runner::Compiler& compiler)
    : options_(options.compiler), lines_(lines), request_(requestFor(options, state)) {
  for (const std::string& path : paths) {
    const bool usesLlvm = choosesLlvm(options.target, modules_.size(), paths.size());
    const frontend::Input input = modules_.empty() ? first : aboutFile(path, [&] { return frontend::readInput(path); });
    modules_.push_back(aboutFile(input.path, [&] { return translate(input, paths.size()); }));
    modules_.back().stage.usesLlvm = usesLlvm;
  }
  specialise(compiler);
}

Shader::Module Shader::translate(const frontend::Input& input, size_t stageCount) const {
  if (isMachineCode(input)) {
    failInvalid(Origin::Unknown, "the file is machine code already; disasm, check and run can take it");
  }
  if (input.bytes.empty()) failInvalid(Origin::Unknown, "the file is empty");
  const std::string entryPoint = valueFor(options_.entryPoint, modules_.size(), stageCount, "--entry");
  if (frontend::kindOf(input) == frontend::InputKind::IrText) {
    return {input.path, frontend::decodeText(input.bytes), {.format = WAVECC_FORMAT_IR_TEXT}};
  }
  frontend::Options source = options_.source;
  source.lineInformation = lines_ == Lines::Keep;
  source.entryPoint = entryPoint;
  source.stage = valueFor(options_.stage, modules_.size(), stageCount, "--stage");
  if (!source.stage.empty() && frontend::glslStageOf("." + source.stage).empty()) {
    failUsage("--stage takes vert, tesc, tese, geom, frag or comp, and not '{}'", source.stage);
  }
  const std::vector<uint32_t> words = frontend::toSpirv(input, source);
  return {input.path, std::string(charactersOf(std::as_bytes(std::span(words)))), {.entryPoint = entryPoint}};
}

void Shader::specialise(const runner::Compiler& compiler) {
  std::vector<std::span<const std::byte>> all;
  for (Module& module : modules_) {
    const std::array own = {all.emplace_back(bytesOf(module.bytes))};
    module.stage.specialisations = parseSpecialisations(options_.specialisations, own, module.path, compiler).values;
  }
  warnings_ = parseSpecialisations(options_.specialisations, all, modules_[0].path, compiler).warnings;
}

runner::Request Shader::request(uint32_t outputs) const {
  runner::Request result = request_;
  result.outputs = outputs;
  for (const Module& module : modules_) {
    runner::Stage stage = module.stage;
    stage.module = bytesOf(module.bytes);
    addStage(result, std::move(stage), &module == modules_.data());
  }
  return result;
}

const std::vector<runner::Executable>& Shader::executablesOf(const runner::Compilation& compilation) const {
  if (compilation.status != WAVECC_OK) throw Failure(diagnostics(compilation));
  return compilation.executables;
}

std::string Shader::diagnostics(const runner::Compilation& compilation) const {
  std::string lines = warnings_;
  for (const runner::Diagnostic& diagnostic : compilation.diagnostics) {
    const std::string_view level = diagnostic.level == WAVECC_LEVEL_ERROR ? "error" : "warning";
    lines += diagnosticLine(modules_.at(diagnostic.stage).path, level, diagnostic.message, diagnostic.location.text());
  }
  return lines;
}

void printTraces(const runner::Compilation& compilation) {
  for (const runner::Trace& trace : compilation.traces) {
    printResult(fmt::format("// ---- after {}{} ----\n{}\n", trace.pass, describeStages(trace.stages), trace.text));
  }
  formats::Table times{.columns = {"Pass", "Microseconds"}};
  for (const auto& [pass, nanoseconds] : compilation.passTimes)
    times.rows.push_back({pass, (nanoseconds + 500) / 1000});
  if (!times.rows.empty()) printDiagnostics(formats::toText(times));
}

runner::Compilation compileInputs(const frontend::Input& first, const Options& options, uint32_t outputs) {
  const runner::Compiler compiler = createCompiler(options.compiler);
  const Shader shader(first, options.inputs, options, stateOf(options.compiler), Shader::Lines::Keep, compiler);
  runner::Request request = shader.request(outputs);
  request.trace = options.compile.printIr == "all";
  request.timesPasses = options.compile.timePasses;
  const runner::Compilation compilation = compileForOccupancy(compiler, request, options.compiler.occupancy);
  printTraces(compilation);
  shader.executablesOf(compilation);
  printDiagnostics(shader.diagnostics(compilation));
  return compilation;
}

}  // namespace wavecc::cli
