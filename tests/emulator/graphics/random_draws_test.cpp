// Whatever a program exports and the registers say, a draw writes only its targets. The sanitizers check the rest.
#include <gtest/gtest.h>

#include <bit>
#include <cfloat>
#include <cmath>
#include <random>

#include "../guarded_bytes.h"
#include "emulator/graphics/front/tessellator.h"
#include "support/diagnostic.h"
#include "test_draw.h"

namespace wavecc::emulator {
namespace {

using namespace target;

constexpr Configuration kDrawers[] = {kGcn3, kRdna2Wave64, kRdna4Wave32};

float anyFloat(std::mt19937& random) {
  constexpr float kEdges[] = {0, 1, -1, 1 + 0x1p-16F, 2, 63, 64, FLT_MAX, -FLT_MAX, FLT_TRUE_MIN, INFINITY, NAN};
  switch (random() % 3) {
    case 0: return kEdges[random() % std::size(kEdges)];
    case 1: return std::bit_cast<float>(uint32_t(random()));
    default: return float(random() % 64) / 16 - 1;
  }
}

TEST(RandomDraws, AnyPositionSizeAndLayerStaysInTheTarget) {
  using namespace pa_cl_vs_out_cntl;
  constexpr Topology kTopologies[] = {Topology::Points, Topology::Lines, Topology::Triangles};
  std::mt19937 random(1);  // NOLINT(bugprone-random-generator-seed)
  for (const Configuration& configuration : kDrawers) {
    for (uint32_t kind = 0; kind < std::size(kTopologies); ++kind) {
      TestDraw test(configuration);
      GuardedBytes target(test.memory, test.colour.layerCount * layerPitch(test.colour.shape));
      test.colour.address = target.address();
      test.setTopology(kTopologies[kind], OutputPrimitive(kind));
      test.exportExtra(kMiscellaneousVector.put(1) | kPointSize.put(1) | kLayer.put(1));
      test.vertices.resize(3000);
      for (Vertex& vertex : test.vertices)
        for (Floats* values : {&vertex.position, &vertex.extra})
          for (float& value : *values) value = anyFloat(random);
      ASSERT_EQ(test.fault(), "") << configuration.name();
      EXPECT_TRUE(target.takeWrites()) << configuration.name();
      EXPECT_TRUE(target.marginsAreWhole()) << configuration.name();
    }
  }
}

std::vector<uint32_t> registersThatAreSet(const RegisterFile& registers) {
  constexpr uint32_t kShaderRegisters = 0xb000, kContextRegisters = 0x28000, kRangeBytes = 4096;
  std::vector<uint32_t> names;
  for (const uint32_t first : {kShaderRegisters, kContextRegisters})
    for (uint32_t name = first; name < first + kRangeBytes; name += 4)
      if (registers.has(name)) names.push_back(name);
  return names;
}

TEST(RandomDraws, WrongRegistersDrawInTheTargetOrFaultOrAreRefused) {
  std::mt19937 random(2);  // NOLINT(bugprone-random-generator-seed)
  for (const Configuration& configuration : kDrawers) {
    TestDraw test(configuration);
    GuardedBytes target(test.memory, test.colour.layerCount * layerPitch(test.colour.shape));
    test.colour.address = target.address();
    test.cover();
    const RegisterFile good = test.registers;
    const std::vector<uint32_t> names = registersThatAreSet(good);
    unsigned writes = 0, refusals = 0;
    for (int round = 0; round < 1000; ++round) {
      test.registers = good;
      for (int i = 0; i < 3; ++i) {
        const uint32_t name = names[random() % names.size()];
        test.registers.set(name, test.registers.get(name) ^ 1U << random() % 32);
      }
      try {
        test.run();
      } catch (const Error&) {
        ++refusals;
      }
      writes += target.takeWrites();
      ASSERT_TRUE(target.marginsAreWhole()) << configuration.name() << " in round " << round;
    }
    EXPECT_GT(writes, 100U) << configuration.name();
    EXPECT_GT(refusals, 10U) << configuration.name();
  }
}

TEST(RandomDraws, AnyLevelsGiveWholePrimitivesInTheDomain) {
  using namespace vgt_tf_param;
  constexpr Spacing kSpacings[] = {Spacing::Integer, Spacing::FractionalOdd, Spacing::FractionalEven};
  std::mt19937 random(3);  // NOLINT(bugprone-random-generator-seed)
  for (uint32_t round = 0; round < 2000; ++round) {
    const auto domain = Domain(round % 3);
    const Output joined = domain == Domain::Isolines ? Output::Lines : Output::Clockwise;
    const TessellatorMode mode = {domain, kSpacings[round / 3 % 3], round % 2 ? Output::Points : joined};
    TessellationLevels levels;
    for (float& level : levels) level = std::fabs(anyFloat(random));
    const std::vector<DomainPoint> points = tessellate(mode, levels);
    const auto isInside = [](DomainPoint at) { return at.u >= 0 && at.u <= 1 && at.v >= 0 && at.v <= 1; };
    ASSERT_TRUE(points.size() % mode.primitiveVertices() == 0 && std::ranges::all_of(points, isInside))
        << testing::PrintToString(levels) << " in round " << round;
  }
}

}  // namespace
}  // namespace wavecc::emulator
