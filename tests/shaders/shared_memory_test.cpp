// Shared memory and barriers, over several waves.
#include <gtest/gtest.h>

#include <numeric>

#include "shaders/support/shader.h"

namespace wavecc::shaders {
namespace {

TEST(SharedMemory, CarriesAPrefixSumAcrossWaves) {
  for (const uint32_t lanes : {24, 64, 200, 1024}) {
    Shader(R"(shared uint sums[gl_WorkGroupSize.x];
              void main() {
                sums[local] = inputs[id];
                for (uint step = 1; step < gl_WorkGroupSize.x; step *= 2) {
                  barrier();
                  uint earlier = local >= step ? sums[local - step] : 0;
                  barrier();
                  sums[local] += earlier;
                }
                barrier();
                put(sums[local]), put(sums[gl_WorkGroupSize.x - 1]);
              })")
        .workgroup(lanes)
        .expect([=](Lane& lane) {
          const uint32_t* first = &inputs[lane.group * lanes];
          lane.put(std::accumulate(first, first + lane.local + 1, 0U));
          lane.put(std::accumulate(first, first + lanes, 0U));
        });
  }
}

TEST(SharedMemory, HoldsEveryKindOfValue) {
  Shader(
      R"(struct Item { uint8_t byte; bool flag; u16vec3 shorts; uvec3 words; uint64_t wide; mat2 square; int8_t bytes[3]; };
            shared uint8_t before[3];
            shared Item items[75];
            shared bvec2 after;
            void main() {
              uint x = inputs[id];
              items[local] = Item(uint8_t(x), x % 3 == 0, u16vec3(x, x >> 4, x >> 16), uvec3(x, ~x, id), uint64_t(x) * x,
                                  mat2(1, 2, id, 4), int8_t[](int8_t(x), int8_t(x >> 8), int8_t(x >> 16)));
              if (local < 3) before[local] = uint8_t(local + 7);
              if (local == 70) after = bvec2(x % 2, 1);
              barrier();
              Item other = items[74 - local];
              put(other.byte), put(other.flag), put(other.shorts), put(other.words), put(other.wide), put(other.square[1]);
              put(items[74 - local].bytes[id % 3]), put(before[id % 3]), put(after);
            })")
      .expect([](Lane& lane) {
        const auto put = [&](auto... values) { (lane.put(values), ...); };
        const uint32_t other = lane.group * 75 + 74 - lane.local;
        const uint32_t x = inputs[other];
        put(uint8_t(x), x % 3 == 0, uint16_t(x), uint16_t(x >> 4), x >> 16, x, ~x, other, uint64_t{x} * x, float(other),
            4.0F);
        put(int8_t(x >> lane.id % 3 * 8), lane.id % 3 + 7, inputs[lane.group * 75 + 70] % 2, true);
      });
}

TEST(SharedMemory, ReachesItsFarEnd) {
  Shader(R"(shared uint words[8192];
            void main() {
              for (uint k = local; k < 8192; k += 128) words[k] = k * k + group;
              barrier();
              put(words[8191 - local]), put(words[local] + words[local + 255] + words[local + 256] + words[local + 64 * 100]);
              put(words[8191]), put(words[local * 2 + 1] - words[local * 2 + 2]);
            })")
      .workgroup(128)
      .expect([](Lane& lane) {
        const auto word = [&](uint32_t k) { return k * k + lane.group; };
        const uint32_t local = lane.local;
        lane.put(word(8191 - local)),
            lane.put(word(local) + word(local + 255) + word(local + 256) + word(local + 6400));
        lane.put(word(8191)), lane.put(word(local * 2 + 1) - word(local * 2 + 2));
      });
}

TEST(SharedMemory, StartsAsZeroIfAsked) {
  Shader(R"(#extension GL_EXT_null_initializer : require
            shared uint8_t bytes[151] = {};
            shared u64vec3 vectors[75] = {};
            void main() {
              put(bytes[150 - local]); put(vectors[74 - local]);
              barrier();
              bytes[150 - local] = uint8_t(1), vectors[local] = u64vec3(-1);
            })")
      .expect([](Lane& lane) {
        for (int i = 0; i < 4; ++i) lane.put(0);
      });
}

TEST(SharedMemory, BlocksWithExplicitLayoutsAlias) {
  Shader(R"(#extension GL_EXT_shared_memory_block : require
            shared Words { layout(offset = 16) uint words[75]; };
            layout(scalar) shared Bytes { uint8_t bytes[316]; };
            void main() { words[local] = inputs[id]; barrier(); put(bytes[16 + 4 * (74 - local) + local % 4]); })")
      .expect([](Lane& lane) { lane.put(uint8_t(inputs[75 * lane.group + 74 - lane.local] >> 8 * (lane.local % 4))); });
}

TEST(Barriers, OrderBufferAccessesInUniformLoopsAndCalls) {
  Shader(R"(layout(binding = 2) coherent buffer Ring { uint ring[]; };
            uint pass(uint token) {
              ring[id] = token;
              memoryBarrierBuffer(), barrier();
              token = ring[id - local + (local + 70) % 150] + ring[id - local];
              memoryBarrierBuffer(), barrier();
              return token;
            }
            void main() {
              uint token = inputs[id];
              for (uint k = 0; k < 2 + group; ++k) if (k != 1 || group == 1) token = pass(token);
              put(token);
            })")
      .workgroup(150)
      .buffer({0, 2}, Bytes(1200))
      .expect([](Lane& lane) {
        const std::function<uint32_t(uint32_t, uint32_t)> token = [&](uint32_t local, uint32_t passes) {
          if (passes == 0) return inputs[lane.group * 150 + local];
          return token((local + 70) % 150, passes - 1) + token(0, passes - 1);
        };
        lane.put(token(lane.local, lane.group == 0 ? 1 : 3));
      });
}

TEST(Barriers, OfASubgroupOrderItsSharedMemory) {
  Shader(R"(shared uint words[128];
            void main() {
              words[local] = inputs[id];
              subgroupBarrier();
              uint neighbour = words[local ^ 1];
              subgroupBarrier();
              words[local] = neighbour + 1;
              subgroupBarrier();
              put(neighbour), put(words[local ^ 1]);
            })")
      .workgroup(128)
      .expect([](Lane& lane) { lane.put(inputs[lane.id ^ 1]), lane.put(inputs[lane.id] + 1); });
}

// The other entry point fills shared memory by itself, and this one has a word that starts as zero.
TEST(SharedMemory, OfAnotherEntryPointIsNotCleared) {
  Shader(Assembly{.interface = "\nOpEntryPoint GLCompute %other \"other\"",
                  .modes = "OpExecutionMode %other LocalSize 1 1 1",
                  .declarations = R"(%All = OpTypeArray %uint %u16384
                              %AllPointer = OpTypePointer Workgroup %All
                             %CellPointer = OpTypePointer Workgroup %uint
                                   %zeros = OpConstantNull %All
                                    %zero = OpConstantNull %uint
                                     %all = OpVariable %AllPointer Workgroup %zeros
                                    %cell = OpVariable %CellPointer Workgroup %zero)",
                  .body = R"(%found = OpFunctionCall %void %report
                                      OpReturn)",
                  .functions = R"(%report = OpFunction %void None %Main
                             %reportEntry = OpLabel
                                   %value = OpLoad %uint %cell
                                            PUT %value
                                            OpReturn
                                            OpFunctionEnd
                                   %other = OpFunction %void None %Main
                              %otherEntry = OpLabel
                                   %first = OpAccessChain %CellPointer %all %u0
                                            OpStore %first %u1
                                            OpReturn
                                            OpFunctionEnd)"})
      .expect([](Lane& lane) { lane.put(0); });
}

TEST(SharedMemory, IsClearedByAnAliasingBlockThatTheCodeNeverNames) {
  Shader(Assembly{.capabilities = R"(OpCapability WorkgroupMemoryExplicitLayoutKHR
                                     OpExtension "SPV_KHR_workgroup_memory_explicit_layout")",
                  .interface = "%inputs %results %nextWord %cleared %read",
                  .decorations = R"(OpDecorate %Block Block
                                    OpMemberDecorate %Block 0 Offset 0
                                    OpDecorate %cleared Aliased
                                    OpDecorate %read Aliased)",
                  .declarations = R"(%Block = OpTypeStruct %uint
                              %BlockPointer = OpTypePointer Workgroup %Block
                               %CellPointer = OpTypePointer Workgroup %uint
                                     %zeros = OpConstantNull %Block
                                   %cleared = OpVariable %BlockPointer Workgroup %zeros
                                      %read = OpVariable %BlockPointer Workgroup)",
                  .body = R"(%cell = OpAccessChain %CellPointer %read %u0
                            %value = OpLoad %uint %cell
                                     PUT %value
                                     OpReturn)",
                  .minorVersion = 4})
      .expect([](Lane& lane) { lane.put(0); });
}

