#include "cli/shaders/shader.h"

#include <algorithm>
#include <cstdlib>

#include "cli/failure.h"
#include "cli/output.h"
#include "cli/shaders/occupancy.h"
#include "cli/shaders/specialisations.h"
#include "formats/table.h"
#include "object/code_object.h"
#include "object/container.h"
#include "runner/request.h"
#include "support/text.h"

namespace wavecc::cli {
namespace {

// An option's value for one input: its only one, or that input's in a list.
std::string valueFor(std::string_view values, size_t index, size_t count, const char* option) {
  const auto commas = size_t(std::ranges::count(values, ','));
  if (commas == 0) return std::string(values);
  if (commas + 1 != count) failUsage("{} has {} values for {} inputs", option, commas + 1, count);
  for (; index > 0; --index) popUntil(values, ',');
  return std::string(popUntil(values, ','));
}

std::string describeStages(wavecc_stage_kind stages) {
  constexpr const char* kNames[] = {"", "", "vertex", "control", "evaluation", "geometry", "fragment"};
  std::string text;
  for (unsigned bit = 0; bit < std::size(kNames); ++bit)
    if ((stages >> bit & 1) && *kNames[bit]) text.append(text.empty() ? ", for " : " and ").append(kNames[bit]);
  return text;
}

}  // namespace

bool choosesLlvm(const TargetOptions& options, size_t input, size_t inputCount) {
  if (options.backEnd == kBothBackEnds) failUsage("--backend both is for run and report");
  return valueFor(options.backEnd, input, inputCount, "--backend") == "llvm";
}

bool usesCache(const CompilerOptions& options) {
  const char* setting = std::getenv("WAVECC_NO_CACHE");
  return !options.noCache && !options.validate && !(setting && std::string_view(setting) == "1");
}

runner::Compiler createCompiler(const CompilerOptions& options) {
  const wavecc_compiler_options cached{.size = sizeof cached, .flags = WAVECC_COMPILER_DISK_CACHE};
  return runner::Compiler(usesCache(options) ? &cached : nullptr);
}

State stateOf(const CompilerOptions& options) {
  State state;
  try {
    if (options.stateFile)
      state = formats::parseState(frontend::decodeText(frontend::readInput(*options.stateFile).bytes));
  } catch (const Error& error) {
    throw Failure(describe(error, options.stateFile.value_or("")));
  }
  if (!options.discardDemotes && !options.zeroNanColours) return state;
  if (!state.graphics) state.graphics = {.flags = WAVECC_GRAPHICS_INFER};
  if (options.discardDemotes) state.graphics->flags |= WAVECC_GRAPHICS_DISCARD_DEMOTES;
  if (options.zeroNanColours) state.graphics->flags |= WAVECC_GRAPHICS_ZERO_NAN_COLOURS;
  return state;
}

runner::Request requestFor(const Options& options, const State& state) {
  runner::Request request;
  request.chip = options.target.gpu.value_or(request.chip);
  request.waveSize = options.target.waveSize.value_or(request.waveSize);
  request.optimise = options.compiler.optimisationLevel != 0;
  request.validate = options.compiler.validate;
  request.sgprLimit = options.compiler.maxSgprs;
  request.vgprLimit = options.compiler.maxVgprs;
  request.layout = state.layout;
  request.graphics = state.graphics;
  return request;
}

Shader::Shader(const Options& options, const State& state, Lines lines)
    : options_(options.compiler), target_(options.target), lines_(lines), request_(requestFor(options, state)) {}

Shader::Module Shader::translate(const frontend::Input& input, size_t stageCount) const {
  if (object::isElf(bytesOf(input.bytes)) || object::isContainer(bytesOf(input.bytes))) {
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

void Shader::add(const frontend::Input& input, size_t stageCount) {
  try {
    const bool usesLlvm = choosesLlvm(target_, modules_.size(), stageCount);
    modules_.emplace_back(translate(input, stageCount)).stage.usesLlvm = usesLlvm;
  } catch (const Error& error) {
    throw Failure(describe(error, input.path));
  }
}

void Shader::addFile(const std::string& path, size_t stageCount) {
  try {
    add(frontend::readInput(path), stageCount);
  } catch (const Error& error) {
    throw Failure(describe(error, path));
  }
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
  Shader shader(options, stateOf(options.compiler), Shader::Lines::Keep);
  shader.add(first, options.inputs.size());
  for (const std::string& path : std::span(options.inputs).subspan(1)) shader.addFile(path, options.inputs.size());
  shader.specialise(compiler);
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
