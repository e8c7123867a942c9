#include <gtest/gtest.h>

#include <cstdlib>

#include "check/check.h"
#include "harness/chips.h"
#include "harness/ir/program.h"
#include "wave_program.h"

namespace wavecc::backend {
namespace {

// WAVECC_WAVE_PROGRAMS asks for a long run.
uint32_t programCount() {
  const char* count = std::getenv("WAVECC_WAVE_PROGRAMS");
  return count ? std::stoul(count) : 160;
}

TEST(ControlFlow, RandomProgramsAgreeWithAModelOfTheWave) {
  uint64_t spilledSgprs = 0;
  uint64_t spilledVgprs = 0;
  const std::vector<harness::Mode> modes = harness::modes();
  for (uint32_t seed = 0; seed < programCount(); ++seed) {
    const WaveProgram program(seed);
    const auto [chip, waveSize] = modes[(seed + seed / 32) % modes.size()];
    const unsigned lanes = seed % 3 ? 64 : 87;
    const std::string text = program.text(waveSize, lanes);
    runner::Request request = harness::requestFor(text);
    request.waveSize = waveSize;
    request.chip = chip;
    request.optimise = seed & 4;
    request.sgprLimit = seed & 8 ? WAVECC_FEWEST_SGPRS : 0;
    request.vgprLimit = seed & 16 ? WAVECC_FEWEST_VGPRS : 0;
    request.outputs = WAVECC_OUTPUT_STATISTICS;
    SCOPED_TRACE("seed " + std::to_string(seed) + " on " + harness::nameOf(request) + "\n" + text);

    runner::Launch launch(harness::executableOf(request));
    const runner::Executable& executable = launch.executable();
    spilledSgprs += executable.statistic("Spilled SGPRs").value();
    spilledVgprs += executable.statistic("Spilled VGPRs").value();
    for (const check::Finding& finding :
         check::checkCode(*target::findChip(request.chip), waveSize,
                          std::span(executable.code).first(executable.executableBytes / 4), {.strict = true}))
      FAIL() << toString(finding);

    std::mt19937 random(seed);
    std::vector<uint32_t> inputs(WaveProgram::kNumbers);
    for (uint32_t& input : inputs) input = random();
    const std::vector<uint32_t> expected = program.run(waveSize, lanes, inputs);
    const runner::Buffer results = harness::bindWords(launch, {0, 0}, std::vector<uint32_t>(expected.size()));
    launch.setPushConstants(std::as_bytes(std::span(inputs)));
    ASSERT_EQ(launch.run({1, 1, 1}).message(), "");
    ASSERT_EQ(harness::wordsOf(launch, results), expected);
  }
  EXPECT_GT(spilledSgprs, 0U);
  EXPECT_GT(spilledVgprs, 0U);
}

}  // namespace
}  // namespace wavecc::backend
