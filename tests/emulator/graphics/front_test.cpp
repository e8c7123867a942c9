// The stages before the rasteriser. Expected values are from Vulkan's chapters on drawing and on tessellation.
#include <fmt/core.h>
#include <gmock/gmock.h>

#include <map>
#include <random>
#include <set>

#include "emulator/graphics/front/assembly.h"
#include "emulator/graphics/front/tessellator.h"
#include "test_draw.h"

namespace wavecc::emulator {
namespace {

using namespace target;
using vgt_tf_param::Domain;
using vgt_tf_param::Output;
using vgt_tf_param::Spacing;

std::string assembled(TestDraw& test, const Assembly& assembly, uint32_t count) {
  test.draw.count = count;
  const Settings settings;
  DrawContext context = {test.memory, test.draw, settings, test.chip, test.registers};
  std::string text;
  forEachPrimitive(context, assembly, [&](const InputPrimitive& primitive) {
    text += primitive.id == 0 ? "|" : " ";
    for (const uint32_t index : primitive.indices) text += fmt::format("{:x}", index);
  });
  return text;
}

TEST(Assembly, OrdersVerticesAsVulkanDoes) {
  using enum Topology;
  const std::tuple<Assembly, uint32_t, std::string> rows[] = {
      {{Points}, 2, "|0 1"},
      {{Lines}, 5, "|01 23"},
      {{LineStrip}, 3, "|01 12"},
      {{Triangles}, 8, "|012 345"},
      {{TriangleStrip}, 5, "|012 132 234"},
      {{TriangleStrip, 0, false, true}, 5, "|012 213 234"},
      {{TriangleFan}, 4, "|120 230"},
      {{TriangleFan, 0, false, true}, 4, "|012 023"},
      {{Patches, 4}, 9, "|0123 4567"},
      {{LinesWithAdjacency}, 8, "|12 56"},
      {{LineStripWithAdjacency, 0, true}, 5, "|0123 1234"},
      {{TrianglesWithAdjacency}, 6, "|024"},
      {{TriangleStripWithAdjacency, 0, true}, 7, "|012543"},
      {{TriangleStripWithAdjacency, 0, true}, 8, "|012643 256740"},
      {{TriangleStripWithAdjacency, 0, true}, 10, "|012643 256840 426987"},
      {{TriangleStripWithAdjacency, 0, false, true}, 8, "|024 426"},
  };
  TestDraw test(kRdna2Wave32);
  for (const auto& [assembly, count, expected] : rows) EXPECT_EQ(assembled(test, assembly, count), expected);
}

TEST(Assembly, RestartsStripsButNotIdsAndReadsZeroPastTheIndices) {
  TestDraw test(kRdna2Wave32);
  const uint16_t indices[] = {5, 6, 0xffff, 7, 0xffff, 8, 9, 3};
  test.draw.indices = {test.memory.upload("indices", std::as_bytes(std::span(indices))), 7};
  test.draw.instances = 2;
  test.registers.set(kVgtIndexType, uint32_t(IndexType::Bits16));
  test.registers.set(kGeMultiPrimIbResetEn, 1);
  test.registers.set(kVgtMultiPrimIbResetIndx, ~0U);
  EXPECT_EQ(assembled(test, {Topology::LineStrip}, 8), "|56 89 90|56 89 90");
}

using Point = std::pair<float, float>;

uint32_t segmentsOf(Spacing spacing, float level) {
  const auto whole = uint32_t(std::ceil(std::clamp(level, 1.0F, spacing == Spacing::FractionalOdd ? 63.0F : 64.0F)));
  return spacing == Spacing::Integer ? whole : whole + (whole % 2 == (spacing == Spacing::FractionalEven));
}

// Every edge within the domain is walked once each way, and those that are left are the outer segments.
void expectTiling(const TessellatorMode& mode, const TessellationLevels& levels) {
  const std::vector<DomainPoint> points = tessellate(mode, levels);
  std::map<std::pair<Point, Point>, int> edges;
  std::set<Point> corners, alone;
  double area = 0, backwards = 0;
  for (size_t first = 0; first < points.size(); first += 3) {
    double own = 0;
    for (size_t i = 0; i < 3; ++i) {
      const DomainPoint a = points[first + i], b = points[first + (i + 1) % 3];
      const Point from = {a.u, a.v}, to = {b.u, b.v};
      own += (double{a.u} * b.v - double{b.u} * a.v) / (mode.output == Output::Clockwise ? 2 : -2);
      if (from != to) edges[std::minmax(from, to)] += from < to ? 1 : -1;
      corners.insert(from);
    }
    area += own;
    backwards += std::min(own, 0.0);
  }
  uint32_t outer = 0;
  for (uint32_t i = 0; i < mode.outerLevels(); ++i) outer += segmentsOf(mode.spacing, levels[i]);
  EXPECT_NEAR(area, mode.domain == Domain::Quads ? 1 : 0.5, 1e-9);
  EXPECT_GT(backwards, -1e-4);
  EXPECT_EQ(std::ranges::count_if(edges, [](const auto& edge) { return edge.second != 0; }), outer);
  for (const DomainPoint point : tessellate({mode.domain, mode.spacing, Output::Points}, levels))
    alone.emplace(point.u, point.v);
  EXPECT_EQ(alone, corners);
}

TEST(Tessellator, TilesTheDomainOnceWithTheOuterLevelsSegments) {
  for (uint32_t round = 0; round < 240; ++round) {
    std::mt19937 random(round);
    constexpr Spacing kSpacings[] = {Spacing::Integer, Spacing::FractionalOdd, Spacing::FractionalEven};
    TessellationLevels levels;
    for (float& level : levels) level = float(1 + random() % (round < 6 ? 280 : 28)) / 4;
    SCOPED_TRACE(testing::PrintToString(levels) + " in round " + std::to_string(round));
    expectTiling({round % 2 ? Domain::Quads : Domain::Triangles, kSpacings[round % 3],
                  round / 6 % 2 ? Output::Clockwise : Output::Anticlockwise},
                 levels);
  }
}

TEST(Tessellator, MakesIsolinesAndDropsPatchesWithoutALevel) {
  std::vector<Point> points;
  for (const DomainPoint point : tessellate({Domain::Isolines, Spacing::FractionalEven, Output::Lines}, {1, 1.5}))
    points.emplace_back(point.u, point.v);
  EXPECT_EQ(points, (std::vector<Point>{{0, 0}, {.5, 0}, {.5, 0}, {1, 0}, {0, .5}, {.5, .5}, {.5, .5}, {1, .5}}));
  for (const float level : {0.0F, -1.0F, NAN})
    EXPECT_TRUE(tessellate({Domain::Quads, Spacing::Integer, Output::Points}, {2, 2, 2, level, 2, 2}).empty());
}

// Patch n has all its levels n + 1, and is evaluated to the nth quarter of the window, with its id plus one as red.
void tessellateQuarters(TestDraw& test) {
  using namespace vgt_shader_stages_en;
  const uint64_t ring = test.memory.allocate("factors", 1024);
  test.registers.set(kAddress, (test.registers.get(kAddress) & ~kEs.put(3)) | kLs.put(1) | kHs.put(1) | kEs.put(1));
  test.setTopology(Topology::Patches, OutputPrimitive::Triangles);
  test.registers.set(vgt_ls_hs_config::kAddress, 3 | 2 << 8 | 1 << 14);
  test.registers.set(vgt_tf_param::kAddress,
                     uint32_t(Domain::Quads) | vgt_tf_param::kOutput.put(uint32_t(Output::Clockwise)));
  test.registers.set(kVgtTfRingSize, 256);
  setFactorRing(test.registers, ring);
  test.registers.set(vgt_hs_offchip_param::kAddress, 0);
  test.setUserData(ProgramKind::Hull, 0, {uint32_t(ring), uint32_t(ring >> 32)});
  test.hull = R"(
    s_bfe_u32 s21, s3, 0x80008
    s_lshl_b32 s21, s21, 16
    s_bfe_u64 exec, -1, s21
    v_mad_u32_u24 v10, v1, 24, s4
    v_cvt_f32_u32 v11, v0
    v_add_f32 v11, 1.0, v11
    v_mov_b32 v12, v11
    v_mov_b32 v13, v11
    global_store_dwordx3 v10, v[11:13], s[8:9]
    global_store_dwordx3 v10, v[11:13], s[8:9] offset:12)";
  test.edit("; shade", R"(
    v_and_b32 v24, 1, v8
    v_lshrrev_b32 v25, 1, v8
    v_cvt_f32_u32 v24, v24
    v_cvt_f32_u32 v25, v25
    v_sub_f32 v24, v5, v24
    v_sub_f32 v25, v6, v25
    v_mov_b32 v26, 0
    v_mov_b32 v27, 1.0
    v_cvt_f32_u32 v28, v8
    v_add_f32 v28, 1.0, v28)");
  test.cover();
  test.draw.count = 8;
}

TEST(HullStage, FeedsTheTessellatorThroughTheFactorRing) {
  for (const Configuration& configuration : kConfigurations) {
    TestDraw test(configuration);
    tessellateQuarters(test);
    test.blend(BlendFactor::One, BlendFactor::One);
    test.addBits(pa_su_sc_mode_cntl::kAddress, pa_su_sc_mode_cntl::kCullBack.put(1));
    const DrawResult result = test.run();
    ASSERT_FALSE(result.fault) << result.fault->message();
    EXPECT_EQ(test.picture(), "44443333 44443333 44443333 44443333 22221111 22221111 22221111 22221111");
    EXPECT_EQ(result.counters.patches, 4);
    EXPECT_EQ(result.counters.clipperInvocations, 2 * (1 + 4 + 9 + 16));
  }
  TestDraw test(kRdna2Wave64);
  tessellateQuarters(test);
  test.edit("v1, 24, s4", "v1, 24, 0");
  EXPECT_THAT(test.fault(), testing::HasSubstr("hull stage: the workgroup ends, and the factor ring lacks a level"));
}

TEST(NggStage, FillsWorkgroupsOfSeveralWavesInOrder) {
  for (const Configuration& configuration : kConfigurations) {
    TestDraw test(configuration);
    test.setTopology(Topology::Points, OutputPrimitive::Points);
    for (uint32_t i = 0; i < 200; ++i) test.vertices.push_back(TestDraw::at(i % 8 + 0.5, i / 8 % 8 + 0.5, {float(i)}));
    test.draw.instances = 2;
    test.edit("; shade", "v_cvt_f32_u32 v29, v8");
    // Each workgroup counts its vertices in order, and each lane counts itself.
    test.addBits(vgt_shader_stages_en::kAddress, vgt_shader_stages_en::kOrderedIds.put(1));
    test.edit("primitives:", R"(s_and_b32 m0, s2, 0xfff
                                v_mov_b32 v23, s21
                                ds_ordered_count v23, v23 offset:0x304 gds
                                primitives:)");
    test.edit("finish:", "s_mov_b32 m0, 16\n v_mov_b32 v10, 4\n ds_add_u32 v10, v10 offset:4 gds\n finish:");
    ASSERT_EQ(test.fault(), "");
    EXPECT_EQ(test.colourAt(7, 0), (Floats{199, 1, 0, 0}));
    EXPECT_EQ(test.colourAt(0, 1), (Floats{136, 1, 0, 0}));
    EXPECT_THAT(test.globalShare, testing::ElementsAre(0, 400, 1600, 0));
  }
}

TEST(NggStage, PassesPrimitivesThroughAndShadesASharedVertexOnce) {
  for (const Configuration& configuration : {kRdna2Wave64, kRdna3Wave32}) {
    using namespace vgt_shader_stages_en;
    TestDraw test(configuration);
    test.addBits(kAddress, kPassthrough.put(1) | kPassthroughWithoutMessage.put(test.isRdna3));
    if (test.isRdna3) test.edit("s_sendmsg sendmsg(MSG_GS_ALLOC_REQ)", "");
    test.edit("exp prim v21", "exp prim v0");
    test.setTopology(Topology::TriangleStrip, OutputPrimitive::Triangles);
    test.vertices = {TestDraw::at(0, 0), TestDraw::at(3, 0), TestDraw::at(0, 2), TestDraw::at(3, 2)};
    const DrawResult result = test.run();
    EXPECT_THAT(test.picture(), testing::StartsWith("111..... 111..... ........"));
    EXPECT_EQ(result.counters.vertexInvocations, 4);
    EXPECT_EQ(result.counters.pixelInvocations, 6);
  }
}

TEST(NggStage, GivesAShaderItsInvocationsAndScaledVertexNumbers) {
  TestDraw test(kRdna3Wave64);
  test.addBits(vgt_shader_stages_en::kAddress, vgt_shader_stages_en::kGs.put(1));
  test.registers.set(vgt_gs_instance_cnt::kAddress, 1 | vgt_gs_instance_cnt::kCount.put(3));
  test.registers.set(ge_ngg_subgrp_cntl::kAddress, 1);
  test.registers.set(kVgtGsMaxVertOut, 1);
  test.registers.set(ge_cntl::kAddress, 8 | ge_cntl::kVertices.put(64));
  test.registers.set(kVgtEsgsRingItemsize, 2);
  test.setTopology(Topology::Points, OutputPrimitive::Points);
  // Each invocation emits a point at the column of its invocation and the row of its primitive.

  test.edit("exp prim v21", "exp prim v20");
  test.edit("s_lshl_b32 s21, s3, 16", "");
  test.edit("; shade", R"(v_cvt_f32_u32 v24, v3
                          v_cvt_f32_u32 v25, v2
                          v_add_f32 v24, 0xc0600000, v24
                          v_add_f32 v25, 0xc0600000, v25
                          v_mov_b32 v26, 0
                          v_mov_b32 v27, 4.0
                          v_cvt_f32_u32 v28, v0)");
  test.cover();
  ASSERT_EQ(test.fault(), "");
  EXPECT_THAT(test.picture(), testing::StartsWith("........ 222..... 444..... ........"));
}

}  // namespace
}  // namespace wavecc::emulator
