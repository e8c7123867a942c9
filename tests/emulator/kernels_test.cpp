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

class ClangKernels : public testing::TestWithParam<Configuration> {};

TEST_P(ClangKernels, GiveTheHostsResults) {
  const object::CodeObject object = readKernels(GetParam());
  EXPECT_GE(object.kernels.size(), 30U);
  // The loops for a baseline host are the same for every chip.
  const bool isBaseline = GetParam().waveSize == 64 && GetParam().chip().has(target::Feature::Wave32);
  const Settings settings = {.threads = isBaseline ? 1U : 3U, .baselineHost = isBaseline};
  for (const object::Kernel& kernel : object.kernels) {
    EXPECT_EQ(kernel.waveSize(), GetParam().waveSize);
    const Words expected = runOnHost(kernel.name, GetParam());
    EXPECT_NE(std::ranges::max(expected), 0U) << kernel.name;
    EXPECT_EQ(firstDifference(runOnEmulator(object, kernel.name, settings), expected), "") << kernel.name;
  }
}

INSTANTIATE_TEST_SUITE_P(Chips, ClangKernels, testing::ValuesIn(kEveryGeneration),
                         [](const auto& row) { return row.param.gpu + ("Wave" + std::to_string(row.param.waveSize)); });

}  // namespace
}  // namespace wavecc::emulator
