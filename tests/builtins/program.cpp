#include "program.h"

#include <stdexcept>

#include "check/check.h"
#include "frontend/opencl.h"
#include "runner/kernels.h"
#include "runner/printf.h"

namespace wavecc::test {

Program::Program(const std::string& source, emulator::Configuration configuration, const std::string& options) {
  const frontend::BuildOptions build = frontend::parseBuildOptions(options);
  const frontend::OpenClModule module = frontend::compileOpenCl(
      {.text = "#pragma OPENCL EXTENSION cl_khr_fp16 : enable\n" + source, .options = build, .useCache = false});
  if (module.words.empty()) throw std::runtime_error(module.log);

  runner::KernelRequest request{.modules = {module.words}, .chip = configuration.gpu};
  request.settings.wave_size = configuration.waveSize;
  request.settings.flags = WAVECC_PROGRAM_VALIDATE | (build.optimise ? 0 : WAVECC_PROGRAM_NO_OPTIMISATION) |
                           (build.flushDenormals ? WAVECC_PROGRAM_FLUSH_DENORMALS : 0) |
                           (build.relaxedMaths ? WAVECC_PROGRAM_RELAXED_MATHS : 0);
  const runner::KernelCompilation compilation = runner::compileKernels(runner::Compiler(), request);
  if (compilation.status != WAVECC_OK) throw std::runtime_error(compilation.log());
  for (const runner::Kernel& kernel : compilation.kernels)
    for (const check::Finding& finding : check::checkCode(configuration.chip(), configuration.waveSize, kernel.code))
      throw std::runtime_error(kernel.name + ": " + check::toString(finding));

  object_ = object::readCodeObject(compilation.codeObject);
  address_ = emulator::loadCodeObject(memory, object_);
}

std::string Program::run(const std::string& kernel, const std::vector<uint64_t>& arguments, uint32_t lanes,
                         uint32_t lanesPerGroup) {
  emulator::KernelLaunch launch{.globalSize = {lanes, 1, 1}, .localSize = {lanesPerGroup, 1, 1}};
  for (const uint64_t argument : arguments) launch.arguments.push_back(emulator::ArgumentValue::of(argument));
  launch.printfBuffer = memory.allocate("printf", printfBytes);
  const std::span<std::byte> printed = memory.view(launch.printfBuffer, printfBytes);
  runner::resetPrintfBuffer(printed);

  const object::Kernel* found = object_.findKernel(kernel);
  if (!found) throw std::runtime_error("there is no kernel " + kernel);
  const emulator::Result result = emulator::runKernel(memory, object_, address_, *found, launch, {.threads = 1});
  if (result.fault) throw std::runtime_error(kernel + ": " + result.fault->message());
  return runner::readPrintfBuffer(printed, object_.printfFormats);
}

}  // namespace wavecc::test
