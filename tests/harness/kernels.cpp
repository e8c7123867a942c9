#include "harness/kernels.h"

#include <algorithm>
#include <stdexcept>

#include "check/check.h"
#include "frontend/process.h"

namespace wavecc::harness {
namespace {

std::vector<uint32_t> wordsOf(const std::string& bytes) {
  std::vector<uint32_t> words(bytes.size() / 4);
  bytes.copy(reinterpret_cast<char*>(words.data()), 4 * words.size());
  return words;
}

}  // namespace

std::string Toolchain::name() const {
  return "clang-" + std::to_string(clang) + " -O" + std::to_string(level) + ", " + std::to_string(pointerBits) +
         " bits";
}

std::string runTool(const std::string& name, std::vector<std::string> arguments, const std::string& input) {
  const std::optional<std::string> path = frontend::findProgram(name);
  if (!path) throw std::runtime_error(name + " is not on PATH");
  const frontend::Outcome outcome = frontend::runProgram({*path, std::move(arguments), input});
  if (outcome.status != 0) throw std::runtime_error(name + " failed: " + outcome.errors);
  return outcome.output;
}

std::vector<uint32_t> toSpirv(const std::string& source, Toolchain toolchain) {
  const bool isWide = toolchain.pointerBits == 64;
  std::vector<std::string> arguments = {"-cc1",
                                        "-finclude-default-header",
                                        "-fdeclare-opencl-builtins",
                                        "-cl-std=CL2.0",
                                        "-O" + std::to_string(toolchain.level),
                                        "-w",
                                        "-o",
                                        "-",
                                        "-x",
                                        "cl",
                                        "-"};
  if (toolchain.clang == 22) {
    arguments.insert(arguments.end(), {isWide ? "-triple=spirv64" : "-triple=spirv32", "-emit-obj"});
    return wordsOf(runTool("clang-22", arguments, source));
  }
  arguments.insert(arguments.end(),
                   {isWide ? "-triple=spir64" : "-triple=spir", "-emit-llvm-bc", "-no-opaque-pointers"});
  return wordsOf(runTool("llvm-spirv-15", {"-o", "-"}, runTool("clang-15", arguments, source)));
}

runner::KernelCompilation compileKernels(runner::KernelRequest request) {
  static const runner::Compiler compiler;
  request.settings.flags |= WAVECC_PROGRAM_VALIDATE;
  request.settings.address_window = uint64_t{emulator::Memory::kDefaultWindow} << 32;
  return runner::compileKernels(compiler, request);
}

LoadedKernels::LoadedKernels(const runner::KernelRequest& request) : compilation(compileKernels(request)) {
  if (compilation.status != WAVECC_OK) throw std::runtime_error(compilation.log());
  object_ = object::readCodeObject(compilation.codeObject);
  const bool isStrict = !(request.settings.flags & WAVECC_PROGRAM_LLVM);
  for (const runner::Kernel& each : compilation.kernels)
    for (const check::Finding& finding :
         check::checkCode(*object_.chip, each.waveSize, each.code, {.strict = isStrict}))
      throw std::runtime_error("the checker found in " + each.name + ": " + check::toString(finding));

  if (compilation.pointerBits == 32) placement_ = emulator::Placement::Window;
  loadAddress_ = emulator::loadCodeObject(memory_, object_, placement_);
}

const runner::Kernel& LoadedKernels::kernel(const std::string& name) const {
  const auto found = std::ranges::find(compilation.kernels, name, &runner::Kernel::name);
  if (found == compilation.kernels.end()) throw std::runtime_error("there is no kernel " + name);
  return *found;
}

emulator::ArgumentValue LoadedKernels::pointer(uint64_t address) const {
  return compilation.pointerBits == 32 ? emulator::ArgumentValue::of(uint32_t(address))
                                       : emulator::ArgumentValue::of(address);
}

emulator::Result LoadedKernels::run(const std::string& name, const emulator::KernelLaunch& launch) {
  emulator::Result result =
      emulator::runKernel(memory_, object_, loadAddress_, *object_.findKernel(kernel(name).name), launch);
  if (result.fault) throw std::runtime_error(name + ": " + result.fault->message());
  return result;
}

}  // namespace wavecc::harness
