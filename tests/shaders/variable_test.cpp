// Aggregates in function and private variables, which become registers or scratch memory.
#include <gtest/gtest.h>

#include "shaders/support/shader.h"

namespace wavecc::shaders {
namespace {

TEST(Variables, NestedAggregatesTakeVariableIndices) {
  EXPECT_LIKE_HOST({
    struct Inner {
      bool flag;
      int16_t shorts[3];
      uint64_t wide;
    };
    struct Outer {
      uint8_t byte;
      Inner inner[2];
    };
    Outer all[3];
    for (uint k = 0; k < 18; ++k) {
      all[k / 6].byte = uint8_t(k + id);
      all[k / 6].inner[k / 3 % 2].flag = (inputs[id] >> k & 1) != 0;
      all[k / 6].inner[k / 3 % 2].shorts[k % 3] = int16_t(inputs[id + k]);
      all[k / 6].inner[k / 3 % 2].wide = uint64_t(inputs[k]) * id;
    }
    Outer copy = all[id % 3];
    all[group].inner[id % 2] = copy.inner[1 - id % 2];
    if (id % 5 == 0) all[2] = copy;
    for (uint k = 3; k-- > 0;) {
      put(all[k].byte), put(all[k].inner[0].flag), put(all[k].inner[group].shorts[id % 3]), put(all[k].inner[1].wide);
    }
  });
}

TEST(Variables, ALargeArrayIsEachLanesOwn) {
  EXPECT_LIKE_HOST({
    uint words[1500];
    uint8_t bytes[301];
    for (uint k = 0; k < 1500; ++k) words[k] = k * id;
    for (uint k = 0; k < 301; ++k) bytes[k] = uint8_t(k + id);
    words[inputs[id] % 1500] += 7;
    words[1499 - group] ^= uint(bytes[300 - id]);
    put(words[inputs[id] % 1500]), put(words[1499]), put(words[1200 + id]), put(words[group]), put(bytes[id + 3]);
  });
}

TEST(Variables, ConstantTablesAndPrivateArraysKeepTheirInitialValues) {
  Shader(R"(const int8_t steps[5] = {int8_t(-127), int8_t(-3), int8_t(0), int8_t(9), int8_t(113)};
            const dvec2 points[3] = {{1, 2}, {-3, 4.5}, {1e100, 6}};
            const bool flags[2][3] = {{true, false, false}, {false, true, true}};
            uint counts[4] = {10, 20, 30, 40};
            void bump(inout uint each[4], uint which) { each[which] += id; }
            void main() {
              put(steps[id % 5]), put(steps[group + 3]), put(points[id % 3][id / 3 % 2]), put(flags[group][id % 3]);
              bump(counts, id % 4);
              put(counts[inputs[id] % 4]);
            })")
      .expect([](Lane& lane) {
        constexpr std::array kSteps{-127, -3, 0, 9, 113};
        const uint32_t id = lane.id;
        lane.put(kSteps[id % 5]), lane.put(kSteps[lane.group + 3]);
        lane.put(std::array{1.0, 2.0, -3.0, 4.5, 1e100, 6.0}[id % 3 * 2 + id / 3 % 2]);
        lane.put((id % 3 == 0) == (lane.group == 0));
        lane.put(inputs[id] % 4 * 10 + 10 + (inputs[id] % 4 == id % 4 ? id : 0));
      });
}

TEST(Variables, TablesOfTwoValuesGiveEachEntry) {
  Shader(R"(const vec2 corners[6] = {{0, 0}, {1, 0}, {0, 1}, {0, 1}, {1, 0}, {1, 1}};
            const ivec3 steps[3] = {{-7, 9, 9}, {9, 9, -7}, {9, -7, 9}};
            const uint three[4] = {5, 6, 5, 7};
            void main() {
              put(mix(vec2(id), vec2(0.5), corners[id % 6]).x), put(corners[inputs[id] % 6].y);
              put(steps[id % 3].z), put(steps[group][id % 3]), put(three[id % 4]), put(three[id % 3]);
            })")
      .expect([](Lane& lane) {
        constexpr std::array kSteps{-7, 9, 9, 9, 9, -7, 9, -7, 9};
        constexpr std::array kThree{5U, 6U, 5U, 7U};
        const uint32_t id = lane.id;
        lane.put(std::array{0, 1, 0, 0, 1, 1}[id % 6] ? 0.5F : float(id));
        lane.put(std::array{0.0F, 0.0F, 1.0F, 1.0F, 0.0F, 1.0F}[inputs[id] % 6]);
        lane.put(kSteps[id % 3 * 3 + 2]), lane.put(kSteps[lane.group * 3 + id % 3]);
        lane.put(kThree[id % 4]), lane.put(kThree[id % 3]);
      });
}

TEST(Variables, ALoopOverAShortArrayRunsToItsOwnCount) {
  Shader(R"(void main() {
              uint sums[3] = {1, 2, 3};
              const int count = min(int(inputs[id]) >> 29, 3);
              for (int i = 0; i < count; ++i) sums[i] += id;
              put(sums[0]), put(sums[1]), put(sums[2]);
            })")
      .expect([](Lane& lane) {
        for (int i = 0; i < 3; ++i) lane.put(i + 1 + (i < int32_t(inputs[lane.id]) >> 29 ? lane.id : 0));
      });
}

TEST(Variables, ANonWritableParameterSeesTheCallersStores) {
  Shader(Assembly{.capabilities = "OpCapability VariablePointers",
                  .decorations = R"(OpDecorate %data DescriptorSet 0
                                    OpDecorate %data Binding 2
                                    OpDecorate %source NonWritable)",
                  .declarations = R"(%Read = OpTypeFunction %uint %BufferPointer %uint
                                     %data = OpVariable %BufferPointer StorageBuffer)",
                  .body = R"(%before = OpFunctionCall %uint %read %data %id
                               %word = OpAccessChain %WordPointer %data %u0 %id
                                       OpStore %word %input
                              %after = OpFunctionCall %uint %read %data %id
                                       PUT %before
                                       PUT %after
                                       OpReturn)",
                  .functions = R"(%read = OpFunction %uint None %Read
                                %source = OpFunctionParameter %BufferPointer
                                 %index = OpFunctionParameter %uint
                                 %start = OpLabel
                               %element = OpAccessChain %WordPointer %source %u0 %index
                                 %value = OpLoad %uint %element
                                          OpReturnValue %value
                                          OpFunctionEnd)"})
      .buffer({0, 2}, Bytes(600))
      .expect([](Lane& lane) { lane.put(0), lane.put(inputs[lane.id]); });
}

}  // namespace
}  // namespace wavecc::shaders
