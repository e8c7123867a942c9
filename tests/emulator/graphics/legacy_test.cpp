// The stages that came before NGG. The programs here use the rings as RADV's do.
#include <fmt/core.h>
#include <gmock/gmock.h>

#include <cstring>

#include "support/diagnostic.h"
#include "target/registers.h"
#include "test_draw.h"

namespace wavecc::emulator {
namespace {

using namespace target;

using testing::HasSubstr;
namespace stages = vgt_shader_stages_en;

constexpr Configuration kGcn1 = {"gfx600", 64}, kGcn3 = {"gfx803", 64}, kVega10 = {"gfx900", 64};
constexpr Configuration kVega20 = {"gfx906", 64};

void setAll(TestDraw& test, std::initializer_list<std::pair<uint32_t, uint32_t>> values) {
  for (const auto& [name, value] : values) test.registers.set(name, value);
}

std::vector<uint32_t> wordsAt(const TestDraw& test, uint64_t address, uint32_t count) {
  std::vector<uint32_t> words(count);
  std::memcpy(words.data(), test.memory.view(address, 4 * count).data(), 4 * count);
  return words;
}

TEST(VertexStage, GetsItsInstanceAndPrimitiveWhereTheChipPutsThem) {
  const std::pair<Configuration, uint32_t> rows[] = {{kGcn1, 1}, {kVega10, 1}, {kRdna2Wave32, 3}};
  for (const auto& [configuration, instanceVgpr] : rows) {
    TestDraw test(configuration);
    test.useLegacyStages();
    test.addBits(test.program(ProgramKind::Vertex).rsrc1, rsrc1_vs::kVertexVgprs.put(3));
    setAll(test, {{vgt_gs_mode::kAddress, vgt_gs_mode::kPrimitiveIds}, {vgt_primitiveid_en::kAddress, 1}});
    test.setTopology(Topology::TriangleStrip, OutputPrimitive::Triangles);
    test.vertices = {TestDraw::at(0, 0), TestDraw::at(4, 0), TestDraw::at(0, 2), TestDraw::at(4, 2)};
    test.draw.instances = 3;
    test.edit("; shade", fmt::format("v_mad_u32_u24 v28, v{}, 2, v2\n v_cvt_f32_u32 v28, v28", instanceVgpr));
    ASSERT_EQ(test.fault(), "");
    EXPECT_THAT(test.picture(), testing::StartsWith("4445.... 4555.... ........"));
  }
}

// Each of two invocations emits five vertices of one dword to stream 1, as strips of three and of two. The dword is
// 100 times the point's index, plus ten times the invocation, plus the vertex's own number.
class Amplifier : public TestDraw {
 public:
  static constexpr uint32_t kPoints = 150, kFirstOffset = 3;

