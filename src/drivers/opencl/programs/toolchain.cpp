#include "drivers/opencl/programs/toolchain.h"

#include <cstdio>
#include <sstream>

#include "drivers/opencl/device/limits.h"
#include "runner/kernels.h"
#include "support/diagnostic.h"

namespace wavecc::opencl {
namespace {

using drivers::Debug;

constexpr std::string_view kMathsOptions[] = {
    "-cl-denorms-are-zero",  "-cl-no-signed-zeros", "-cl-no-signed-zeroes",         "-cl-finite-math-only",
    "-cl-fast-relaxed-math", "-cl-no-subgroup-ifp", "-cl-unsafe-math-optimizations"};

constexpr uint32_t flagIf(bool condition, uint32_t flag) { return condition ? flag : 0; }

// In one write, so that those of several threads do not mix.
void dump(const runner::KernelCompilation& compilation, EnumSet<Debug> debug) {
  std::string text = debug.has(Debug::Messages) ? compilation.log() : "";
  if (debug.hasAny({Debug::Statistics, Debug::Ir, Debug::Assembly})) {
    for (const runner::Kernel& kernel : compilation.kernels) {
      text += "wavecc: Kernel '" + kernel.name + "'\n" + kernel.ir + kernel.llvmIr + kernel.disassembly;
      for (const runner::Statistic& each : kernel.statistics) text += fmt::format("{}: {}\n", each.name, each.value);
    }
  }
  std::fputs(text.c_str(), stderr);
}

}  // namespace

LinkOptions parseLinkOptions(std::string_view text) {
  LinkOptions options;
  std::istringstream words{std::string(text)};
  for (std::string word; words >> word;) {
    if (word == "-create-library") {
      options.makesLibrary = true;
    } else if (word == "-enable-link-options") {
      options.passesOptionsOn = true;
    } else if (!std::ranges::count(kMathsOptions, word)) {
      failInvalid(Origin::Unknown, "'{}' is not one of OpenCL's link options", word);
    }
    options.flags |= flagIf(word == "-cl-denorms-are-zero", WAVECC_PROGRAM_FLUSH_DENORMALS) |
                     flagIf(word == "-cl-fast-relaxed-math", WAVECC_PROGRAM_RELAXED_MATHS);
  }
  if (options.passesOptionsOn && !options.makesLibrary)
    failInvalid(Origin::Unknown, "-enable-link-options needs -create-library");
  return options;
}

uint32_t flagsOf(const frontend::BuildOptions& options) {
  return flagIf(!options.optimise, WAVECC_PROGRAM_NO_OPTIMISATION) |
         flagIf(options.flushDenormals, WAVECC_PROGRAM_FLUSH_DENORMALS) |
         flagIf(options.relaxedMaths, WAVECC_PROGRAM_RELAXED_MATHS);
}

std::optional<Unit> compileSource(const Device& device, frontend::OpenClSource source, std::string& log) {
  source.useCache = device.settings.diskCache;
  frontend::OpenClModule module = frontend::compileOpenCl(source);
  log += module.log;
  if (device.settings.debug.has(Debug::Messages)) std::fputs(module.log.c_str(), stderr);
  if (module.words.empty()) return std::nullopt;
  return Unit{.modules = {std::move(module.words)}, .flags = flagsOf(source.options)};
}

// The compiler takes one set of flags, so it may loosen the arithmetic only as far as every unit allows.
Unit merge(const std::vector<Unit>& units, const LinkOptions& options) {
  Unit whole = {.flags = ~0U, .isLibrary = true, .takesLinkOptions = options.passesOptionsOn};
  for (const Unit& unit : units) {
    whole.modules.insert(whole.modules.end(), unit.modules.begin(), unit.modules.end());
    whole.flags &= unit.flags | flagIf(unit.takesLinkOptions, options.flags);
  }
  return whole;
}

Ref<const Executable> makeExecutable(Device& device, const Unit& unit, std::string& log) {
  const EnumSet<Debug> debug = device.settings.debug;
  runner::KernelRequest request = {.modules = unit.modules, .chip = std::string(device.chip.name)};
  request.settings.flags = unit.flags | flagIf(debug.has(Debug::Validate), WAVECC_PROGRAM_VALIDATE) |
                           flagIf(device.settings.llvmStages & WAVECC_KIND_KERNEL, WAVECC_PROGRAM_LLVM);
  request.settings.wave_size = device.settings.waveSize;
  request.settings.workgroup_limit = kLargestWorkgroup;
  request.settings.outputs = flagIf(debug.has(Debug::Statistics), WAVECC_OUTPUT_STATISTICS) |
                             flagIf(debug.has(Debug::Ir), WAVECC_OUTPUT_IR | WAVECC_OUTPUT_LLVM_IR) |
                             flagIf(debug.has(Debug::Assembly), WAVECC_OUTPUT_DISASSEMBLY);
  runner::KernelCompilation compilation = runner::compileKernels(device.compiler, request);
  require(compilation.status != WAVECC_OUT_OF_MEMORY, CL_OUT_OF_HOST_MEMORY);
  dump(compilation, debug);
  log += compilation.log();
  if (compilation.status != WAVECC_OK) return nullptr;
  return std::make_shared<Executable>(device, std::move(compilation.codeObject));
}

}  // namespace wavecc::opencl
