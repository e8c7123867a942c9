// Kinds of input that have broken other compilers for these chips.
#include <fmt/core.h>
#include <gtest/gtest.h>

#include "shaders/support/shader.h"

namespace wavecc::shaders {
namespace {

// `pattern` for each of 0 to count - 1, which is {0} in it.
std::string repeat(uint32_t count, std::string_view pattern) {
  std::string text;
  for (uint32_t k = 0; k < count; ++k) text += fmt::format(fmt::runtime(pattern), k) + "\n";
  return text;
}

bool onPeer() { return harness::configurations()[0].isPeer(); }

TEST(HardCases, AValueUniformInALoopDivergesAfterIt) {
  EXPECT_LIKE_HOST({
    uint count = 0;
    bool even = false;
    for (;; ++count) {
      even = inputs[count] % 2 == 0;
      if (count == id) break;
    }
    put(count), put(even), put(inputs[count]);
    if (even) put(count * 3 + group);
  });
}

TEST(HardCases, NestedLoopsRunAfterADivergentReturn) {
  EXPECT_LIKE_HOST({
    if (id >= 100) return;
    int sum = 0;
    for (int x = -1; x <= 1; ++x) {
      for (int y = -1; y <= 1; ++y) sum += 1;
    }
    put(sum);
  });
}

TEST(HardCases, AScalarisingLoopEnds) {
  Shader(R"(void main() {
    uint index = inputs[id] % 7, found = 0;
    for (;;) {
      uint served = subgroupBroadcastFirst(index);
      if (served == index) { found = inputs[served]; break; }
    }
    put(found);
    bool waiting = true;
    for (uvec4 rest = subgroupBallot(true); rest != uvec4(0); rest = subgroupBallot(waiting)) {
      uint served = subgroupBroadcast(index, subgroupBallotFindLSB(rest));
      if (served == index) put(served), waiting = false;
    }
  })")
      .expect([](Lane& lane) { lane.put(inputs[inputs[lane.id] % 7]), lane.put(inputs[lane.id] % 7); });
}

TEST(HardCases, ALoadDoesNotSeeALaterStore) {
  Shader(R"(layout(binding = 2) buffer Words { uint a[]; };
            void main() { if (id == 0) { uint old = a[1]; a[1] = 0; a[2] = old; a[3] = a[1] + 5; } })")
      .buffer({0, 2}, bytesOf(std::array{1, 42, 3, 4}), bytesOf(std::array{1, 0, 42, 5}))
      .expect([](Lane&) {});
}

TEST(HardCases, ADotProductTakesTheRightBytes) {
  EXPECT_LIKE_HOST({
    int sum = 0;
    uint unsignedSum = 0;
    for (uint k = 0; k < 8; ++k) {
      uint a = inputs[id * 4 + (k + 1) / 4] >> (k + 1) % 4 * 8;
      uint b = inputs[id * 4 + (k + 7) / 4] >> (k + 7) % 4 * 8;
      sum += int(int8_t(a)) * int(int8_t(b));
      unsignedSum += uint(uint8_t(a)) * uint(uint8_t(b));
    }
    put(sum), put(unsignedSum);
  });
}

TEST(HardCases, SubWordSelectionsCompose) {
  EXPECT_LIKE_HOST({
    for (uint way = 0; way < 2; ++way) {
      uint x = inputs[way == 0 ? id : group];
      put(((x >> 16) >> 8) + id), put(uint(uint16_t(x >> 16) >> 12) + x), put(int(int8_t(int16_t(x >> 16) >> 8)) + 1);
      put(uint(uint8_t(uint16_t(x) >> 8)) + uint(uint8_t(x >> 16))), put((uint(int(x) >> 24) & 0xffffu) + 1u);
      put(((x >> 24) >> 8) + 1u), put(int(int16_t(x & 0xffu)) - 1), put(float(uint8_t(uint(int(x) >> 16) >> 16)));
    }
  });
}

TEST(HardCases, AShortBecomesAHalf) {
  Shader(
      "void main() { put(float16_t(uint16_t(inputs[id]) >> 5)), put(float16_t(uint16_t(inputs[group]) & 0x7ffus)); }")
      .expect([](Lane& lane) {
        lane.put(kHalf, uint16_t(inputs[lane.id]) >> 5);
        lane.put(kHalf, inputs[lane.group] & 0x7ff);
      });
}

TEST(HardCases, ALogarithmOfADoubleGetsADiagnostic) {
  if (onPeer()) GTEST_SKIP();
  const harness::Job job = Shader(R"(spirv_instruction(set = "GLSL.std.450", id = 30) double wideLog2(double x);
                                     void main() { put(wideLog2(double(id))); })")
                               .job(1);
  for (const harness::Configuration& configuration : harness::configurations()) {
    const std::string failure = harness::run(job, configuration).failure;
    EXPECT_NE(failure.find("Log2"), std::string::npos) << failure;
    EXPECT_NE(failure.find("SPIR-V word"), std::string::npos) << failure;
  }
}

TEST(HardCases, DescriptorsAndStridesOutnumberTheSgprs) {
  constexpr uint32_t kBuffers = 28;
  std::string rotation = "uint64_t first = at0;";
  for (uint32_t k = 0; k + 1 < 2 * kBuffers; ++k) rotation += fmt::format("at{} = at{};", k, k + 1);
  rotation += fmt::format("at{} = first * 5;", 2 * kBuffers - 1);
  Shader shader(repeat(kBuffers, "layout(binding = {0} + 2) buffer B{0} {{ uint words{0}[]; }};") + "void main() {\n" +
                repeat(2 * kBuffers, "uint64_t at{0} = pack64(uvec2(inputs[{0}], inputs[{0} + group + 1]));") +
                "uint sum = 0; for (uint k = 0; k < inputs[0] % 3 + 3; ++k) {\n" +
                repeat(kBuffers, "sum = sum * 3 + words{0}[uint(at{0} >> 59) + id];") + rotation + "} put(sum);\n" +
                repeat(2 * kBuffers, "put(at{0});") + "}");
  for (uint32_t k = 0; k < kBuffers; ++k) shader.buffer({0, k + 2}, bytesOf(std::span(inputs).subspan(k, 200)));
  auto statistics = shader.expect([](Lane& lane) {
    std::vector<uint64_t> at(2 * kBuffers);
    for (uint32_t k = 0; k < 2 * kBuffers; ++k) at[k] = uint64_t{inputs[k + lane.group + 1]} << 32 | inputs[k];
    uint32_t sum = 0;
    for (uint32_t trip = 0; trip < inputs[0] % 3 + 3; ++trip) {
      for (uint32_t k = 0; k < kBuffers; ++k) sum = sum * 3 + inputs[k + (at[k] >> 59) + lane.id];
      at.push_back(at[0] * 5);
      at.erase(at.begin());
    }
    lane.put(sum);
    for (const uint64_t value : at) lane.put(value);
  });
  EXPECT_TRUE(onPeer() || statistics["Spilled SGPRs"] > 0);
}

TEST(HardCases, VgprsSpillAcrossHundredsOfBlocks) {
  constexpr uint32_t kValues = 300;
  auto statistics =
      Shader(
          "void main() { uint x = inputs[id];\n" + repeat(kValues, "uint v{0} = x = x * x + {0}u + id;") +
          repeat(kValues, "[[dont_flatten]] if ((x >> {0} % 31 & 1) != 0) v{0} ^= inputs[x % 999]; else x += v{0};") +
          repeat(kValues, "put(v{0} + x);") + "}")
          .groups(1)
          .expect([](Lane& lane) {
            uint32_t x = inputs[lane.id];
            std::array<uint32_t, kValues> values{};
            for (uint32_t k = 0; k < kValues; ++k) values[k] = x = x * x + k + lane.id;
            for (uint32_t k = 0; k < kValues; ++k)
              (x >> k % 31 & 1) != 0 ? values[k] ^= inputs[x % 999] : x += values[k];
            for (const uint32_t value : values) lane.put(value + x);
          });
  EXPECT_TRUE(onPeer() || statistics["Spilled VGPRs"] > 0);
}

TEST(HardCases, GroupingLoadsCausesNoSpill) {
  auto statistics =
      Shader("layout(binding = 2) readonly buffer Quads { uvec4 quads[]; }; void main() { uvec4 sums[8];\n" +
             repeat(8, "sums[{0}] = uvec4(id);") +
             repeat(64, "sums[{0} % 8] = sums[{0} % 8] * 3u + quads[id + {0} * 13];") + repeat(8, "put(sums[{0}]);") +
             "}")
          .buffer({0, 2}, bytesOf(inputs))
          .expect([](Lane& lane) {
            for (uint32_t i = 0; i < 32; ++i) {
              uint32_t sum = lane.id;
              for (uint32_t k = i / 4; k < 64; k += 8) sum = sum * 3 + inputs[(lane.id + k * 13) * 4 + i % 4];
              lane.put(sum);
            }
          });
  EXPECT_EQ(statistics["Spilled VGPRs"], 0);
}

// mix<N>() is 2^N steps of five instructions, at little cost to glslang.
std::string mixers(uint32_t depth) {
  std::string text = "void mix0(inout uint x) { x = ((x ^ 0x12345u) * 0x9e3779b1u + 0x777u) ^ (x >> 7); }\n";
  for (uint32_t n = 1; n <= depth; ++n)
    text += fmt::format("void mix{0}(inout uint x) {{ mix{1}(x); mix{1}(x); }}\n", n, n - 1);
  return text;
}

uint32_t mixed(uint32_t x, uint32_t steps) {
  for (; steps > 0; --steps) x = ((x ^ 0x12345) * 0x9e3779b1 + 0x777) ^ (x >> 7);
  return x;
}

TEST(HardCases, BranchesReachOverMoreThan128KiB) {
  // The divergent and the uniform branch skip forwards over the body, and the loop jumps back over it.
  auto statistics = Shader(mixers(12) + R"(void main() {
                      uint x = inputs[id];
                      [[dont_unroll]] for (uint k = 0; k < 2 + group; ++k) {
                        if (k != 1) { if (local < 20) { mix12(x); mix10(x); } else { x += k; } }
                      }
                      put(x);
                    })")
                        .plainOnly()
                        .expect([](Lane& lane) {
                          const uint32_t x = inputs[lane.id];
                          lane.put(lane.local < 20 ? mixed(x, 5120 * (1 + lane.group)) : x + 2 * lane.group);
                        });
  EXPECT_TRUE(onPeer() || statistics["Code size"] > 128 * 1024) << statistics["Code size"];
}

