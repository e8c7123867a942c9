// Random pipelines against a model on the host. docs/testing.md tells how to run more of them.
#include <gtest/gtest.h>

#include <cstdlib>
#include <fstream>

#include "graphics/random/trial.h"

namespace wavecc::random {
namespace {

uint32_t numberIn(const char* variable, uint32_t otherwise) {
  const char* text = std::getenv(variable);
  return text ? std::stoul(text) : otherwise;
}

void expectToAgree(const Pipeline& pipeline, const Drawing& expected) {
  for (const DriverSetting& setting : settingsFor(pipeline)) {
    const std::string fault = faultOf(pipeline, setting, expected);
    if (fault.empty()) continue;
    const std::string path = testing::TempDir() + "pipeline-" + std::to_string(pipeline.seed) + ".glsl";
    std::ofstream(path) << printShaders(numberIn("WAVECC_SHRINK", 0) ? shrinkPipeline(pipeline, setting, fault)
                                                                     : pipeline);
    FAIL() << path << ", " << setting.name() << ": " << fault;
  }
}

TEST(RandomPipelines, AgreeWithTheHost) {
  constexpr uint32_t kBatch = 10;
  const uint32_t first = numberIn("WAVECC_FIRST_PIPELINE", 0), end = first + numberIn("WAVECC_PIPELINES", 20);
  for (uint32_t seed = first; seed < end;) {
    std::vector<Pipeline> batch;
    while (batch.size() < kBatch && seed < end) batch.push_back(generatePipeline(seed++));
    const std::vector<Drawing> expected = drawOnHost(batch);
    for (size_t i = 0; i < batch.size(); ++i) expectToAgree(batch[i], expected[i]);
  }
}

TEST(RandomPipelines, NameTheFirstWrongValue) {
  const Pipeline pipeline = generatePipeline(0);
  Drawing expected = drawOnHost({&pipeline, 1})[0];
  expected.back()[7] ^= 1;
  EXPECT_TRUE(faultOf(pipeline, settingsFor(pipeline)[0], expected).starts_with("wrong value: word 7 of the buffer"));
}

}  // namespace
}  // namespace wavecc::random
