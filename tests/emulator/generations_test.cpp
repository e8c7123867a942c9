// Where the generations differ. The values are worked out from AMD's ISA manuals and LLVM's lists of errata.
#include <gtest/gtest.h>

#include "examples.h"
#include "support/diagnostic.h"
#include "target/registers.h"

namespace wavecc::emulator {
namespace {

using enum Fault::Kind;

const std::string kKeepDenormals = "s_setreg_imm32_b32 hwreg(HW_REG_MODE, 4, 4), 15\n";

TEST(Generations, ZeroOrKeepTheOtherHalf) {
  constexpr uint32_t kHalfOne = 0x3c00;
  expectResults(kGcn1, {{"v_cvt_f16_f32 v4, v1", {kOne}, kHalfOne}});
  expectResults(kGcn3, {{"v_add_f16 v4, v1, v1", {kHalfOne}, 0x4000}, {"v_mad_u16 v4, v1, v1, 1", {3}, 10}});
  expectResults(kGcn5, {{"v_add_f16_e64 v4, v1, v1", {kHalfOne}, 0x4000},
                        {"v_mad_u16 v4, v1, v1, 1", {3}, 0xaaaa000a},
                        {"v_mad_legacy_u16 v4, v1, v1, 1", {3}, 10},
                        {"v_madak_f16 v4, v1, v1, 0x3c00", {kHalfOne}, 0xaaaa4000},
                        {"v_mad_mixhi_f16 v4, v1, v1, v1", {kOne}, 0x4000bbbb}});
  expectResults(kRdna1, {{"v_add_f16 v4, v1, v1", {kHalfOne}, 0xaaaa4000}});
  expectResults(kRdna35, {{scalarResult("s_mov_b32 s24, -1\n s_add_f16 s24, s21, s21"), {0x12343c00}, 0x4000},
                          {scalarResult("s_cvt_hi_f32_f16 s24, s21"), {0x3c001234}, kOne}});
}

TEST(Generations, HaveTheirOwnFloats) {
  constexpr uint32_t kInfinity = 0x7f800000, kPast256Turns = 0x43802000;
  // (1 + 2^-12)^2 - (1 + 2^-11) is 2^-24, which rounding the product loses.
  const std::array<uint32_t, 3> nearlyCancel = {kOne + 0x800, kOne + 0x800, 0xbf801000};
  expectResults(kGcn1, {{"v_mad_f32 v4, v1, v2, v3", nearlyCancel, 0},
                        {"v_fma_f32 v4, v1, v2, v3", nearlyCancel, 0x33800000},
                        {kKeepDenormals + "v_mad_f32 v4, v1, 1.0, 0", {1}, 0},
                        {"v_mad_legacy_f32 v4, 0, v1, 1.0", {kInfinity}, kOne},
                        {"v_min_legacy_f32 v4, v1, v2", {kOne, kQuietNan}, kQuietNan},
                        {"v_max_f32 v4, v1, v1", {1}, 1},
                        {"v_sin_f32 v4, v1", {kPast256Turns}, 0},
                        {"v_frexp_exp_i32_f32 v4, v1", {kInfinity}, 0xffffffff},
                        {"v_fract_f64 v[3:4], v[1:2]", {0, 0x90000000}, 0x3ff00000},
                        {scalarResult("v_div_scale_f64 v[4:5], vcc, 1.0, 1.0, 1.0\n s_mov_b32 s24, vcc_lo"), {}, ~0U}});
  expectResults(kGcn2, {{"v_frexp_exp_i32_f32 v4, v1", {kInfinity}, 0},
                        {"v_fract_f64 v[3:4], v[1:2]", {0, 0x90000000}, 0x3fefffff}});
  expectResults(kGcn5, {{"v_max_f32 v4, v1, v1", {1}, 0}, {"v_sin_f32 v4, v1", {kPast256Turns}, kOne}});
  expectResults(kRdna4Wave32,
                {{"v_max_num_f32 v4, v1, v2", {kInfinity + 1, kOne}, kOne},
                 {"v_max_num_f32 v4, v1, v1", {kInfinity + 1}, kQuietNan + 1},
                 {"v_maximum_f32 v4, v1, v2", {kOne, kQuietNan}, kQuietNan},
                 {"v_add_f32 v4, v1, v1 clamp", {kQuietNan}, 0},
                 {scalarResult("s_mov_b32 exec_lo, 0\n v_s_rcp_f32 s24, 0.5\n s_mov_b32 exec_lo, -1"), {}, 0x40000000},
                 {scalarResult("s_mul_f32 s24, s21, 0.5"), {0x00800000}, 0},
                 {scalarResult("s_round_mode 1\n s_add_f32 s24, 1.0, s21"), {0x20000000}, kOne + 1}});
}

TEST(Generations, HaveTheirOwnMasksAndIndices) {
  expectResults(kGcn3, {{scalarResult("v_cmpx_gt_u32_e64 s[24:25], 7, v0"), {}, 0x7f}});
  expectResults(kGcn5, {{"s_set_gpr_idx_on s21, gpr_idx(SRC0)\n v_mov_b32 v4, v1\n s_set_gpr_idx_off", {2, 5, 9}, 9},
                        {"s_set_gpr_idx_on s21, gpr_idx(DST)\n v_mov_b32 v1, v2\n s_set_gpr_idx_off", {3, 5}, 5}});
  expectResults(kRdna4Wave32, {{scalarResult("s_getpc_b64 s[24:25]\n s_lshr_b32 s24, s25, 16"), {}, 0}});
}

TEST(Generations, CheckBufferRangesTheirOwnWay) {
  // The buffer has 24 records. These give it a stride of 4 for one load.
  const auto strided = [](const std::string& load) {
    return "s_mov_b64 s[32:33], s[4:5]\n s_mov_b64 s[34:35], s[6:7]\n s_bitset1_b32 s33, 18\n" + load;
  };
  const std::string byIndex = strided("buffer_load_dword v4, v1, s[32:35], 0 idxen");
  const std::string byOffset = strided("buffer_load_dword v4, v1, s[32:35], 0 offen");
  const std::string byScalar = "buffer_load_dword v4, off, s[4:7], s21";
  const std::string unbound = strided("s_mov_b32 s35, 0xfac\n buffer_load_dword v4, off, s[32:35], 0");
  expectResults(kGcn1, {{byScalar, {24}, 0x1b1a1918},
                        {byIndex, {23}, 0x5f5e5d5c},
                        {byIndex, {24}, 0},
                        {unbound, {}, 0},
                        {"buffer_load_dword v4, v[1:2], s[4:7], 0 addr64 offset:104", {~3U, ~0U}, 0x67666564}});
  expectResults(kGcn3, {{byScalar, {24}, 0}, {byIndex, {5}, 0x17161514}, {byIndex, {6}, 0}});
  expectResults(kGcn5,
                {{byIndex, {23}, 0x5f5e5d5c}, {byIndex, {24}, 0}, {byOffset, {20}, 0x17161514}, {byOffset, {24}, 0}});
  expectResults(kRdna1,
                {{"v_mov_b32 v1, s2\n v_mov_b32 v2, s3\n flat_load_dword v4, v[1:2] offset:8", {}, 0x03020100}});
  expectResults(kRdna4Wave32, {{"buffer_load_b32 v4, v1, s[4:7], null offen offset:0x10004", {0xffff0000}, 0x07060504},
                               {scalarResult("s_load_i8 s24, s[2:3], 0x81\n s_wait_kmcnt 0"), {}, 0xffffff81},
                               {scalarResult("s_buffer_load_u16 s24, s[4:7], 22\n s_wait_kmcnt 0"), {}, 0x1716},
                               {scalarResult("s_buffer_load_u8 s24, s[4:7], 24\n s_wait_kmcnt 0"), {}, 0}});
}

// s[32:35] alternates the dwords of 64 lanes. `word3` chooses 4-byte elements as the chip wants.
std::string swizzled(const char* base, const char* word3, const std::string& access) {
  return std::string("s_mov_b64 s[32:33], ") + base + "\n s_and_b32 s33, s33, 0xffff\n s_bitset1_b32 s33, 31\n" +
         "s_mov_b32 s34, -1\n s_mov_b32 s35, " + word3 + "\n" + access;
}

TEST(Generations, SwizzleRingsAndScratch) {
  const std::string pair = "buffer_store_dwordx2 v[0:1], off, s[32:35], 0 offset:8\n";
  const std::string last = "buffer_store_dword v0, off, s[32:35], s12 offset:28";
  const std::string past = "buffer_store_dword v0, off, s[32:35], s12 offset:32";
  const std::string laneFiveSecond = "s_waitcnt 0\n buffer_load_dword v4, off, s[28:31], 0 offset:788";
  expectResults(kGcn5, {{swizzled("s[8:9]", "0xe00000", pair + laneFiveSecond), {77}, 77}});
  expectOutcomes(kGcn3, {{swizzled("s[8:9]", "0xe80000", pair), Alignment},
                         {swizzled("s[8:9]", "0xe80000", past)},
                         {swizzled("s[0:1]", "0xe80000", last)},
                         {swizzled("s[0:1]", "0xe80000", past), Access}});
}

TEST(Generations, BoundAndAlignTheirAccesses) {
  const std::string load = "v_mov_b32 v0, 8\n ds_read_b32 v1, v0";
  const std::string negative = "s_mov_b32 m0, -1\n v_mov_b32 v0, -4\n ds_read_b32 v1, v0 offset:8";
  const std::string unaligned = "buffer_load_dword v1, off, s[4:7], 0 offset:2";
  expectOutcomes(kGcn1, {{negative, Access}, {unaligned, Alignment}});
  expectOutcomes(kGcn2, {{negative}, {unaligned}});
  expectOutcomes(kGcn3, {{load, Access}, {"s_mov_b32 m0, 8\n" + load, Access}, {"s_mov_b32 m0, 12\n" + load}});
  const std::string store = "s_mov_b32 s20, 8\n scratch_store_dword off, v0, s20";
  expectOutcomes(kGcn5, {{load},
                         {store, Access},
                         {scratchPrologue(kGcn5) + store},
                         {scratchPrologue(kGcn5) + store + " offset:-4", Instruction}});
}

TEST(Generations, CountTheirOwnWay) {
  const std::string load = "buffer_load_dword v1, off, s[4:7], 0\n", store = "buffer_store_dword v0, off, s[4:7], 0\n";
  std::string sixStores;
  for (int i = 0; i < 6; ++i) sixStores += "buffer_store_dword v2, off, s[4:7], 0\n";
  expectOutcomes(kGcn1, {{store + sixStores + "v_mov_b32 v0, 0", MissingWait},
                         {store + sixStores + sixStores + "v_mov_b32 v0, 0"},
                         {store + "v_mov_b32 v0, 0", MissingWait},
                         {store + "s_waitcnt expcnt(0)\n v_mov_b32 v0, 0"},
                         {store + "s_waitcnt vmcnt(0)\n v_mov_b32 v0, 0"}});
  expectOutcomes(kGcn2, {{load + store + "s_waitcnt vmcnt(1)\n v_mov_b32 v0, v1"},
                         {store + load + "s_waitcnt vmcnt(1)\n v_mov_b32 v0, v1", MissingWait}});
  const std::string global = "global_load_b32 v1, v0, s[2:3]\n";
  const std::string sample = "s_mov_b32 exec_lo, 0\n image_sample_lz v2, v0, s[16:23], s[24:27] dmask:1 dim:1D\n";
  expectOutcomes(kRdna4Wave32, {{"s_load_b32 s20, s[2:3], 0\n s_wait_dscnt 0\n s_mov_b32 s21, s20", MissingWait},
                                {global + global, MissingWait},
                                {sample + "s_wait_loadcnt 0\n v_mov_b32 v3, v2", MissingWait},
                                {sample + global + "s_wait_samplecnt 0\n v_mov_b32 v3, v2"},
                                {global + sample + "s_wait_loadcnt 1\n v_mov_b32 v3, v1", MissingWait}});
}

TEST(Generations, SplitBarriersNeedASignalForEachWait) {
  const std::string signal = "s_barrier_signal -1\n", wait = "s_barrier_wait -1\n";
  expectOutcomes(kRdna4Wave32, {{signal + wait + signal + wait},
                                {wait, Instruction},
                                {signal + signal, Instruction},
                                {"ds_store_b8 v0, v0\n" + signal, MissingWait}});
}

TEST(Generations, GcnKeepsItsSpecialSgprsAmongTheDeclaredOnes) {
  expectOutcomes(kGcn2, {{"s_mov_b32 s63, 0"},
                         {"s_mov_b32 s64, 0", Register},
                         {"s_mov_b32 vcc_lo, s61"},
                         {"s_mov_b32 vcc_lo, s62", Register},
                         {"s_mov_b32 flat_scratch_lo, s59"}});
  expectOutcomes(kGcn3, {{"s_mov_b32 flat_scratch_lo, s57"}, {"s_mov_b32 flat_scratch_hi, s58", Register}});
  TestProgram tonga({"gfx802", 64}, "");
  EXPECT_THROW(tonga.run(), Error);
  tonga.dispatch.rsrc1 += target::rsrc1::kSgprBlocks.put(4);
  EXPECT_FALSE(tonga.run().fault);
}

TEST(Generations, TellAWaveItsPlace) {
  const auto lastWaveSees = [](const Configuration& configuration, const std::string& operand) {
    TestProgram program(configuration, kDescribeOutput + ("v_mov_b32 v1, " + operand) +
                                           "\n s_mov_b32 s20, 0\n buffer_store_dword v1, off, s[28:31], s20");
    program.dispatch.workgroupSize = {3 * configuration.waveSize, 1, 1};
    program.dispatch.firstGroup = {7, 8, 9};
    program.dispatch.rsrc2 |= target::rsrc2::kWorkgroupIdEnable.put(7);
    const Result result = program.run();
    return result.fault ? ~0U : program.output(0);
  };
  EXPECT_EQ(lastWaveSees(kGcn1, "s13"), 2 << 6 | 3);
  EXPECT_EQ(lastWaveSees(kRdna1, "s13"), 2 << 6 | 3);
  EXPECT_EQ(lastWaveSees(kRdna4Wave32, "ttmp9"), 7);
  EXPECT_EQ(lastWaveSees(kRdna4Wave32, "ttmp7"), 9 << 16 | 8);
  EXPECT_EQ(lastWaveSees(kRdna4Wave32, "ttmp8") >> 25 & 31, 2);
  EXPECT_EQ(lastWaveSees(kRdna4Wave32, "s10") & 63, 3);
  EXPECT_EQ(lastWaveSees(kRdna35, "ttmp9"), ~0U);
}

}  // namespace
}  // namespace wavecc::emulator