  Amplifier(const Configuration& configuration, uint32_t feedbackDwords) : TestDraw(configuration) {
    useLegacyStages();
    setTopology(Topology::Points, OutputPrimitive::Lines);
    draw.count = kPoints;
    chip.has(Feature::MergedStages) ? writeMerged() : writeSeparate();
    const uint64_t ring = memory.allocate("GS-VS", kRingBytes);
    // Stream 0 has room for two dwords of each vertex.
    setUserData(ProgramKind::Geometry, 4, swizzledBufferDescriptor(chip, ring + 64 * 4 * 10, 64, 16, 4 * 5));
    setUserData(ProgramKind::Vertex, 0, rawBufferDescriptor(chip, ring, kRingBytes));
    captured = memory.allocate("feedback", 4 * (feedbackDwords + 1));
    setUserData(ProgramKind::Vertex, 4, rawBufferDescriptor(chip, captured, 4 * (feedbackDwords + 1)));
    vertex = R"(
      s_bfe_u32 s20, s8, 0x70010
      v_mbcnt_lo_u32_b32 v1, -1, 0
      v_mbcnt_hi_u32_b32 v1, -1, v1
      v_cmpx_gt_u32_e64 SAVED s20, v1
      v_lshlrev_b32 v0, 2, v0
      buffer_load_dword v2, v0, s[0:3], 0 offen
      s_add_u32 s20, s9, s10
      v_mad_u32_u24 v1, v1, 1, s20
      v_lshlrev_b32 v1, 2, v1
      s_waitcnt vmcnt(0)
      buffer_store_dword v2, v1, s[4:7], 0 offen
      ; captured)";
    edit("SAVED", chip.has(Feature::CompareIntoExec) ? "" : "vcc,");
    addBits(program(ProgramKind::Vertex).rsrc2, rsrc2_vs::kFeedback.put(1) | rsrc2_vs::kFeedbackOffsets.put(4));
    addBits(pa_cl_clip_cntl::kAddress, pa_cl_clip_cntl::kDiscard.put(1));
    setAll(*this, {{stages::kAddress, stages::kEs.put(stages::kEsIsVertex) | stages::kGs.put(1) | stages::kVs.put(2)},
                   {vgt_gs_mode::kAddress, 3 | vgt_gs_mode::kOnChip.put(chip.has(Feature::MergedStages))},
                   {vgt_gs_instance_cnt::kAddress, 1 | vgt_gs_instance_cnt::kCount.put(2)},
                   {kVgtGsMaxVertOut, 5},
                   {kVgtEsgsRingItemsize, 2},
                   {vgtGsVertItemsize(0), 2},
                   {vgtGsVertItemsize(1), 1},
                   {vgtGsVertItemsize(2), 0},
                   {vgtGsVertItemsize(3), 0},
                   {vgtGsvsRingOffset(1), 10},
                   {vgtGsvsRingOffset(2), 15},
                   {vgtGsvsRingOffset(3), 15},
                   {kVgtGsvsRingItemsize, 15},
                   {kVgtGsvsRingSize, kRingBytes / 256},
                   {vgt_strmout_config::kAddress, 2},
                   {kVgtStrmoutBufferConfig, 0x40},
                   {vgtStrmoutVtxStride(2), 1},
                   {vgtStrmoutBufferSize(2), feedbackDwords}});
    for (uint32_t i = 0; i < 4; ++i) registers.set(vgtStrmoutBufferOffset(i), kFirstOffset);
  }

  uint64_t captured;

 private:
  static constexpr uint32_t kRingBytes = 16384;

  // v9 holds the first dword.
  static std::string emit(std::string_view descriptor, std::string_view offset, std::string_view wait) {
    std::string text;
    for (uint32_t i = 0; i < 5; ++i) {
      text += fmt::format(
          "v_mad_u32_u24 v{0}, v9, 1, {1}\n buffer_store_dword v{0}, off, {2}, {3} offset:{4}\n"
          "s_sendmsg sendmsg(MSG_GS, GS_OP_EMIT, 1)\n",
          10 + i, i, descriptor, offset, 4 * i);
      if (i == 2) text += "s_sendmsg sendmsg(MSG_GS, GS_OP_CUT, 1)\n";
    }
    return text + fmt::format("; stored\n {}\n s_sendmsg sendmsg(MSG_GS_DONE, GS_OP_NOP)\n", wait);
  }

  void writeSeparate() {
    const uint64_t ring = memory.allocate("ES-GS", kRingBytes);
    setUserData(ProgramKind::Export, 0, swizzledBufferDescriptor(chip, ring, kRingBytes, 64));
    setUserData(ProgramKind::Geometry, 0, rawBufferDescriptor(chip, ring, kRingBytes));
    setAll(*this, {{program(ProgramKind::Export).rsrc2, rsrc2::kUserSgprs.put(4)},
                   {program(ProgramKind::Geometry).rsrc2, rsrc2::kUserSgprs.put(8)},
                   {kVgtEsgsRingSize, kRingBytes / 256}});
    exported = "v_mul_u32_u24 v0, 100, v0\n buffer_store_dword v0, off, s[0:3], s4 offset:4";
    geometry = R"(
      v_lshlrev_b32 v0, 2, v0
      buffer_load_dword v9, v0, s[0:3], 0 offen offset:256
      s_mov_b32 m0, s9
      s_waitcnt vmcnt(0)
      v_mad_u32_u24 v9, v7, 10, v9
    )" + emit("s[4:7]", "s8", "s_waitcnt vmcnt(0)");
  }