TEST(SharedMemory, KeepsItsLayoutBesideAnotherEntryPointsBlocks) {
  Shader(Assembly{.capabilities = R"(OpCapability VariablePointers
                                     OpCapability WorkgroupMemoryExplicitLayoutKHR
                                     OpExtension "SPV_KHR_workgroup_memory_explicit_layout")",
                  .interface = "%inputs %results %nextWord %row\nOpEntryPoint GLCompute %other \"other\" %block",
                  .modes = "OpExecutionMode %other LocalSize 1 1 1",
                  .decorations = R"(OpDecorate %Block Block
                                    OpMemberDecorate %Block 0 Offset 0)",
                  .declarations = R"(%Row = OpTypeArray %uint %u75
                                   %Block = OpTypeStruct %uint
                              %RowPointer = OpTypePointer Workgroup %Row
                            %BlockPointer = OpTypePointer Workgroup %Block
                             %CellPointer = OpTypePointer Workgroup %uint
                                     %row = OpVariable %RowPointer Workgroup
                                   %block = OpVariable %BlockPointer Workgroup)",
                  .body = R"(%cell = OpAccessChain %CellPointer %row %id
                                     OpStore %cell %input
                          %sameRow = OpSelect %RowPointer %true %row %row
                         %sameCell = OpAccessChain %CellPointer %sameRow %id
                             %kept = OpLoad %uint %sameCell
                                     PUT %kept
                                     OpReturn)",
                  .functions = R"(%other = OpFunction %void None %Main
                             %otherEntry = OpLabel
                                 %member = OpAccessChain %CellPointer %block %u0
                                           OpStore %member %u1
                                           OpReturn
                                           OpFunctionEnd)",
                  .minorVersion = 4})
      .groups(1)
      .expect([](Lane& lane) { lane.put(inputs[lane.id]); });
}

}  // namespace
}  // namespace wavecc::shaders
