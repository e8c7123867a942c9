#include <fmt/core.h>
#include <gtest/gtest.h>

#include <algorithm>

#include "clang_kernels.h"

namespace wavecc::emulator {
namespace {

std::string firstDifference(const KernelRun& run, const Words& expected) {
  if (run.result.fault) return run.result.fault->message();
  const auto [got, wanted] = std::ranges::mismatch(run.output, expected);
  if (got == run.output.end()) return "";
  const size_t index = got - run.output.begin();
  return fmt::format("word {} of lane {} is {:#x}, and on the host {:#x}", index % 16, index / 16, *got, *wanted);
}

void expectTheHostsResults(const Configuration& configuration) {
  const object::CodeObject object = readKernels(configuration);
  EXPECT_GE(object.kernels.size(), 30U);
  for (const object::Kernel& kernel : object.kernels) {
    EXPECT_EQ(kernel.waveSize(), configuration.waveSize);
    const Words expected = runOnHost(kernel.name, configuration.waveSize);
    EXPECT_NE(std::ranges::max(expected), 0U) << kernel.name;
    for (const Settings& settings : {Settings{.threads = 3}, Settings{.threads = 1, .baselineHost = true}})
      EXPECT_EQ(firstDifference(runOnEmulator(object, kernel.name, settings), expected), "") << kernel.name;
  }
}

TEST(ClangKernels, GiveTheHostsResultsOnGfx1030Wave32) { expectTheHostsResults(kRdna2Wave32); }
TEST(ClangKernels, GiveTheHostsResultsOnGfx1030Wave64) { expectTheHostsResults(kRdna2Wave64); }
TEST(ClangKernels, GiveTheHostsResultsOnGfx1100Wave32) { expectTheHostsResults(kRdna3Wave32); }
TEST(ClangKernels, GiveTheHostsResultsOnGfx1100Wave64) { expectTheHostsResults(kRdna3Wave64); }

}  // namespace
}  // namespace wavecc::emulator