  void writeMerged() {
    const ProgramRegisters& merged = program(ProgramKind::Geometry);
    addBits(merged.rsrc1, rsrc1_gs::kPrimitiveVgprs.put(3));
    setAll(*this, {{merged.rsrc2, rsrc2::kUserSgprs.put(8) | merged.rsrc2LdsBlocks.put(2)},
                   {vgt_gs_onchip_cntl::kAddress, 70 | 80 << 11 | 160 << 22}});
    geometry = R"(
      s_lshl_b32 s20, s3, 16
      s_bfe_u64 exec, -1, s20
      v_mbcnt_lo_u32_b32 v9, -1, 0
      v_mbcnt_hi_u32_b32 v9, -1, v9
      s_bfe_u32 s20, s3, 0x40018
      v_mad_u32_u24 v9, s20, 64, v9
      v_lshlrev_b32 v9, 3, v9
      v_mul_u32_u24 v5, 100, v5
      ds_write_b32 v9, v5 offset:4
      s_waitcnt lgkmcnt(0)
      s_barrier
      s_lshl_b32 s20, s3, 8
      s_bfe_u64 exec, -1, s20
      v_and_b32 v0, 0xffff, v0
      v_lshlrev_b32 v0, 2, v0
      ds_read_b32 v9, v0 offset:4
      s_bfe_u32 m0, s3, 0x80010
      s_waitcnt lgkmcnt(0)
      v_mad_u32_u24 v9, v3, 10, v9
    )" + emit("s[12:15]", "s2", chip.has(Feature::StoreCounter) ? "s_waitcnt_vscnt null, 0" : "s_waitcnt vmcnt(0)");
  }
};

TEST(LegacyGeometry, StripsPassThroughBothRingsAndAreCapturedInOrderWhileTheyFit) {
  constexpr uint32_t kNeeded = Amplifier::kPoints * 2 * 3, kWritten = 800;
  std::vector<uint32_t> expected(Amplifier::kFirstOffset);
  for (uint32_t invocation = 0; invocation < 2 * Amplifier::kPoints; ++invocation)
    for (const uint32_t own : {0, 1, 1, 2, 3, 4}) expected.push_back(invocation / 2 * 100 + invocation % 2 * 10 + own);
  // There is room for half a line more.
  expected.resize(Amplifier::kFirstOffset + 2 * kWritten);
  expected.insert(expected.end(), {0, 0});
  for (const Configuration& configuration : {kGcn1, kGcn3, kVega10, kRdna2Wave64}) {
    SCOPED_TRACE(configuration.name());
    Amplifier test(configuration, expected.size() - 1);
    const DrawResult result = test.run();
    ASSERT_FALSE(result.fault) << result.fault->message();
    EXPECT_EQ(wordsAt(test, test.captured, expected.size()), expected);
    const FeedbackCounters counted = result.feedback.value_or(FeedbackCounters{});
    EXPECT_THAT(counted.needed, testing::ElementsAre(0, kNeeded, 0, 0));
    EXPECT_THAT(counted.written, testing::ElementsAre(0, kWritten, 0, 0));
    EXPECT_EQ(counted.offsets[2], 4 * (expected.size() - 2));
    EXPECT_EQ(result.counters.geometryInvocations, 2 * Amplifier::kPoints);
    EXPECT_EQ(result.counters.clipperInvocations, 0);
  }
}

TEST(LegacyGeometry, ACutAfterACutChangesNothing) {
  const std::string cut = "s_sendmsg sendmsg(MSG_GS, GS_OP_CUT, 1)\n";
  Amplifier test(kGcn3, 4096);
  test.edit(cut, cut + cut);
  test.edit("; stored", cut + cut);
  EXPECT_EQ(test.run().feedback.value_or(FeedbackCounters{}).needed[1], Amplifier::kPoints * 2 * 3);
}

