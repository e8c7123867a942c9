// Programs of kernels go through the same caches as pipelines.
#include "runner/kernels.h"
#include "embedder.h"
#include "frontend/opencl.h"

namespace wavecc {
namespace {

std::string everythingIn(const runner::KernelCompilation& compilation) {
  std::string text = compilation.log() + compilation.chip;
  for (const std::byte each : compilation.codeObject) text += char(each);
  for (const runner::Kernel& kernel : compilation.kernels) {
    text += kernel.name + kernel.ir + kernel.disassembly + std::to_string(kernel.scratchBytesPerLane);
    for (const runner::KernelParameter& parameter : kernel.parameters) text += parameter.name + parameter.typeName;
    for (const runner::Statistic& statistic : kernel.statistics)
      text += statistic.name + std::to_string(statistic.value);
  }
  return text;
}

TEST_F(OnDisk, KernelsComeBackWholeAndOnlyForTheSameRequest) {
  const char* source = R"(
    kernel void warns(global int* p) { int t[999]; for (int i = 0; i < p[0]; ++i) t[p[i]] = i; p[1] = t[p[2]]; }
    kernel void other(uint n) {})";
  runner::KernelRequest request{
      .modules = {frontend::compileOpenCl({.text = source, .useCache = false}).words},
      .settings = {.outputs = WAVECC_OUTPUT_STATISTICS | WAVECC_OUTPUT_IR | WAVECC_OUTPUT_DISASSEMBLY}};
  const runner::Compiler compiler(&options);
  const runner::KernelCompilation first = compileKernels(compiler, request);
  ASSERT_EQ(first.kernels.size(), 2U) << first.log();
  EXPECT_NE(first.log().find("scratch memory"), std::string::npos);

  request.settings.flags = WAVECC_PROGRAM_CACHED_ONLY;
  request.chip = "navi21";
  EXPECT_EQ(everythingIn(compileKernels(compiler, request)), everythingIn(first));

  using Change = void (*)(runner::KernelRequest&);
  for (const Change change : std::initializer_list<Change>{
           [](runner::KernelRequest& it) { it.modules[0][2] ^= 1; },
           [](runner::KernelRequest& it) { it.kernelName = "other"; },
           [](runner::KernelRequest& it) { it.mathsFolder = "/"; },
           [](runner::KernelRequest& it) { it.specialisations = {{1, 1}}; },
           [](runner::KernelRequest& it) { it.settings.workgroup_limit = 64; },
       }) {
    runner::KernelRequest changed = request;
    change(changed);
    EXPECT_EQ(compileKernels(compiler, changed).status, WAVECC_NOT_CACHED);
  }
}

}  // namespace
}  // namespace wavecc