TEST(HardCases, ABlockOfAHundredThousandInstructionsCompiles) {
  Shader(mixers(14) + "void main() { uint x = inputs[id]; mix14(x); mix12(x); put(x); }")
      .workgroup(20)
      .groups(1)
      .plainOnly()
      .expect([](Lane& lane) { lane.put(mixed(inputs[lane.id], 20480)); });
}

TEST(HardCases, ASwitchOfFourThousandCasesCompiles) {
  Shader("void main() { uint x = id; switch (inputs[id] % 4100) {\n" +
         repeat(4000, "case {0}: x = x * {0}u + inputs[{0}]; break;") + "} put(x); }")
      .groups(1)
      .plainOnly()
      .expect([](Lane& lane) {
        const uint32_t k = inputs[lane.id] % 4100;
        lane.put(k < 4000 ? lane.id * k + inputs[k] : lane.id);
      });
}

uint32_t callTree(uint32_t depth, uint32_t x) {
  if (depth > 0) return callTree(depth - 1, callTree(depth - 1, x) + depth);
  if ((x & 1) == 0) return inputs[x % 256] + x;
  uint32_t y = 1;
  for (; x > 99; x >>= 9) y += x;
  return y;
}

TEST(HardCases, ACallTreeMultipliesABranchyFunction) {
  constexpr uint32_t kDepth = 8;
  std::string glsl = R"(uint call0(uint x) {
    if ((x & 1) == 0) return inputs[x % 256] + x;
    uint y = 1;
    for (; x > 99; x >>= 9) y += x;
    return y;
  })";
  for (uint32_t n = 1; n <= kDepth; ++n)
    glsl += fmt::format("uint call{0}(uint x) {{ return call{1}(call{1}(x) + {0}); }}\n", n, n - 1);
  Shader(glsl + fmt::format("void main() {{ put(call{}(inputs[id])); }}", kDepth)).plainOnly().expect([](Lane& lane) {
    lane.put(callTree(kDepth, inputs[lane.id]));
  });
}