TEST(LegacyGeometry, AWrongMessageIsAFault) {
  const std::tuple<Configuration, const char*, const char*, const char*> rows[] = {
      {kGcn3, "s_mov_b32 m0, s9", "s_mov_b32 m0, 0", "M0 is not the wave's id"},
      {kGcn3, "s_sendmsg sendmsg(MSG_GS_DONE, GS_OP_NOP)", "", "ends without MSG_GS_DONE"},
      {kGcn3, "; stored", "s_sendmsg sendmsg(MSG_GS, GS_OP_EMIT, 1)", "emits more than the 5 vertices"},
      {kGcn3, "; stored", "s_sendmsg sendmsg(MSG_GS_DONE, GS_OP_NOP)", "is still in flight"},
      {kGcn3, "GS_OP_NOP)", "GS_OP_NOP)\n s_sendmsg sendmsg(MSG_GS, GS_OP_CUT, 0)", "a message after its last"},
      {kGcn3, "s_mov_b32 m0, s9", "s_mov_b32 m0, s9\n s_mov_b64 exec, 0", "a message with no active lane"},
      {kGcn3, "; captured", "exp pos0 v0, v0, v0, v0 done", "stream 1 is not rasterised"},
      {kGcn3, "; captured", "s_sendmsg sendmsg(MSG_GS, GS_OP_CUT, 0)", "vertex stage: this stage has no GS-VS ring"},
      {kVega10, "; stored", "s_mov_b64 exec, -1\n s_sendmsg sendmsg(MSG_GS, GS_OP_CUT, 0)", "without a primitive"},
      {kRdna2Wave64, "s_waitcnt_vscnt null, 0", "s_waitcnt vmcnt(0)", "is still in flight"},
  };
  for (const auto& [configuration, from, to, message] : rows) {
    Amplifier test(configuration, 4096);
    test.edit(from, to);
    EXPECT_THAT(test.fault(), HasSubstr(message));
  }
}

TEST(LegacyGeometry, RegistersThatDisagreeAreAnError) {
  const std::tuple<Configuration, uint32_t, uint32_t, const char*> rows[] = {
      {kGcn3, vgt_gs_mode::kAddress, 0, "VGT_GS_MODE disagrees"},
      {kGcn3, vgtGsvsRingOffset(1), 9, "two streams overlap"},
      {kGcn3, kVgtGsvsRingSize, 14, "the GS-VS ring is too small"},
      {kGcn3, kVgtEsgsRingItemsize, 1 << 24, "has no room for one primitive"},
      {kGcn3, stages::kAddress, stages::kNgg.put(1) | stages::kEs.put(2), "stages that this chip lacks"},
      {kVega10, vgt_gs_mode::kAddress, 3, "must put the ES-GS ring on the chip"},
      {kVega10, vgt_gs_onchip_cntl::kAddress, 70 | 80 << 11 | 80 << 22, "disagrees with the number of invocations"},
  };
  for (const auto& [configuration, name, value, message] : rows) {
    Amplifier test(configuration, 4096);
    test.registers.set(name, value);
    EXPECT_THAT([&] { test.run(); }, testing::ThrowsMessage<Error>(HasSubstr(message)));
  }
}

// Four patches of 32 points become one point each, of isolines. s[0:3] of HS describes the factor ring.
void shrinkPatches(TestDraw& test) {
  const uint64_t ring = test.memory.allocate("factors", 1024, Placement::Low);
  test.setTopology(Topology::Patches, OutputPrimitive::Lines);
  setFactorRing(test.registers, ring);
  test.setUserData(ProgramKind::Hull, 0, rawBufferDescriptor(test.chip, ring, 1024));
  setAll(test, {{stages::kAddress, stages::kLs.put(1) | stages::kHs.put(1) | stages::kVs.put(stages::kVsIsEvaluation)},
                {vgt_ls_hs_config::kAddress, 4 | 32 << 8 | 1 << 14},
                {vgt_tf_param::kAddress, vgt_tf_param::kOutput.put(uint32_t(vgt_tf_param::Output::Lines))},
                {kVgtTfRingSize, 256},
                {vgt_hs_offchip_param::kAddress, 1}});
  test.vertex = "exp pos0 v0, v0, v0, v0 done";
  test.draw.count = 128;
}

