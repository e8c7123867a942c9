#include "lane_program.h"

#include <gtest/gtest.h>

#include <array>
#include <random>

#include "check/check.h"
#include "harness/ir/program.h"

namespace wavecc::backend {
namespace {

constexpr size_t kLanes = 64;
constexpr const char* kPrelude = R"(workgroup 64 1 1
  push_constant_bytes 8
  shared_bytes 256
  binding 0 0 StorageBuffer
  %buffer = BufferDescriptor 0 binding 0
  %u:b32 = Load PushConstant[0]
  %w:b32 = Load PushConstant[4]
  %lane = LaneId
  %id = SystemValue LocalIdX
  %at = Shl %id, 2
  %a:b32 = Load Buffer %buffer[%at]
  %b:b32 = Load Buffer %buffer[%at + 256]
  %c:b32 = Load Buffer %buffer[%at + 512]
)";

}  // namespace

runner::Executable expectLikeHost(const harness::Mode& mode, const std::string& body, const LaneFunction& host) {
  const std::string text = kPrelude + body + "\nStore Buffer %buffer[%at], %result";
  runner::Request request = harness::requestFor(text);
  request.chip = mode.chip;
  request.waveSize = mode.waveSize;
  request.outputs = WAVECC_OUTPUT_DISASSEMBLY;
  runner::Launch launch(harness::executableOf(request));
  const runner::Executable& executable = launch.executable();
  SCOPED_TRACE(harness::nameOf(request) + "\n" + body + "\n" + executable.disassembly);
  for (const check::Finding& finding :
       check::checkCode(*target::findChip(mode.chip), mode.waveSize,
                        std::span(executable.code).first(executable.executableBytes / 4), {.strict = true}))
    ADD_FAILURE() << toString(finding);

  std::mt19937 random(body.size());
  std::vector<uint32_t> words(3 * kLanes);
  for (uint32_t& word : words) word = random();
  const std::array<uint32_t, 2> uniform = {uint32_t(random()), uint32_t(random())};
  const runner::Buffer buffer = harness::bindWords(launch, {0, 0}, words);
  launch.setPushConstants(std::as_bytes(std::span(uniform)));
  EXPECT_EQ(launch.run({1, 1, 1}).message(), "");

  std::vector<uint32_t> results = harness::wordsOf(launch, buffer);
  results.resize(kLanes);
  std::vector<uint32_t> expected = results;
  for (uint32_t id = 0; id < kLanes; ++id) {
    const uint32_t lane = id % mode.waveSize;
    expected[id] = host({words[id], words[kLanes + id], words[2 * kLanes + id], uniform[0], uniform[1], lane,
                         std::span(words).subspan(id - lane, mode.waveSize)})
                       .value_or(results[id]);
  }
  EXPECT_EQ(results, expected);
  return executable;
}

}  // namespace wavecc::backend
