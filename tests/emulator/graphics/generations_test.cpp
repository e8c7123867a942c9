// What one generation does otherwise than the next, in NGG and behind the rasteriser.
#include <fmt/core.h>
#include <gmock/gmock.h>

#include <bit>

#include "test_draw.h"

namespace wavecc::emulator {
namespace {

using namespace target;
using testing::HasSubstr;

constexpr Configuration kTahiti = {"gfx600", 64}, kOland = {"gfx602", 64}, kKaveri = {"gfx700", 64};
constexpr Configuration kHawaii = {"gfx701", 64}, kPolaris = {"gfx803", 64}, kVega = {"gfx900", 64};
constexpr Configuration kNavi10 = {"gfx1010", 32}, kStrixHalo = {"gfx1151", 64}, kNavi48 = {"gfx1201", 32};

TEST(Generations, EachDrawsThroughItsOwnRegisters) {
  for (const Configuration& configuration : {kTahiti, kKaveri, kPolaris, kVega, kNavi10, kStrixHalo, kNavi48}) {
    TestDraw test(configuration);
    test.vertices = {TestDraw::at(0, 0, {0}), TestDraw::at(16, 0, {32}), TestDraw::at(0, 16, {0})};
    scissor::set(test.registers, scissor::kScreen, {1, 0, 4, 2});
    ASSERT_EQ(test.fault(), "") << configuration.name();
    EXPECT_THAT(test.picture(), testing::StartsWith(".357.... .357.... ........")) << configuration.name();
  }
}

TEST(Generations, AnEmptyWorkgroupHangsOnlyTheFirstNggChips) {
  for (const Configuration& configuration : {kNavi10, kRdna2Wave32}) {
    TestDraw test(configuration);
    test.cover();
    test.geometry = "s_mov_b32 m0, 0\n s_sendmsg sendmsg(MSG_GS_ALLOC_REQ)";
    EXPECT_EQ(test.fault().find("exports no primitive") != std::string::npos, test.chip.name == "gfx1010");
  }
}

TEST(Generations, TheFirstNggChipsLetTheLastPrimitivePassTheLimitOfVertices) {
  const std::pair<Configuration, uint32_t> rows[] = {{kNavi10, 33}, {kRdna2Wave32, 30}};
  for (const auto& [configuration, vertices] : rows) {
    TestDraw test(configuration);
    for (uint32_t i = 0; i < 11; ++i) test.cover();
    test.registers.set(vgt_gs_onchip_cntl::kAddress, 31 | 128 << 11 | 128 << 22);
    test.registers.set(kGeMaxOutputPerSubgroup, 29);
    EXPECT_THAT(test.fault(), HasSubstr(fmt::format("{} vertices and {} primitives", vertices, vertices / 3)));
  }
}

TEST(Generations, TheViewportIndexMovesIntoTheLayersDword) {
  const std::pair<Configuration, Floats> rows[] = {{kPolaris, {0, 0, 0, std::bit_cast<float>(1)}},
                                                   {kVega, {0, 0, std::bit_cast<float>(1 << 16), 0}}};
  for (const auto& [configuration, vector] : rows) {
    TestDraw test(configuration);
    test.cover();
    for (Vertex& vertex : test.vertices) vertex.extra = vector;
    test.exportExtra(pa_cl_vs_out_cntl::kViewportIndex.put(1) | pa_cl_vs_out_cntl::kMiscellaneousVector.put(1));
    test.registers.set(kVgtReuseOff, 1);
    for (uint32_t i = 0; i < kViewportFloats; ++i)
      test.registers.set(viewportFloat(test.chip, 1, i), test.registers.get(viewportFloat(test.chip, 0, i)));
    scissor::set(test.registers, scissor::ofViewport(1), {0, 0, 2, 1});
    ASSERT_EQ(test.fault(), "");
    EXPECT_THAT(test.picture(), testing::StartsWith("11...... ........"));
  }
}

TEST(Generations, TwoBitsOfAlphaAreFetchedWithoutTheirSignBeforeGfx9) {
  const std::pair<Configuration, float> rows[] = {{kPolaris, 3}, {kVega, -1}};
  for (const auto& [configuration, alpha] : rows) {
    TestDraw test(configuration);
    test.cover({std::bit_cast<float>(0xc0000001)});
    test.edit(
        "buffer_load_dwordx4 v[28:31], v0, s[0:3], 0",
        "tbuffer_load_format_xyzw v[28:31], v0, s[0:3], 0 format:[BUF_DATA_FORMAT_2_10_10_10,BUF_NUM_FORMAT_SSCALED]");
    ASSERT_EQ(test.fault(), "");
    EXPECT_EQ(test.colourAt(0, 0), (Floats{1, 0, 0, alpha}));
  }
}

TEST(Generations, APixelShaderMayExportNothingOnlyFromGfx10) {
  for (const Configuration& configuration : {kVega, kNavi10}) {
    TestDraw test(configuration);
    test.cover();
    for (const uint32_t name : {kSpiShaderColFormat, kCbShaderMask}) test.registers.set(name, 0);
    test.addBits(db_shader_control::kAddress, db_shader_control::kRunWithoutOutput.put(1));
    test.pixel = "exp null off, off, off, off done vm";
    EXPECT_EQ(test.fault(), "");
    test.pixel = "s_nop 0";
    EXPECT_EQ(test.fault().empty(), test.chip.name == "gfx1010");
  }
}

TEST(Generations, AlphaOfTwoDwordsIsTheFourthSourceBeforeGfx10) {
  const std::pair<Configuration, const char*> rows[] = {{kVega, "v20, off, off, v23"}, {kNavi10, "v20, v23, off, off"}};
  for (const auto& [configuration, sources] : rows) {
    TestDraw test(configuration);
    test.cover({2, 3, 4, 5});
    test.registers.set(kSpiShaderColFormat, uint32_t(ExportFormat::Ar32));
    test.edit("v20, v21, v22, v23", sources);
    ASSERT_EQ(test.fault(), "");
    EXPECT_EQ(test.colourAt(0, 0), (Floats{2, 0, 0, 5}));
  }
}

TEST(Generations, NarrowIntegersWrapWhereTheyAreNotClamped) {
  const std::pair<Configuration, uint32_t> rows[] = {{kKaveri, 0x07340734}, {kHawaii, 0x07ff07ff}};
  for (const auto& [configuration, expected] : rows) {
    TestDraw test(configuration);
    test.cover();
    test.colour.shape.format = Format::Rgba8Uint;
    test.registers.set(kSpiShaderColFormat, uint32_t(ExportFormat::Uint16));
    test.pixel = "v_mov_b32 v2, 0x71234\n exp mrt0 v2, v2, v2, v2 done compr vm";
    ASSERT_EQ(test.fault(), "");
    EXPECT_EQ(test.texel<uint32_t>(test.colour, 0, 0), expected);
  }
}

TEST(Generations, MostOfGfx6NeedsXInADepthExport) {
  for (const Configuration& configuration : {kTahiti, kOland}) {
    TestDraw test(configuration);
    test.cover();
    test.registers.set(kSpiShaderZFormat, uint32_t(ExportFormat::Gr32));
    test.edit("; colour", "exp mrtz off, v20, off, off");
    EXPECT_EQ(test.fault().find("does not enable x") != std::string::npos, test.chip.name == "gfx600");
  }
}

}  // namespace
}  // namespace wavecc::emulator