TEST(LegacyHull, ReadsWhatTheLocalStageLeftAndNeedsTheControlWord) {
  TestDraw test(kGcn3);
  shrinkPatches(test);
  test.addBits(test.program(ProgramKind::Local).rsrc1, rsrc1_vs::kVertexVgprs.put(1));
  test.addBits(test.program(ProgramKind::Local).rsrc2, test.program(ProgramKind::Local).rsrc2LdsBlocks.put(1));
  test.addBits(test.program(ProgramKind::Hull).rsrc2, rsrc2::kUserSgprs.put(4) | rsrc2_vs::kOffchipEnable.put(1));
  test.local = "s_mov_b32 m0, -1\n v_lshlrev_b32 v1, 2, v1\n v_lshrrev_b32 v0, 4, v0\n ds_write_b32 v1, v0";
  // A patch is one line, with a sixteenth of its last vertex's index as the level.
  test.hull = R"(
    s_mov_b32 m0, -1
    v_lshlrev_b32 v2, 7, v1
    ds_read_b32 v2, v2 offset:124
    v_bfrev_b32 v4, 1
    buffer_store_dword v4, off, s[0:3], s5
    s_waitcnt lgkmcnt(0)
    v_cvt_f32_u32 v2, v2
    v_mov_b32 v3, 1.0
    v_lshlrev_b32 v1, 3, v1
    buffer_store_dwordx2 v[2:3], v1, s[0:3], s5 offen offset:4)";
  const DrawResult result = test.run();
  ASSERT_FALSE(result.fault) << result.fault->message();
  EXPECT_EQ(result.counters.clipperInvocations, 1 + 3 + 5 + 7);
  test.edit("v_bfrev_b32 v4, 1", "v_mov_b32 v4, 0");
  EXPECT_THAT(test.fault(), HasSubstr("the factor ring lacks its control word"));

  TestDraw oldest(kGcn1);
  shrinkPatches(oldest);
  oldest.local = oldest.hull = "s_nop 0";
  EXPECT_THAT([&] { oldest.run(); }, testing::ThrowsMessage<Error>(HasSubstr("no workgroup that this chip can run")));
}

TEST(LegacyHull, OnlyVega10ShiftsTheVerticesOfAWaveWithoutControlPoints) {
  const std::pair<Configuration, uint32_t> rows[] = {{kVega10, 0}, {kVega20, 2}};
  for (const auto& [configuration, first] : rows) {
    TestDraw test(configuration);
    shrinkPatches(test);
    test.draw.instances = 2;
    const uint64_t seen = test.memory.allocate("seen", 64 * 12);
    test.setUserData(ProgramKind::Hull, 4, rawBufferDescriptor(test.chip, seen, 64 * 12));
    test.addBits(test.program(ProgramKind::Hull).rsrc1, rsrc1_hs::kVertexVgprs.put(2));
    test.addBits(test.program(ProgramKind::Hull).rsrc2, rsrc2::kUserSgprs.put(8));
    test.hull = fmt::format(R"(
      s_bfe_u32 s20, s3, 0x80008
      s_cbranch_scc1 levels
      s_mov_b64 exec, 2
      buffer_store_dwordx3 v[{}:{}], off, s[12:15], 0
      s_endpgm
    levels:
      s_mov_b64 exec, 15
      v_mov_b32 v2, 0
      v_mov_b32 v3, 0
      v_lshlrev_b32 v1, 3, v1
      buffer_store_dwordx2 v[2:3], v1, s[8:11], s4 offen)",
                            first, first + 2);
    ASSERT_EQ(test.fault(), "");
    EXPECT_THAT(wordsAt(test, seen, 3), testing::ElementsAre(65, 65, 1));
  }
}

}  // namespace
}  // namespace wavecc::emulator
