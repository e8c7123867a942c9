// Each way that a value reaches a shader, run on the emulator.
#include <fmt/core.h>
#include <gtest/gtest.h>

#include <cstring>
#include <numeric>

#include "harness/ir/program.h"

namespace wavecc::harness {
namespace {

using runner::Launch;
using runner::Request;
using Words = std::vector<uint32_t>;

// Runs the shader with zeros at 0:0, and gives what it leaves there.
Words output(Launch& launch, size_t words, emulator::Extent groups = {1, 1, 1}) {
  const runner::Buffer buffer = bindWords(launch, {}, Words(words));
  EXPECT_EQ(launch.run(groups).message(), "");
  return wordsOf(launch, buffer);
}

// Gives %out, and %at for the lane's own word of it. More bindings go before this.
constexpr std::string_view kPrologue = R"(
  %out = BufferDescriptor 0 binding 0
  %lane = SystemValue LocalIndex
  %at = Shl %lane, 2
)";

std::string shaderOf(std::string_view header, std::string_view body) {
  return fmt::format("binding 0 0 StorageBuffer\n{}{}{}", header, kPrologue, body);
}

TEST(Lower, LocalIdsAndSubgroupIdFitEveryShapeOfWorkgroup) {
  for (const auto [x, y, z] :
       {emulator::Extent{1, 1, 1}, {70, 1, 1}, {1, 9, 1}, {1, 1, 5}, {5, 1, 3}, {7, 6, 5}, {2, 512, 1}}) {
    const std::string text = shaderOf(fmt::format("workgroup {} {} {}", x, y, z), R"(
      %x = SystemValue LocalIdX
      %y = SystemValue LocalIdY
      %z = SystemValue LocalIdZ
      %wave = SystemValue SubgroupId
      %all = Collect %x, %y, %z, %wave
      %place = Shl %at, 2
      Store Buffer %out[%place], %all)");
    for (const Request& request : requestsFor(text)) {
      Words expected;
      for (uint32_t i = 0; i < x * y * z; ++i)
        expected.insert(expected.end(), {i % x, i / x % y, i / (x * y), i / request.waveSize});
      Launch launch(executableOf(request));
      EXPECT_EQ(output(launch, expected.size()), expected) << nameOf(request) << '\n' << text;
    }
  }
}

TEST(Lower, WorkgroupIdsAndCountsArriveWithoutTheirNeighbours) {
  const std::string text = shaderOf("", R"(
    %z = SystemValue WorkgroupIdZ
    %width = SystemValue WorkgroupCountX
    %depth = SystemValue WorkgroupCountZ
    %place = Mul %z, 12
    %all = Collect %z, %width, %depth
    Store Buffer %out[%place], %all)");
  for (const Request& request : requestsFor(text)) {
    Launch launch(executableOf(request));
    EXPECT_EQ(output(launch, 6, {4, 3, 2}), (Words{0, 4, 2, 1, 4, 2})) << nameOf(request);
  }
}

TEST(Lower, PushConstantsOfEveryWidthComeFromRegistersOrMemory) {
  std::vector<uint8_t> push(300);
  std::iota(push.begin(), push.end(), 1);
  std::string body;
  Words expected;
  for (uint32_t offset = 0; offset + 8 <= push.size(); offset += offset < 100 ? 7 : 37) {
    const uint32_t bytes = 1U << (expected.size() / 2 % 4);
    const uint32_t aligned = offset & -std::min(bytes, 4U);
    body += fmt::format("%v{0}:b{1} = Load PushConstant[{2}]\nStore Buffer %out[{3}], %v{0}\n", offset, 8 * bytes,
                        aligned, 4 * expected.size());
    expected.resize(expected.size() + 2);
    std::memcpy(&expected[expected.size() - 2], &push[aligned], bytes);
  }
  const std::string text = shaderOf("push_constant_bytes 300", body);
  for (const Request& request : requestsFor(text)) {
    Launch launch(executableOf(request));
    launch.setPushConstants(std::as_bytes(std::span(push)));
    EXPECT_EQ(output(launch, expected.size()), expected) << nameOf(request);
  }
}

TEST(Lower, AnIndexIntoPushConstantsWrapsAt32Bits) {
  const std::string text = shaderOf("workgroup 4 1 1\npush_constant_bytes 16", R"(
    %back = Sub 0, %at
    %value:b32 = Load PushConstant[%back + 12]
    Store Buffer %out[%at], %value)");
  for (const Request& request : requestsFor(text)) {
    Launch launch(executableOf(request));
    launch.setPushConstants(std::as_bytes(std::span<const uint32_t>(Words{5, 6, 7, 8})));
    EXPECT_EQ(output(launch, 4), (Words{8, 7, 6, 5})) << nameOf(request);
  }
}

TEST(Lower, ConstantDataPastItsEndIsZero) {
  const std::string text = shaderOf("workgroup 4 1 1\ndata 01000000 02000000", R"(
    %square = Mul %at, %lane
    %value:b32 = Load ConstantData[%square]
    Store Buffer %out[%at], %value)");
  for (const Request& request : requestsFor(text)) {
    Launch launch(executableOf(request));
    EXPECT_EQ(output(launch, 4), (Words{1, 2, 0, 0})) << nameOf(request);
    const runner::Executable& executable = launch.executable();
    EXPECT_GT(executable.constantDataOffset, executable.executableBytes);
    EXPECT_EQ(executable.code.at(executable.constantDataOffset / 4 + 1), 2U);
  }
}

TEST(Lower, MoreSetsThanRegistersGoThroughATable) {
  std::string header;
  std::string body;
  Words sizes;
  for (uint32_t index = 1; index <= 20; ++index) {
    header += fmt::format("binding {} 3 StorageBuffer\n", index + 11);
    body +=
        fmt::format("%d{0} = BufferDescriptor 0 binding {0}\n%s{0} = BufferSize %d{0}\nStore Buffer %out[{1}], %s{0}\n",
                    index, 4 * sizes.size());
    sizes.push_back(8 * index);
  }
  const std::string text = shaderOf(header, body);
  for (const Request& request : requestsFor(text)) {
    Launch launch(executableOf(request));
    for (uint32_t index = 1; index <= 20; ++index) bindWords(launch, {index + 11, 3}, Words(2 * index));
    EXPECT_EQ(output(launch, sizes.size()), sizes) << nameOf(request);
  }
}

TEST(Lower, ADescriptorIsLoadedOnceForAllBranches) {
  const std::string text = shaderOf("binding 0 1 StorageBuffer\nworkgroup 64 1 1", R"(
    %low = ULt %lane, 9
    If %low {
      %first = BufferDescriptor 0 binding 1
      %old = AtomicAdd Buffer %first[0], %lane
    } Else {
      %second = BufferDescriptor 0 binding 1
      Store Buffer %second[%at], %lane
      Store Buffer %out[%at], %lane
    })");
  Request request = requestFor(text);
  request.outputs = WAVECC_OUTPUT_STATISTICS;
  EXPECT_EQ(executableOf(request).statistic("SMEM"), 1U);
}

TEST(Lower, AGivenLayoutAndAddressWindowPlaceTheDescriptors) {
  const std::string text = shaderOf("binding 0 5 UniformBuffer count 3", R"(
    %group = SystemValue WorkgroupIdX
    %chosen = BufferDescriptor %group binding 1
    %last = BufferDescriptor 2 binding 1
    %a:b32 = Load Buffer %chosen[0]
    %b:b32 = Load Buffer %last[0]
    %sum = Add %a, %b
    %place = Shl %group, 2
    Store Buffer %out[%place], %sum)");
  for (Request request : requestsFor(text)) {
    request.addressWindow = 0x1234'0000'0000;
    request.layout = {{.binding = 5, .type = WAVECC_DESCRIPTOR_UNIFORM_BUFFER, .count = 3, .offset = 20, .stride = 36},
                      {.binding = 0, .offset = 0x20'0000}};
    Launch launch(executableOf(request));
    for (uint32_t element = 0; element < 3; ++element) bindWords(launch, {0, 5, element}, {100 + element});
    EXPECT_EQ(output(launch, 3, {3, 1, 1}), (Words{202, 203, 204})) << nameOf(request);
    EXPECT_EQ(launch.executable().bindings.at(0).offset, 0x20'0000U);
  }
}

// `choice` makes %own from %lane. Each lane reads, writes and counts itself in that buffer.
void expectEachLaneGetsItsOwnBuffer(std::string_view choice, uint32_t buffers) {
  constexpr uint32_t kLanes = 70;
  const std::string text = shaderOf("binding 0 1 StorageBuffer count 0\nworkgroup 70 1 1", std::string(choice) + R"(
    %name:b32 = Load Buffer %own[0]
    %old = AtomicAdd Buffer %own[4], 1:b32
    Store Buffer %own[%at + 8], %name
    %size = BufferSize %own
    %sum = Add %name, %size
    Store Buffer %out[%at], %sum)");
  Words sums;
  std::vector<Words> expected;
  for (uint32_t element = 0; element < buffers; ++element)
    expected.emplace_back(2 + kLanes + element)[0] = 1000 + element;
  const std::vector<Words> initial = expected;
  for (uint32_t lane = 0; lane < kLanes; ++lane) {
    Words& own = expected[lane % buffers];
    ++own[1];
    own[2 + lane] = own[0];
    sums.push_back(own[0] + 4 * own.size());
  }
  for (const Request& request : requestsFor(text)) {
    Launch launch(executableOf(request));
    for (uint32_t element = 0; element < buffers; ++element) bindWords(launch, {0, 1, element}, initial[element]);
    EXPECT_EQ(output(launch, kLanes), sums) << nameOf(request);
    for (uint32_t element = 0; element < buffers; ++element)
      EXPECT_EQ(wordsOf(launch, *launch.bufferAt({0, 1, element})), expected[element]) << nameOf(request);
  }
}

TEST(Lower, LanesMayIndexDifferentDescriptors) {
  expectEachLaneGetsItsOwnBuffer("%element = URem %lane, 5\n%own = BufferDescriptor %element binding 1 NonUniform", 5);
}

TEST(Lower, LanesMaySelectDifferentDescriptors) {
  expectEachLaneGetsItsOwnBuffer(R"(
    %first = BufferDescriptor 0 binding 1
    %second = BufferDescriptor 1 binding 1
    %bit = And %lane, 1
    %even = Eq %bit, 0
    %own = Select %even, %first, %second)",
                                 2);
}

}  // namespace
}  // namespace wavecc::harness
