#include <gtest/gtest.h>

#include "random/generator.h"
#include "random/host.h"
#include "random/shrink.h"

namespace wavecc::random {
namespace {

class Programs : public testing::TestWithParam<uint32_t> {};

TEST_P(Programs, AgreeWithTheHost) {
  Tally tally;
  trySeeds(GetParam(), 25, tally);
  for (const auto& [seed, failure] : tally.failures) {
    ADD_FAILURE() << "seed " << seed << ", " << failure.configuration.name() << ": " << failure.message;
  }
  if (harness::configurations()[0].isPeer()) return;
  EXPECT_GT(tally.spilledSgprs, 0);
  EXPECT_GT(tally.spilledVgprs, 0);
}

INSTANTIATE_TEST_SUITE_P(FromSeed, Programs, testing::Values(0, 25), testing::PrintToStringParamName());

TEST(Trial, NamesTheFirstWrongValue) {
  const Program program = generate(0);
  harness::Bytes expected = runOnHost({&program, 1})[0];
  expected[16 + 48 + 4] ^= 1;
  const Trial trial = attempt(jobFor(program), expected, harness::configurations());
  ASSERT_TRUE(trial.failure);
  EXPECT_NE(trial.failure->message.find("lanes[0].words[1]"), std::string::npos) << trial.failure->message;
}

TEST(Shrinker, KeepsOnlyWhatMatters) {
  const auto hasLoop = [](const Program& program) { return printGlsl(program).find("do {") != std::string::npos; };
  uint32_t seed = 0;
  while (!hasLoop(generate(seed))) ++seed;
  const Program small = shrink(generate(seed), hasLoop);
  EXPECT_TRUE(hasLoop(small));
  EXPECT_LT(printGlsl(small).size(), printGlsl({}).size() + 200) << printGlsl(small);
}

}  // namespace
}  // namespace wavecc::random
