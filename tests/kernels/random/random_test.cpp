// WAVECC_KERNEL_SEEDS=FIRST,COUNT chooses other kernels, and with WAVECC_KERNEL_SHRINK each failing one is cut down.
#include <fmt/core.h>
#include <gtest/gtest.h>

#include <algorithm>

#include "harness/chips.h"
#include "kernels/random/trial.h"

namespace wavecc::test {
namespace {

constexpr uint32_t kKernelsPerSource = 6;
constexpr uint32_t kTargetsPerModule = 3;
constexpr harness::Toolchain kToolchains[] = {{22, 0}, {22, 2}, {15, 0}, {15, 2}};

// The periods differ, and the chips slip by one now and then, so that the combinations change from source to source.
Target targetInTurn(harness::Toolchain toolchain, uint32_t turn) {
  const harness::Mode mode = harness::modeInTurn(turn + turn / 36, turn % 5 < 3 ? 32 : 64);
  const uint32_t flags = turn % 7 == 3 ? WAVECC_PROGRAM_NO_OPTIMISATION : 0;
  return {{toolchain, mode.waveSize, flags, mode.chip}, turn % 2 == 1};
}

// A seed has the same targets whichever seeds run with it. Gives how many toolchains refused the source.
uint32_t trySource(uint32_t first, uint32_t end) {
  std::vector<RandomKernel> kernels;
  for (uint32_t seed = first; seed < end; ++seed) kernels.push_back(generateKernel(seed));
  const Trial trial(kernels);
  std::vector<bool> isShown(kernels.size(), std::getenv("WAVECC_KERNEL_SHRINK") == nullptr);
  uint32_t refusals = 0;
  auto number = uint32_t(first / kKernelsPerSource * std::size(kToolchains));
  for (harness::Toolchain toolchain : kToolchains) {
    toolchain.pointerBits = number % 3 == 2 ? 32 : 64;
    const std::vector<uint32_t> module = trial.translate(toolchain);
    refusals += module.empty();
    for (uint32_t i = 0; i < kTargetsPerModule && !module.empty(); ++i) {
      const Target target = targetInTurn(toolchain, number * kTargetsPerModule + i);
      for (const auto& [kernel, text] : trial.run(module, target)) {
        ADD_FAILURE() << kernels[kernel].name << " (" << target.name() << "): " << text
                      << (isShown[kernel] ? "" : "\n" + shrink(kernels[kernel], target).text());
        isShown[kernel] = true;
      }
    }
    ++number;
  }
  return refusals;
}

TEST(RandomKernels, GiveTheHostsResults) {
  const char* seeds = std::getenv("WAVECC_KERNEL_SEEDS");
  if (!seeds) {
    // Every toolchain takes these two sources.
    for (const uint32_t first : {6, 12}) EXPECT_EQ(trySource(first, first + kKernelsPerSource), 0U);
    return;
  }
  const char* comma = std::strchr(seeds, ',');
  ASSERT_TRUE(comma) << "WAVECC_KERNEL_SEEDS must be FIRST,COUNT";
  auto first = uint32_t(std::stoul(seeds));
  const uint32_t last = first + uint32_t(std::stoul(comma + 1));
  uint32_t sources = 0;
  uint32_t refusals = 0;
  for (; first < last; ++sources) {
    const uint32_t end = std::min(last, (first / kKernelsPerSource + 1) * kKernelsPerSource);
    refusals += trySource(first, end);
    first = end;
  }
  fmt::print("llvm-spirv refused {} of {} optimised sources\n", refusals, sources);
}

}  // namespace
}  // namespace wavecc::test
