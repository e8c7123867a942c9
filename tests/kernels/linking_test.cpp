#include <gmock/gmock.h>

#include "lanes.h"

namespace wavecc::test {
namespace {

TEST(Linking, ModulesShareFunctionsAndVariables) {
  const std::string shared = R"(
    typedef struct { uint a; uchar b[5]; } Pair;
    extern constant uint kScale[4];
    extern global uint totals[LANES];
    Pair split(uint x, uint* rest);
    uint twice(uint x);
  )";
  const std::string user = shared + R"(
    static uint own(uint x) { return x + 1; }
    uint twice(uint x) { return 2 * own(x); }
    KERNEL(registers_user) {
      uint rest;
      const Pair pair = split(IN[0], &rest);
      OUT[0] = pair.a + pair.b[4] + rest + kScale[IN[1] & 3];
      OUT[1] = totals[LANE] += 3;
    })";
  const std::string provider = shared + R"(
    constant uint kScale[4] = {10, 20, 30, 40};
    global uint totals[LANES] = {1, 2, 3};
    static uint own(uint x) { return x >> 8; }
    Pair split(uint x, uint* rest) {
      *rest = twice(x) + kScale[1];
      Pair pair = {own(x)};
      pair.b[4] = x;
      return pair;
    }
    KERNEL(provider) { OUT[0] = twice(IN[0]); })";
  expectSameAsHost({user, provider}, 4);
}

TEST(Linking, EachKernelComesOutOnceWithItsSize) {
  const std::string source = R"(
    kernel void _private(global uint* out) { out[1] = 2; }
    __attribute__((reqd_work_group_size(8, 2, 1))) kernel void outer(global uint* out) { out[0] = 1; _private(out); })";
  for (Route route : {routes()[1], routes()[2]}) {
    route.flags = WAVECC_PROGRAM_LIBRARY;
    harness::LoadedKernels kernels(route.request({source}));
    ASSERT_EQ(kernels.compilation.kernels.size(), 1U) << route.name();
    EXPECT_THAT(kernels.kernel("outer").requiredWorkgroupSize, testing::ElementsAre(8, 2, 1));
    const uint64_t out = kernels.upload(std::vector<uint32_t>(2));
    kernels.run("outer", {2, {8, 2, 1}, {8, 2, 1}, {}, {kernels.pointer(out)}});
    EXPECT_THAT(kernels.download<uint32_t>(out, 2), testing::ElementsAre(1, 2));
  }
}

}  // namespace
}  // namespace wavecc::test
