#include "cli/kernels/kernel_sources.h"

#include <cstring>

#include "cli/bytes.h"
#include "cli/failure.h"
#include "cli/output.h"
#include "cli/settings.h"
#include "cli/shaders/occupancy.h"
#include "cli/shaders/saved_shader.h"
#include "cli/shaders/shader.h"
#include "cli/shaders/specialisations.h"
#include "frontend/spirv_words.h"
#include "support/text.h"
#include "support/trim.h"

namespace wavecc::cli {
namespace {

// A module's capabilities come first.
bool hasKernelCapability(std::string_view bytes) {
  constexpr uint32_t kOpCapability = 2 << 16 | 17;
  constexpr uint32_t kKernel = 6;
  for (size_t at = 4 * frontend::kHeaderWords; at + 8 <= bytes.size(); at += 8) {
    std::array<uint32_t, 2> words;
    std::memcpy(words.data(), &bytes[at], sizeof words);
    if (bytes[0] == '\x07') words = {__builtin_bswap32(words[0]), __builtin_bswap32(words[1])};
    if (words[0] != kOpCapability) break;
    if (words[1] == kKernel) return true;
  }
  return false;
}

bool namesKernelCapability(std::string_view text) {
  constexpr std::string_view kOpcode = "OpCapability";
  while (!text.empty()) {
    std::string_view line = trimmed(popUntil(text, '\n'));
    line = popUntil(line, ';');
    if (line.starts_with(kOpcode) && trimmed(line.substr(kOpcode.size())) == "Kernel") return true;
  }
  return false;
}

frontend::BuildOptions buildOptionsOf(const CompilerOptions& options) {
  frontend::BuildOptions build;
  try {
    build = frontend::parseBuildOptions(options.kernels.buildOptions);
  } catch (const Error& error) {
    failUsage("--cl-options: {}", error.what());
  }
  for (const std::string& define : options.source.defines) build.clangArguments.push_back("-D" + define);
  for (const std::string& folder : options.source.includeFolders) build.clangArguments.push_back("-I" + folder);
  if (options.optimisationLevel == 0) build.optimise = false;
  return build;
}

// A launch that the command line describes must be possible.
uint32_t workgroupLimitOf(const Options& options) {
  if (options.compiler.kernels.workgroupLimit) return options.compiler.kernels.workgroupLimit;
  uint64_t lanes = 1;
  for (const uint32_t side : options.run.localSize) lanes = std::min<uint64_t>(lanes * side, kLargestWorkgroup);
  return lanes > WAVECC_USUAL_WORKGROUP_LIMIT ? uint32_t(lanes) : 0;
}

uint32_t flagsOf(const Options& options, const frontend::BuildOptions& build) {
  uint32_t flags = 0;
  if (choosesLlvm(options.target)) flags |= WAVECC_PROGRAM_LLVM;
  if (options.compiler.validate) flags |= WAVECC_PROGRAM_VALIDATE;
  if (options.compiler.kernels.library) flags |= WAVECC_PROGRAM_LIBRARY;
  if (!build.optimise) flags |= WAVECC_PROGRAM_NO_OPTIMISATION;
  if (build.flushDenormals) flags |= WAVECC_PROGRAM_FLUSH_DENORMALS;
  if (build.relaxedMaths) flags |= WAVECC_PROGRAM_RELAXED_MATHS;
  return flags;
}

}  // namespace

bool holdsKernels(const frontend::Input& input) {
  using enum frontend::InputKind;
  const frontend::InputKind kind = frontend::kindOf(input);
  if (kind == SpirvText) return namesKernelCapability(frontend::decodeText(input.bytes));
  return kind == OpenClC || (kind == Spirv && hasKernelCapability(input.bytes));
}

KernelSources::KernelSources(const frontend::Input& first, std::span<const std::string> paths, const Options& options,
                             const runner::Compiler& compiler)
    : paths_(paths.begin(), paths.end()) {
  const CompilerOptions& wanted = options.compiler;
  const frontend::BuildOptions build = buildOptionsOf(wanted);
  for (const std::string& path : paths)
    aboutFile(path, [&] { add(request_.modules.empty() ? first : frontend::readInput(path), build, options); });
  request_.chip = options.target.gpu.value_or(request_.chip);
  request_.kernelName = wanted.entryPoint;
  request_.mathsFolder = wanted.kernels.mathsFolder;
  request_.settings = {.flags = flagsOf(options, build),
                       .wave_size = options.target.waveSize.value_or(0),
                       .workgroup_limit = workgroupLimitOf(options),
                       .sgpr_limit = wanted.maxSgprs,
                       .vgpr_limit = wanted.maxVgprs,
                       .address_window = wanted.kernels.addressWindow};
  std::vector<std::span<const std::byte>> modules;
  modules.reserve(request_.modules.size());
  for (const std::vector<uint32_t>& module : request_.modules) modules.push_back(std::as_bytes(std::span(module)));
  Specialisations given = parseSpecialisations(wanted.specialisations, modules, paths[0], compiler);
  request_.specialisations = std::move(given.values);
  warnings_ += given.warnings;
}

void KernelSources::add(const frontend::Input& input, const frontend::BuildOptions& build, const Options& options) {
  if (input.bytes.empty()) failInvalid(Origin::Unknown, "the file is empty");
  if (!holdsKernels(input)) failInvalid(Origin::Unknown, "only OpenCL C and Kernel SPIR-V can be linked with kernels");
  if (frontend::kindOf(input) != frontend::InputKind::OpenClC) {
    request_.modules.push_back(frontend::toSpirv(input));
    return;
  }
  frontend::OpenClModule module = frontend::compileOpenCl({.text = frontend::decodeText(input.bytes),
                                                           .path = input.path,
                                                           .options = build,
                                                           .pointerBits = options.compiler.kernels.pointerBits,
                                                           .useCache = usesCache(options.compiler)});
  if (module.words.empty()) throw Failure(warnings_ + module.log);
  warnings_ += module.log;
  if (std::vector<std::string>* files = options.compiler.source.includedFiles)
    files->insert(files->end(), module.includedFiles.begin(), module.includedFiles.end());
  request_.modules.push_back(std::move(module.words));
}

std::string KernelSources::requireSuccess(const runner::KernelCompilation& compilation) const {
  std::string lines = warnings_;
  for (const runner::Diagnostic& diagnostic : compilation.diagnostics) {
    std::string_view message = diagnostic.message;
    std::string_view path = paths_[0];
    for (size_t index = 0; index < paths_.size(); ++index) {
      const std::string prefix = fmt::format("module {}: ", index + 1);
      if (!message.starts_with(prefix)) continue;
      message.remove_prefix(prefix.size());
      path = paths_[index];
    }
    lines += diagnosticLine(path, diagnostic.level == WAVECC_LEVEL_ERROR ? "error" : "warning", message,
                            diagnostic.location.text());
  }
  if (compilation.status != WAVECC_OK) throw Failure(lines);
  return lines;
}

runner::KernelCompilation compileKernelInputs(const frontend::Input& first, const Options& options, uint32_t outputs) {
  if (options.compiler.stateFile) failUsage("--state is for shaders");
  const runner::Compiler compiler = createCompiler(options.compiler);
  KernelSources sources(first, options.inputs, options, compiler);
  sources.request().settings.outputs = outputs;
  sources.request().trace = options.compile.printIr == "all";
  sources.request().timesPasses = options.compile.timePasses;
  runner::KernelCompilation compilation = compileForOccupancy(compiler, sources.request(), options.compiler.occupancy);
  printTraces(compilation);
  printDiagnostics(sources.requireSuccess(compilation));
  return compilation;
}

std::optional<object::CodeObject> loadCodeObject(const frontend::Input& first, const Options& options) {
  if (object::isElf(bytesOf(first.bytes))) {
    if (options.inputs.size() > 1) failUsage("a code object is linked already; give one input");
    refuseLateOptions(options.compiler);
    return object::readCodeObject(bytesOf(first.bytes));
  }
  if (!holdsKernels(first)) return std::nullopt;
  return object::readCodeObject(compileKernelInputs(first, options, 0).codeObject);
}

}  // namespace wavecc::cli