TEST(HardCases, AnInstructionThatReadsItsDestinationLeavesALiveValueAlone) {
  EXPECT_LIKE_HOST({
    uint scalar = inputs[group];
    float sum = float(id);
    for (uint k = 0; k < id % 5 + 1; ++k) {
      uint product = scalar * 1234u;
      float next = float(k + 2) * float(id % 16) + sum;
      put(product + scalar / 3), put(scalar + 4321u), put(next - sum), put(sum);
      scalar ^= product;
      sum = next;
    }
  });
}

TEST(HardCases, AnEndlessLoopEndsInAnError) {
  if (onPeer()) GTEST_SKIP();
  for (const char* source : {"void main() { for (uint k = 0; k != id; k += 2) results[id] = uvec2(k); }",
                             "void main() { for (uint k = 0; k != id; k += 2) {} results[id] = uvec2(id); }",
                             "void main() { for (;;) results[id] = uvec2(id); }"}) {
    harness::Job job = Shader(source).job(1);
    job.instructionBudget = 10'000;
    for (const harness::Configuration& configuration : harness::configurations()) {
      const std::string failure = harness::run(job, configuration).failure;
      EXPECT_NE(failure.find("budget"), std::string::npos) << failure;
    }
  }
}

}  // namespace
}  // namespace wavecc::shaders
