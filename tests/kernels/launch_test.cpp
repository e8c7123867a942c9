// Built-ins, parameters, barriers and atomics, against what the OpenCL specification says.
#include <gmock/gmock.h>

#include <algorithm>
#include <numeric>

#include "frontend/translate.h"
#include "lanes.h"

namespace wavecc::test {
namespace {

using emulator::ArgumentValue;
using emulator::Extent;
using harness::LoadedKernels;
using testing::ElementsAre;
using Words = std::vector<uint32_t>;

void checkBuiltIns(LoadedKernels& kernels, const std::string& name, uint32_t axis) {
  constexpr Extent kGlobal = {10, 9, 4}, kLocal = {5, 3, 4}, kOffset = {7, 100, 3000};
  Words expected;
  for (uint32_t index = 0; index < kGlobal[0] * kGlobal[1] * kGlobal[2]; ++index) {
    const Extent id = {index % kGlobal[0], index / kGlobal[0] % kGlobal[1], index / kGlobal[0] / kGlobal[1]};
    const Words along = axis > 2 ? Words{0, 0, 0, 1, 1, 1, 0}
                                 : Words{id[axis] + kOffset[axis],
                                         id[axis] % kLocal[axis],
                                         id[axis] / kLocal[axis],
                                         kGlobal[axis],
                                         kLocal[axis],
                                         kGlobal[axis] / kLocal[axis],
                                         kOffset[axis]};
    expected.insert(expected.end(), along.begin(), along.end());
    expected.insert(expected.end(),
                    {3, (id[2] * kLocal[1] + id[1] % kLocal[1]) * kLocal[0] + id[0] % kLocal[0], id[1] + kOffset[1]});
  }
  const uint64_t out = kernels.upload(Words(expected.size()));
  kernels.run(
      name,
      {3, kGlobal, kLocal, {kOffset[0], kOffset[1], kOffset[2]}, {kernels.pointer(out), ArgumentValue::of(axis)}});
  EXPECT_EQ(kernels.download<uint32_t>(out, expected.size()), expected) << name << ", axis " << axis;
}

void checkParameters(LoadedKernels& kernels) {
  const struct {
    int8_t c = 1;
    int64_t l = int64_t{1} << 40;
    int16_t s[3] = {10, 20, 30};
  } record;
  const uint64_t out = kernels.upload(std::vector<int64_t>(7));
  kernels.run("parameters", {.arguments = {ArgumentValue::of(int8_t{-3}),
                                           kernels.pointer(out),
                                           ArgumentValue::of(std::array<int16_t, 4>{1, 2, -300}),
                                           {.localBytes = 4},
                                           ArgumentValue::of(uint8_t{200}),
                                           ArgumentValue::of(record),
                                           ArgumentValue::of(6.5F),
                                           ArgumentValue::of(std::array{1.0, 1e10}),
                                           kernels.pointer(kernels.upload(Words{4, 5}))}});
  EXPECT_THAT(kernels.download<int64_t>(out, 7), ElementsAre(-3, -300, 200, record.l + 31, 6, 10'000'000'000, 5));
}

void checkBarriers(LoadedKernels& kernels, uint32_t rounds) {
  constexpr uint32_t kLanes = 128;
  Words expected(kLanes);
  std::iota(expected.begin(), expected.end(), 1000);
  const uint64_t data = kernels.upload(expected);
  for (uint32_t round = 0; round < rounds; ++round) {
    for (uint32_t lane = 0; lane < kLanes && (round > 0 || rounds % 2 == 0); ++lane)
      expected[lane] += lane % 8 < 4 ? lane % 8 : 104;
    std::ranges::rotate(expected, expected.begin() + 33);
  }
  kernels.run("rotate_lanes",
              {1, {kLanes, 1, 1}, {kLanes, 1, 1}, {}, {kernels.pointer(data), ArgumentValue::of(rounds)}});
  EXPECT_EQ(kernels.download<uint32_t>(data, kLanes), expected) << rounds << " rounds";
}

void checkAtomics(LoadedKernels& kernels) {
  const uint64_t out = kernels.upload(Words(13));
  const uint64_t wide = kernels.upload(Words(4));
  kernels.run("atomics", {1, {100, 1, 1}, {100, 1, 1}, {}, {kernels.pointer(out), kernels.pointer(wide)}});
  EXPECT_THAT(kernels.download<int32_t>(out, 13),
              ElementsAre(4950, -4950, -100, -7, -1, 6, 9, 1, 50, 550, 100, 100, -99));
  EXPECT_THAT(kernels.download<int64_t>(wide, 2), ElementsAre(-(int64_t{99} << 33), int64_t{100} << 31));
}

TEST(Launch, BuiltInsParametersBarriersAndAtomicsAreAsSpecified) {
  for (const Route& route : routes()) {
    SCOPED_TRACE(route.name());
    LoadedKernels kernels(route.request({readSource("launch.cl")}));
    EXPECT_EQ(kernels.compilation.kernels.size(), 6U);
    EXPECT_THAT(kernels.kernel("fixed_size").requiredWorkgroupSize, ElementsAre(5, 3, 4));
    // llvm-spirv does not check the axis.
    for (uint32_t axis = 0; axis < (route.toolchain.clang == 22 ? 4 : 3); ++axis)
      for (const char* name : {"any_size", "fixed_size"}) checkBuiltIns(kernels, name, axis);
    checkParameters(kernels);
    for (const uint32_t rounds : {3, 4}) checkBarriers(kernels, rounds);
    checkAtomics(kernels);

    const uint64_t out = kernels.upload(Words(3));
    kernels.run("spaces", {1, {3, 1, 1}, {3, 1, 1}, {}, {kernels.pointer(out)}});
    EXPECT_THAT(kernels.download<uint32_t>(out, 3), ElementsAre(1, 2, 4));
  }
}

TEST(Launch, InvalidModulesThatToolchainsWriteAreTaken) {
  LoadedKernels kernels(
      {.modules = {frontend::assembleSpirv(readSource("lenient.spvasm"))}, .specialisations = {{7, 3}}});
  const uint64_t out = kernels.upload(Words{5, 0, 0, 0});
  kernels.run("lenient", {.globalOffset = {40}, .arguments = {kernels.pointer(out)}});
  EXPECT_THAT(kernels.download<uint32_t>(out, 4), ElementsAre(5, 10, 40, 16));
}

}  // namespace
}  // namespace wavecc::test
