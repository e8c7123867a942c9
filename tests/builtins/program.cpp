#include "program.h"

#include <stdexcept>

#include "frontend/opencl.h"
#include "runner/printf.h"

namespace wavecc::test {
namespace {

runner::KernelRequest requestFor(const std::string& source, const Build& build) {
  const std::string text = "#pragma OPENCL EXTENSION cl_khr_fp16 : enable\n" + source;
  const frontend::BuildOptions options = frontend::parseBuildOptions(build.options);
  const frontend::OpenClModule module =
      build.toolchain ? frontend::OpenClModule{harness::toSpirv(text, *build.toolchain)}
                      : frontend::compileOpenCl({.text = text, .options = options, .useCache = false});
  if (module.words.empty()) throw std::runtime_error(module.log);

  runner::KernelRequest request{.modules = {module.words}, .chip = build.mode.chip};
  request.settings.wave_size = build.mode.waveSize;
  request.settings.flags = (options.optimise ? 0 : WAVECC_PROGRAM_NO_OPTIMISATION) |
                           (options.flushDenormals ? WAVECC_PROGRAM_FLUSH_DENORMALS : 0) |
                           (options.relaxedMaths ? WAVECC_PROGRAM_RELAXED_MATHS : 0);
  return request;
}

}  // namespace

Program::Program(const std::string& source, const Build& build)
    : LoadedKernels(requestFor(source, build)),
      formats_(object::readCodeObject(compilation.codeObject).printfFormats) {}

std::string Program::run(const std::string& name, const std::vector<uint64_t>& arguments, uint32_t lanes,
                         uint32_t lanesPerGroup) {
  emulator::KernelLaunch launch{.globalSize = {lanes, 1, 1}, .localSize = {lanesPerGroup, 1, 1}};
  for (const uint64_t argument : arguments) launch.arguments.push_back(pointer(argument));
  std::vector<std::byte> printed(printfBytes);
  runner::resetPrintfBuffer(printed);
  launch.printfBuffer = upload(printed);
  LoadedKernels::run(name, launch);
  return runner::readPrintfBuffer(download<std::byte>(launch.printfBuffer, printfBytes), formats_);
}

}  // namespace wavecc::test
