// The pixel stage's inputs and exports, and what follows them. Expected values are from Vulkan's chapters on fragment
// operations and on the framebuffer.
#include <fmt/core.h>
#include <gmock/gmock.h>

#include <set>

#include "test_draw.h"

namespace wavecc::emulator {
namespace {

using namespace target;

constexpr uint32_t kFrontStencilValues = 0x28430;  // DB_STENCILREFMASK.
using testing::StartsWith;

void setInputs(TestDraw& test, std::initializer_list<PixelInput> inputs) {
  for (const PixelInput input : inputs) {
    test.addBits(kSpiPsInputEna, 1 << unsigned(input));
    test.addBits(kSpiPsInputAddr, 1 << unsigned(input));
  }
}

TEST(PixelStage, LaysOutItsInputsByTheAddressRegister) {
  TestDraw test(kRdna2Wave32);
  test.vertices = {TestDraw::at(0, 0, {}, 0.25, 2), TestDraw::at(0, 16, {}, 0.25, 2), TestDraw::at(16, 0, {}, 0.25, 2)};
  setInputs(test, {PixelInput::Y, PixelInput::Z, PixelInput::W, PixelInput::FrontFace});
  test.addBits(kSpiPsInputAddr, 1 << unsigned(PixelInput::PullModel));
  test.edit("exp mrt0 v20, v21, v22, v23", "exp mrt0 v5, v6, v7, v8");
  ASSERT_EQ(test.fault(), "");
  EXPECT_EQ(test.colourAt(2, 5), (Floats{5.5, 0.25, 2, -1}));
}

TEST(PixelStage, GivesHelperLanesTheirInputsForDerivatives) {
  for (const Configuration& configuration : kConfigurations) {
    TestDraw test(configuration);
    test.vertices = {TestDraw::at(1, 1, {0}), TestDraw::at(2.5, 1, {4.5}), TestDraw::at(1, 2.5, {0})};
    const char* bits = configuration.waveSize == 32 ? "32 exec_lo, exec_lo\n" : "64 exec, exec\n";
    test.pixel = std::string("s_wqm_b") + bits + test.pixel;
    test.edit("; colour",
              "v_mov_b32 v25, v20\n v_sub_f32 v20, v25, v25 quad_perm:[0,0,2,2]\n v_mul_f32 v20, -1.0, v20");
    ASSERT_EQ(test.fault(), "");
    EXPECT_THAT(test.picture(), StartsWith("........ .3...... ........"));
  }
}

// Red is the place of the primitive's first vertex among the three that I and J weigh. The rest are their values.
TEST(PixelStage, SaysWhereTheFirstVertexIs) {
  using namespace spi_ps_input_cntl;
  const Vertex corners[] = {TestDraw::at(0, 0, {1}), TestDraw::at(16, 0, {2}), TestDraw::at(0, 16, {3})};
  std::set<float> places;
  for (uint32_t first = 0; first < 3; ++first) {
    TestDraw test(kRdna2Wave32);
    test.vertices = {corners[first], corners[(first + 1) % 3], corners[(first + 2) % 3]};
    test.registers.set(kAddress, kFlat.put(1) | kOffsetSpecial);
    test.addBits(test.program(ProgramKind::Pixel).rsrc1, rsrc1_ps::kLoadProvokingVertex.put(1));
    test.edit("; colour", test.loadParameter(21, 'x', 0) + test.loadParameter(22, 'x', 1) +
                              test.loadParameter(23, 'x', 2) + "s_and_b32 s1, s1, 3\n v_cvt_f32_u32 v20, s1");
    ASSERT_EQ(test.fault(), "");
    const Floats seen = test.colourAt(0, 0);
    EXPECT_EQ(seen.at(1 + size_t(seen[0])), corners[first].colour[0]);
    places.insert(seen[0]);
  }
  EXPECT_EQ(places.size(), 3);
}

TEST(PixelStage, LeavesOutTheCentroidsOfWhollyCoveredQuadsUnlessToldNotTo) {
  for (const bool isAllowed : {true, false}) {
    TestDraw test(kRdna2Wave32, 4);
    test.cover();
    setInputs(test, {PixelInput::PerspectiveCentroid});
    test.addBits(spi_ps_in_control::kAddress, spi_ps_in_control::kNoCentroidShortcut.put(!isAllowed));
    test.edit("; colour", "v_mov_b32 v20, v0\n v_mov_b32 v21, v2\n v_lshrrev_b32 v22, 31, s0\n v_cvt_f32_u32 v22, v22");
    ASSERT_EQ(test.fault(), "");
    const Floats seen = test.colourAt(2, 2);
    EXPECT_EQ(seen[0] != seen[1], isAllowed);
    EXPECT_EQ(seen[2], isAllowed);
  }
}

TEST(PixelStage, InterpolatesPairsOfHalves) {
  using namespace spi_ps_input_cntl;
  TestDraw test(kRdna3Wave32);
  const auto halves = [](uint32_t bits) { return Floats{std::bit_cast<float>(bits)}; };
  test.vertices = {TestDraw::at(0, 0, halves(0x3c00)), TestDraw::at(16, 0, halves(0x4c003c00)),
                   TestDraw::at(0, 16, halves(0x3c00))};
  test.registers.set(kAddress, kHalves.put(1) | kLowHalfValid.put(1) | kHighHalfValid.put(1));
  test.edit("; colour", R"(lds_param_load v24, attr0.x
                           v_interp_p10_f16_f32 v20, v24.h, v0, v24.h wait_exp:0
                           v_interp_p2_f16_f32 v20.l, v24.h, v1, v20 wait_exp:7
                           v_cvt_f32_f16 v20, v20.l)");
  ASSERT_EQ(test.fault(), "");
  EXPECT_EQ(test.colourAt(5, 2)[0], 5.5);
}

// So many quads fill several batches, which two threads share.
TEST(PixelStage, MergesManyPrimitivesInOrder) {
  TestDraw test(kRdna3Wave32);
  for (uint32_t i = 0; i < 150; ++i) test.cover({float(i), 1});
  test.blend(BlendFactor::One, BlendFactor::One, BlendOperation::Subtract);
  ASSERT_EQ(test.fault(), "");
  EXPECT_EQ(test.colourAt(7, 7), (Floats{75, 0, 0, 0}));
}

TEST(OutputMerger, TestsDepthAndStencilAndCountsSamples) {
  using enum StencilOperation;
  TestDraw test(kRdna2Wave32);
  test.cover({1}, 0.5);
  // Stencil fails at x = 0, depth at x = 1, the bounds at x = 3, and all pass at x = 2.
  const float depths[] = {0.75, 0.25, 0.75, 1};
  for (uint32_t x = 0; x < 4; ++x) {
    test.texel<float>(test.depth, x, 0) = depths[x];
    test.texel<uint8_t>(test.stencil, x, 0) = x == 0 ? 0x10 : 0x13;
  }
  test.registers.set(db_depth_control::kAddress,
                     0xf | uint32_t(Comparison::Less) << 4 | uint32_t(Comparison::Equal) << 8);
  test.registers.setFloat(kDbDepthBoundsMin, 0.125);
  test.registers.setFloat(kDbDepthBoundsMax, 0.875);
  test.registers.set(db_stencil_control::kAddress,
                     uint32_t(SubtractAndWrap) | uint32_t(AddAndClamp) << 4 | uint32_t(Invert) << 8);
  test.registers.set(kFrontStencilValues, 0x010f0f03);
  EXPECT_EQ(test.run().counters.passedSamples, 1);
  EXPECT_THAT(test.picture(), StartsWith("..1..... ........"));
  EXPECT_EQ(test.texel<float>(test.depth, 2, 0), 0.5);
  EXPECT_EQ(test.texel<uint32_t>(test.stencil, 0, 0), 0x13141c1f);
}

TEST(OutputMerger, WritesExportedDepthOnlyForPixelsThatLive) {
  using namespace db_shader_control;
  for (const Configuration& configuration : kConfigurations) {
    for (const bool isEarly : {false, true}) {
      TestDraw test(configuration);
      test.cover({1, 0.25});
      setInputs(test, {PixelInput::X});
      test.registers.set(db_depth_control::kAddress, 0x76);
      test.registers.set(kSpiShaderZFormat, uint32_t(ExportFormat::R32));
      test.addBits(kAddress, kKill.put(1) | kDepthExport.put(1) | kDepthBeforeShader.put(isEarly));
      test.edit("; colour", "v_cmpx_lt_f32 2.0, v2\n exp mrtz v21, off, off, off");
      ASSERT_EQ(test.fault(), "");
      EXPECT_THAT(test.picture(), StartsWith("..111111"));
      EXPECT_EQ(test.texel<float>(test.depth, 1, 0), isEarly ? 0.5 : 0);
      EXPECT_EQ(test.texel<float>(test.depth, 2, 0), isEarly ? 0.5 : 0.25);
    }
  }
}

TEST(OutputMerger, MasksSamplesByRegisterAndByAlpha) {
  TestDraw test(kRdna2Wave32, 4);
  test.cover({1, 1, 1, 0.5});
  test.registers.set(kDbAlphaToMask, 1);
  test.registers.set(kPaScAaMask, 0xe);
  ASSERT_EQ(test.fault(), "");
  for (uint32_t sample = 0; sample < 4; ++sample) EXPECT_EQ(test.colourAt(0, 0, sample)[0], sample == 1);
}

TEST(OutputMerger, TakesStencilAndSampleMaskFromAPackedExport) {
  using namespace db_shader_control;
  for (const Configuration& configuration : {kRdna2Wave32, kRdna3Wave32}) {
    TestDraw test(configuration, 8);
    test.cover();
    for (uint32_t pixel = 0; pixel < 4; ++pixel) test.registers.set(paScAaSampleLocs(pixel, 4), 0);
    test.registers.set(kSpiShaderZFormat, uint32_t(ExportFormat::Uint16));
    test.addBits(kAddress, kStencilExport.put(1) | kMaskExport.put(1));
    test.registers.set(db_depth_control::kAddress, 1 | uint32_t(Comparison::Always) << 8);
    test.registers.set(db_stencil_control::kAddress, uint32_t(StencilOperation::Replace) << 4);
    test.registers.set(kFrontStencilValues, 0xffff01);
    test.edit("; colour", std::string("v_mov_b32 v8, 0x2a0000\n v_mov_b32 v9, 0x82\n exp mrtz ") +
                              (test.isRdna3 ? "v8, v9, off, off" : "v8, v8, v9, v9 compr"));
    ASSERT_EQ(test.fault(), "");
    EXPECT_EQ(test.texel<uint64_t>(test.stencil, 3, 3), 0x2a00000000002a00);
  }
}

TEST(ColourTarget, BlendsByEachFactor) {
  using enum BlendFactor;
  // The source's red and alpha are 2 and 0.75, the target's 8 and 0.5, and the constant's 0.25.
  const std::tuple<BlendFactor, BlendFactor, BlendOperation, float> rows[] = {
      {SourceAlpha, OneMinusSourceAlpha, BlendOperation::Add, 3.5},
      {TargetColour, OneMinusTargetAlpha, BlendOperation::Subtract, 12},
      {ConstantColour, OneMinusConstantAlpha, BlendOperation::ReverseSubtract, 5.5},
      {SourceAlphaSaturate, OneMinusSourceColour, BlendOperation::Add, -7},
      {Zero, Zero, BlendOperation::Maximum, 8},
      {Zero, Zero, BlendOperation::Minimum, 2},
  };
  for (const Configuration& configuration : {kRdna2Wave32, kRdna3Wave32}) {
    for (const auto& [source, stored, operation, expected] : rows) {
      TestDraw test(configuration);
      test.cover({2, 0, 0, 0.75});
      test.colourAt(1, 1) = {8, 0, 0, 0.5};
      test.blend(source, stored, operation);
      ASSERT_EQ(test.fault(), "");
      EXPECT_EQ(test.colourAt(1, 1)[0], expected);
    }
  }
}

// The first colour is x, and the second ten times that. On gfx11, neighbouring lanes trade them before the export.
TEST(ColourTarget, BlendsTwoSources) {
  for (const Configuration& configuration : {kRdna2Wave32, kRdna3Wave32}) {
    TestDraw test(configuration);
    test.cover();
    setInputs(test, {PixelInput::X});
    test.registers.set(kSpiShaderColFormat, 0x11);
    test.registers.set(kCbShaderMask, 0x11);
    test.blend(BlendFactor::One, BlendFactor::SecondColour);
    test.pixel = "v_mul_f32 v3, 0x41200000, v2\n";
    test.pixel += test.isRdna3 ? R"(s_mov_b32 vcc_lo, 0x55555555
                                    v_cndmask_b32 v4, v3, v2, vcc_lo row_xmask:1
                                    s_not_b32 vcc_lo, vcc_lo
                                    v_cndmask_b32 v5, v2, v3, vcc_lo row_xmask:1
                                    exp dual_src_blend0 v4, off, off, off
                                    exp dual_src_blend1 v5, off, off, off done)"
                               : "exp mrt0 v2, off, off, off\n exp mrt1 v3, off, off, off done vm";
    test.colourAt(2, 0) = test.colourAt(3, 0) = {1};
    ASSERT_EQ(test.fault(), "");
    EXPECT_EQ(test.colourAt(2, 0)[0], 27.5);
    EXPECT_EQ(test.colourAt(3, 0)[0], 38.5);
  }
}

TEST(ColourTarget, ConvertsPackedExportsAndAppliesMasksAndLogic) {
  constexpr Swizzle kBgra = {Select::Z, Select::Y, Select::X, Select::W};
  struct Row {
    Format format;
    Swizzle swizzle;
    ExportFormat exported;
    uint32_t low, high, mask, logic, expected;
  };
  const Row rows[] = {
      {Format::Rgba8Unorm, kBgra, ExportFormat::Float16, 0x34003c00, 0x40000000, 15, 0xcc, 0xffff4000},
      {Format::Rgba8Unorm, kBgra, ExportFormat::Float16, 0x34003c00, 0x40000000, 1, 0xcc, 0x12ff5678},
      {Format::Rgba8Srgb, kIdentitySwizzle, ExportFormat::Float16, 0x3800, 0x34000000, 15, 0x66, 0x400000bc},
      {Format::Rgba8Uint, kIdentitySwizzle, ExportFormat::Uint16, 0x000100f0, 0x01000000, 15, 0x66, 0xed345788},
      {Format::Rgba8Uint, kIdentitySwizzle, ExportFormat::Uint16, 0x000100f0, 0x01000000, 15, 0x44, 0xed000180},
      {Format::Rg16Snorm, kIdentitySwizzle, ExportFormat::Snorm16, 0x80001234, 0, 15, 0xcc, 0x80011234},
  };
  for (const Configuration& configuration : {kRdna2Wave32, kRdna3Wave32}) {
    for (const Row& row : rows) {
      TestDraw test(configuration);
      test.cover();
      test.colour.shape.format = row.format;
      test.colour.swizzle = row.swizzle;
      test.texel<uint32_t>(test.colour, 1, 1) = 0x12345678;
      test.registers.set(kSpiShaderColFormat, uint32_t(row.exported));
      test.registers.set(kCbTargetMask, row.mask);
      test.registers.set(cb_color_control::kAddress, 0x10 | row.logic << 16);
      test.pixel = fmt::format("v_mov_b32 v2, {}\n v_mov_b32 v3, {}\n exp mrt0 {}", row.low, row.high,
                               test.isRdna3 ? "v2, v3, off, off done" : "v2, v2, v3, v3 done compr vm");
      ASSERT_EQ(test.fault(), "");
      EXPECT_EQ(test.texel<uint32_t>(test.colour, 1, 1), row.expected) << info(row.format).name;
    }
  }
}

}  // namespace
}  // namespace wavecc::emulator
