#include "runner/launch.h"

#include <gtest/gtest.h>

#include "harness/ir/program.h"
#include "support/diagnostic.h"

namespace wavecc::harness {
namespace {

using runner::Launch;

Launch launchOf(std::string_view text) {
  runner::Request request = requestFor(text);
  request.outputs = WAVECC_OUTPUT_SOURCE_MAP;
  return Launch(executableOf(request));
}

template <typename Action>
std::string errorOf(Action action) {
  try {
    action();
  } catch (const Error& error) {
    return error.what();
  }
  return "no error";
}

// Adds one to the element of 0:1 that the push constant names.
constexpr std::string_view kIncrement = R"(binding 0 1 StorageBuffer count 3
  binding 0 2 StorageBuffer
  push_constant_bytes 4
  %element:b32 = Load PushConstant[0]
  %buffer = BufferDescriptor %element binding 0
  %old = AtomicAdd Buffer %buffer[0], 1:b32)";

void push(Launch& launch, const auto& value) { launch.setPushConstants(std::as_bytes(std::span(&value, 1))); }

TEST(Launch, BuffersLastFromOneRunToTheNextAndUnusedBindingsNeedNone) {
  Launch launch = launchOf(kIncrement);
  const runner::Buffer buffer = bindWords(launch, {0, 1, 2}, {40});
  push(launch, uint32_t{2});
  EXPECT_EQ(launch.run({3, 1, 1}).message(), "");
  EXPECT_GT(launch.run({1, 2, 2}).instructions, 4U);
  EXPECT_EQ(wordsOf(launch, buffer).at(0), 47U);
}

TEST(Launch, SaysWhatIsMissingOrMisplaced) {
  Launch launch = launchOf(kIncrement);
  const auto run = [&] { launch.run({1, 1, 1}); };
  EXPECT_EQ(errorOf(run), "the shader uses the buffer at 0:1, but none is bound there");
  EXPECT_EQ(errorOf([&] { bindWords(launch, {1, 1}, {0}); }), "the shader has no binding 1:1");
  EXPECT_EQ(errorOf([&] { bindWords(launch, {0, 1, 3}, {0}); }),
            "0:1:3 is past the last element of its binding, which has 3");
  bindWords(launch, {0, 1}, {0});
  EXPECT_EQ(errorOf(run), "the shader has 4 bytes of push constants, but is given 0");
  EXPECT_EQ(errorOf([&] { launch.run({1, 65536, 1}); }), "a dispatch has at most 65535 workgroups in y and in z");
}

TEST(Launch, AnUnboundElementFaultsAtItsLine) {
  Launch launch = launchOf(kIncrement);
  bindWords(launch, {0, 1}, {0});
  push(launch, uint32_t{1});
  const runner::Outcome outcome = launch.run({1, 1, 1});
  EXPECT_TRUE(outcome.message().starts_with("line 6: ")) << outcome.message();
  EXPECT_NE(outcome.message().find("the unbound elements of 0:1"), std::string::npos) << outcome.message();
}

TEST(Launch, ABufferHasADeviceAddress) {
  Launch launch =
      launchOf("push_constant_bytes 8\n%address:b64 = Load PushConstant[0]\nStore Global %address[4], 9:b32");
  const runner::Buffer buffer = launch.createBuffer("target", 8);
  push(launch, buffer.address);
  EXPECT_EQ(launch.run({1, 1, 1}).message(), "");
  EXPECT_EQ(wordsOf(launch, buffer), (std::vector<uint32_t>{0, 9}));
}

TEST(Launch, AnEndlessLoopRunsOutOfBudget) {
  Launch launch = launchOf("shared_bytes 4\nLoop @ever {\n%old = AtomicAdd Shared[0], 1:b32\n}");
  const runner::Outcome outcome = launch.run({1, 1, 1}, {.instructionBudget = 1000});
  ASSERT_TRUE(outcome.fault);
  EXPECT_EQ(outcome.fault->kind, emulator::Fault::Kind::Budget);
}

TEST(Launch, RefusesAHugeArrayOfDescriptors) {
  Launch launch = launchOf(R"(binding 0 0 StorageBuffer count 2000000
    %buffer = BufferDescriptor 0:b32 binding 0
    %old = AtomicAdd Buffer %buffer[0], 1:b32)");
  bindWords(launch, {0, 0}, {0});
  EXPECT_EQ(errorOf([&] { launch.run({1, 1, 1}); }),
            "the bindings that the shader uses have more than 1048576 elements");
}

}  // namespace
}  // namespace wavecc::harness
