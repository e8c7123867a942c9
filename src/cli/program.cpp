#include "cli/program.h"

#include <cstring>

#include "check/check.h"
#include "cli/bytes.h"
#include "cli/failure.h"
#include "cli/kernels/kernel_sources.h"
#include "cli/shaders/saved_shader.h"
#include "object/container.h"
#include "support/nearest.h"

namespace wavecc::cli {

Program rawProgram(const std::string& bytes, const TargetOptions& target) {
  if (bytes.empty()) failInvalid(Origin::Unknown, "the file is empty");
  if (bytes.size() % 4 != 0) failInvalid(Origin::Unknown, "the file's {} bytes are not whole words", bytes.size());
  Program program{.chip = target::findChip(*target.gpu),
                  .waveSize = target.waveSize.value_or(runner::Request().waveSize),
                  .words = std::vector<uint32_t>(bytes.size() / 4)};
  if (program.waveSize == 32 && !program.chip->has(target::Feature::Wave32))
    failUnsupported(Origin::Unknown, "{} has no wave32", program.chip->name);
  std::memcpy(program.words.data(), bytes.data(), bytes.size());
  return program;
}

std::vector<Program> functionsOf(const object::CodeObject& object, const Options& options) {
  const std::string& wanted = options.compiler.entryPoint;
  // A function that is called has no descriptor, and shares its callers' wave size.
  const object::Kernel& caller =
      chooseKernel(object, wanted.empty() && !object.kernels.empty() ? object.kernels[0].name : wanted);
  std::vector<Program> programs;
  for (const object::Symbol& symbol : object.symbols) {
    if (!symbol.isFunction || (!wanted.empty() && symbol.name != wanted)) continue;
    const object::Kernel* kernel = object.findKernel(symbol.name);
    const uint32_t waveSize = (kernel ? *kernel : caller).waveSize();
    requireTarget(options.target, *object.chip, waveSize);
    programs.push_back({symbol.name, object.chip, waveSize, object.codeOf(symbol)});
  }
  if (programs.empty()) failInvalid(Origin::Unknown, "the code object has no symbol for the code of {}", caller.name);
  return programs;
}

Program Program::of(const runner::Executable& executable) {
  constexpr const char* kHardwareStages[] = {"hull", "geometry", "pixel", "local", "export", "vertex"};
  static_assert(std::size(kHardwareStages) == WAVECC_HARDWARE_VERTEX + 1);
  return {.name = executable.graphics ? kHardwareStages[executable.graphics->stage % std::size(kHardwareStages)] : "",
          .chip = target::findChip(executable.chip),
          .waveSize = executable.waveSize,
          .words = executable.code,
          .executableWords = executable.constantDataOffset / 4};
}

std::vector<Program> loadPrograms(const Options& options) {
  const frontend::Input input = frontend::readInput(options.input);
  const std::span<const std::byte> bytes = bytesOf(input.bytes);
  if (options.inputs.size() > 1 && (options.code.raw || object::isElf(bytes)))
    failUsage("give one file of machine code");
  if (options.code.raw) return {rawProgram(input.bytes, options.target)};
  if (const std::optional<object::CodeObject> object = loadCodeObject(input, options))
    return functionsOf(*object, options);
  if (!object::isContainer(bytes) && frontend::kindOf(input) == frontend::InputKind::Unknown) {
    failInvalid(Origin::Unknown, "the file is no shader, container or code object; bare code words need --raw");
  }
  std::vector<Program> programs;
  for (const runner::Executable& executable : loadExecutables(input, options))
    programs.push_back(Program::of(executable));
  return programs;
}

const object::Kernel& chooseKernel(const object::CodeObject& object, const std::string& name) {
  if (object.kernels.empty()) failInvalid(Origin::Unknown, "the code object has no kernels");
  if (name.empty() && object.kernels.size() == 1) return object.kernels[0];
  if (const object::Kernel* kernel = object.findKernel(name)) return *kernel;
  std::string names;
  for (const object::Kernel& kernel : object.kernels) names += (names.empty() ? "" : ", ") + kernel.name;
  failInvalid(Origin::Unknown, "--entry must name one of the kernels: {}{}", names,
              NearestName(name).considerList(names).hint());
}

std::string findProblems(const Program& program, std::string_view path, bool strict) {
  const std::string place = program.name.empty() ? "" : "in " + program.name;
  std::string lines;
  for (const check::Finding& finding :
       check::checkCode(*program.chip, program.waveSize, program.words, {.strict = strict})) {
    lines += diagnosticLine(path, "error", toString(finding), place);
  }
  return lines;
}

}  // namespace wavecc::cli
