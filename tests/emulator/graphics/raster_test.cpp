// Clipping, coverage and interpolation. Expected values are from Vulkan's chapter on rasterisation.
#include <gmock/gmock.h>

#include "test_draw.h"

namespace wavecc::emulator {
namespace {

using namespace target;
using testing::FloatNear;
using testing::Pointwise;
using testing::StartsWith;
namespace su = pa_su_sc_mode_cntl;

constexpr auto at = [](float x, float y, float red = 1, float depth = 0.5, float w = 1) {
  return TestDraw::at(x, y, {red}, depth, w);
};

std::string pictureOf(TestDraw& test) {
  const std::string fault = test.fault();
  return fault.empty() ? test.picture() : fault;
}

TEST(Rasteriser, GivesASampleOnAnEdgeToTheTopAndTheLeft) {
  for (const Configuration& configuration : kConfigurations) {
    TestDraw test(configuration);
    test.blend(BlendFactor::One, BlendFactor::One);
    test.vertices = {at(0.5, 0.5), at(5.5, 0.5), at(5.5, 5.5), at(0.5, 0.5, 2), at(0.5, 5.5, 2), at(5.5, 5.5, 2)};
    EXPECT_EQ(pictureOf(test), "11111... 21111... 22111... 22211... 22221... ........ ........ ........");
  }
}

TEST(Rasteriser, CullsByWindingAndKeepsWithinTheScissor) {
  for (const auto& [cull, expected] : {std::pair{su::kCullFront, "........ ..222... ........"},
                                       std::pair{su::kCullBack, "........ ..111... ........"}}) {
    TestDraw test(kRdna2Wave32);
    test.vertices = {at(0, 0), at(16, 0), at(0, 16), at(0, 0, 2), at(0, 16, 2), at(16, 0, 2)};
    test.addBits(su::kAddress, cull.put(1));
    test.registers.set(scissor::ofViewport(0), 2 | 1 << 16);
    test.registers.set(scissor::kScreen + 4, 5 | 2 << 16);
    EXPECT_THAT(pictureOf(test), StartsWith(expected));
  }
}

TEST(Rasteriser, ClipsAtTheDepthPlanesAndAtClipDistances) {
  const auto ramp = [](TestDraw& test) { test.vertices = {at(0, 0, 1, -0.5), at(16, 0, 1, 3.5), at(0, 16, 1, -0.5)}; };
  TestDraw clipped(kRdna2Wave32), clamped(kRdna2Wave32), user(kRdna2Wave32);
  ramp(clipped);
  EXPECT_THAT(pictureOf(clipped), StartsWith("..1111.. ..1111.."));

  ramp(clamped);
  clamped.addBits(pa_cl_clip_cntl::kAddress,
                  pa_cl_clip_cntl::kNoNearPlane.put(1) | pa_cl_clip_cntl::kNoFarPlane.put(1));
  clamped.registers.set(db_depth_control::kAddress, 0x76);
  EXPECT_THAT(pictureOf(clamped), StartsWith("11111111"));
  EXPECT_EQ(clamped.texel<float>(clamped.depth, 3, 0), 0.375);
  EXPECT_EQ(clamped.texel<float>(clamped.depth, 7, 0), 1);

  using namespace pa_cl_vs_out_cntl;
  user.exportExtra(kDistanceVectors.put(1) | kClipDistances.put(2) | kCullDistances.put(4));
  user.cover();
  user.cover({2});
  for (uint32_t i = 0; i < 6; ++i) user.vertices[i].extra = {-1, i % 3 == 1 ? -13.0F : 3, i > 0 ? -1.0F : 1};
  EXPECT_THAT(pictureOf(user), StartsWith("111..... 111....."));
}

// The weights at a pixel solve the linear system that says that they project onto it, whatever is clipped.
TEST(Rasteriser, InterpolatesInPerspectiveEvenFromBehindTheEye) {
  for (const Configuration& configuration : kConfigurations) {
    TestDraw test(configuration);
    test.vertices = {{{-8, 4, 2, 4}, {1, 0, 0}}, {{8, 4, 2, 4}, {0, 1, 0}}, {{0, -3, -1, -1}, {0, 0, 1}}};
    ASSERT_EQ(test.fault(), "");
    const float x = 2 * 2.5F / 8 - 1, y = 2 * 5.5F / 8 - 1;
    const float third = (4 - 4 * y) / (7 - 5 * y), difference = x * (4 - 5 * third) / 8;
    EXPECT_THAT(test.colourAt(2, 5),
                Pointwise(FloatNear(1e-3), Floats{(1 - third - difference) / 2, (1 - third + difference) / 2, third}));
  }
}

TEST(Rasteriser, InterpolatesLinearlyInTheWindowWhenAsked) {
  TestDraw test(kRdna3Wave32);
  test.vertices = {at(0, 0, 0), at(16, 0, 16, 0.5, 4), at(0, 16, 0, 0.5, 2)};
  test.registers.set(kSpiPsInputEna, 1 << unsigned(PixelInput::LinearCentre));
  test.registers.set(kSpiPsInputAddr, 1 << unsigned(PixelInput::LinearCentre));
  ASSERT_EQ(test.fault(), "");
  EXPECT_NEAR(test.colourAt(5, 3)[0], 5.5, 1e-5);
}

TEST(Rasteriser, GivesFlatAndExplicitParameters) {
  using namespace spi_ps_input_cntl;
  const std::tuple<uint32_t, uint32_t, Floats> rows[] = {
      {kFlat.put(1), 0, {3, 0, 0}},
      {kFlat.put(1), su::kLastVertexProvokes.put(1), {7, 0, 0}},
      {kFlat.put(1) | kRotate.put(1) | kOffsetSpecial, 0, {3, 5, 7}},
      {kOffsetSpecial | kDefault.put(2), 0, {1, 0, 0}},
  };
  for (const Configuration& configuration : {kRdna2Wave32, kRdna3Wave64}) {
    for (const auto& [control, mode, expected] : rows) {
      TestDraw test(configuration);
      test.vertices = {at(0, 0, 3), at(16, 0, 5), at(0, 16, 7)};
      test.registers.set(kAddress, control);
      test.addBits(su::kAddress, mode);
      test.edit("; colour",
                test.loadParameter(20, 'x', 0) + test.loadParameter(21, 'x', 1) + test.loadParameter(22, 'x', 2));
      ASSERT_EQ(test.fault(), "");
      EXPECT_EQ(test.colourAt(3, 3), expected);
    }
  }
}

TEST(Rasteriser, DrawsLinesAndPolygonsAsLinesOrPoints) {
  TestDraw lines(kRdna2Wave32), wide(kRdna2Wave32), corners(kRdna2Wave32), outline(kRdna2Wave32);
  for (TestDraw* test : {&lines, &wide}) test->setTopology(Topology::Lines, OutputPrimitive::Lines);
  lines.vertices = {at(0, 0, 0.5), at(8, 4, 8.5)};
  EXPECT_THAT(pictureOf(lines), StartsWith("12...... ..34.... ....56.. ......78 ........"));
  wide.vertices = {at(3, 1), at(3, 3)};
  wide.registers.set(kPaSuLineCntl, 4 * 8);
  wide.registers.set(pa_sc_line_cntl::kAddress, pa_sc_line_cntl::kRectangles.put(1));
  EXPECT_THAT(pictureOf(wide), StartsWith("........ .1111... .1111... ........"));

  corners.vertices = {at(0.5, 0.5, 1), at(4.5, 0.5, 2), at(0.5, 2.5, 3)};
  corners.addBits(su::kAddress, su::kPolygonModes.put(1) | su::kFrontMode.put(0));
  EXPECT_THAT(pictureOf(corners), StartsWith("1...2... ........ 3....... ........"));
  outline.vertices = {at(-9, 1.5), at(20, 1.5), at(4, 100)};
  outline.addBits(su::kAddress, su::kPolygonModes.put(1) | su::kFrontMode.put(1));
  EXPECT_THAT(pictureOf(outline), StartsWith("........ 11111111 ........"));
}

TEST(Rasteriser, SendsSpritesOfTheVertexsSizeToItsLayer) {
  using namespace pa_cl_vs_out_cntl;
  TestDraw test(kRdna3Wave32);
  test.setTopology(Topology::Points, OutputPrimitive::Points);
  test.exportExtra(kMiscellaneousVector.put(1) | kPointSize.put(1) | kLayer.put(1));
  test.registers.set(spi_ps_input_cntl::kAddress, spi_ps_input_cntl::kPointSprite.put(1) | 32);
  test.vertices = {at(3, 2)};
  test.vertices[0].extra = {4, 0, std::bit_cast<float>(1)};
  ASSERT_EQ(test.fault(), "");
  EXPECT_THAT(test.picture(1), StartsWith(".0011... .0011... .0011... .0011... ........"));
  EXPECT_EQ(test.texel<Floats>(test.colour, 1, 3, 0, 1), (Floats{0.125, 0.875, 0, 1}));
  EXPECT_EQ(test.colourAt(1, 3), Floats{});
}

TEST(Rasteriser, BiasesDepthBySlopeAndUnits) {
  using namespace pa_su_poly_offset;
  TestDraw test(kRdna2Wave32);
  test.vertices = {at(0, 0, 1, 0), at(16, 0, 1, 0.5), at(0, 16, 1, 0)};
  test.registers.set(db_depth_control::kAddress, 0x76);
  test.addBits(su::kAddress, su::kFrontBias.put(1));
  test.registers.set(kFormat, kFormatNegatedBits.put(-23) | kFormatIsFloat.put(1));
  test.registers.setFloat(kClamp, 0);
  test.registers.setFloat(kFrontScale, 2 * 16);
  test.registers.setFloat(kFrontOffset, 1 << 20);
  ASSERT_EQ(test.fault(), "");
  EXPECT_EQ(test.texel<float>(test.depth, 0, 0), (0.5 + 2) / 32 + 0x1p-4);
}

// The triangle covers the half of the first column that has samples 0 and 2. Red is x.
TEST(Rasteriser, ShadesCentresCentroidsOrSamples) {
  const std::tuple<PixelInput, uint32_t, Floats> rows[] = {{PixelInput::PerspectiveCentre, 0, {0.5, 0, 0.5, 0}},
                                                           {PixelInput::PerspectiveCentroid, 0, {0.375, 0, 0.375, 0}},
                                                           {PixelInput::PerspectiveSample, 2, {0.375, 0, 0.125, 0}}};
  for (const auto& [input, runs, expected] : rows) {
    TestDraw test(kRdna2Wave64, 4);
    test.vertices = {at(0.5, -16, 0.5), at(0.5, 16, 0.5), at(-15.5, 0, -15.5)};
    test.registers.set(kSpiPsInputEna, 1 << unsigned(input));
    test.registers.set(kSpiPsInputAddr, 1 << unsigned(input));
    test.registers.set(shadedSamplesLog2(test.chip), runs);
    EXPECT_EQ(test.run().counters.passedSamples, 16);
    for (uint32_t sample = 0; sample < 4; ++sample) EXPECT_NEAR(test.colourAt(0, 3, sample)[0], expected[sample], 1e-5);
  }
}

}  // namespace
}  // namespace wavecc::emulator
