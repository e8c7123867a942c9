// Modifiers, modes and opcodes that clang's kernels do not reach. The values are worked out from AMD's ISA manuals.
#include <gtest/gtest.h>

#include <algorithm>

#include "emulator/wave/action.h"
#include "examples.h"

namespace wavecc::emulator {
namespace {

void expectEverywhere(const std::vector<Example>& examples) {
  for (const Configuration& configuration : kConfigurations) expectResults(configuration, examples);
}

const std::string kIeee = "s_setreg_imm32_b32 hwreg(HW_REG_MODE, 9, 1), 1\n";

TEST(Instructions, FollowTheFloatMode) {
  expectEverywhere({
      {"v_mul_f32 v4, v1, v2", {0x80000001, 0x7f000000}, kMinusZero},
      {"v_mul_f32 v4, 0.5, v1", {0x00800000}, 0},
      {"s_denorm_mode 15\n v_mul_f32 v4, 0.5, v1", {0x00800000}, 0x00400000},
      {"s_denorm_mode 15\n v_rcp_f32 v4, v1", {0x00400000}, 0x7f800000},
      {"s_denorm_mode 0\n v_pk_add_f16 v4, v1, v1", {0x80010400}, 0x80000800},
      {"s_denorm_mode 0\n v_add_f64 v[4:5], v[1:2], v[1:2]", {5, 0}, 0},
      {"s_round_mode 1\n v_add_f32 v4, 1.0, v1", {0x20000000}, kOne + 1},
      {"s_round_mode 2\n v_sub_f32 v4, 1.0, v1", {0x20000000}, kOne - 1},
      {"s_round_mode 3\n v_cvt_f32_u32 v4, v1", {0xffffffff}, 0x4f7fffff},
      {"s_round_mode 3\n v_rndne_f32 v4, v1", {0x3fc00000}, 0x40000000},
      {"s_round_mode 12\n v_pk_mul_f16 v4, v1, v2", {0x7bff3e01, 0x40003c01}, 0x7bff3e02},
      {"s_round_mode 4\n v_pk_add_f16 v4, v1, v2", {0xbc003c00, 0x80010001}, 0xbc003c01},
      {"v_pk_fma_f16 v4, v1, v2, v3", {0x3e003e00, 0x3c033c01, 0x00018001}, 0x3e053e01},
      {"v_min_f32 v4, v1, v2", {0, kMinusZero}, kMinusZero},
      {"v_max_f32 v4, v1, v2", {0x7f800001, kOne}, kOne},
      {kIeee + "v_max_f32 v4, v1, v2", {0x7f800001, kOne}, kQuietNan + 1},
      {"v_med3_f32 v4, v1, v2, v3", {0x40000000, kQuietNan, kOne}, kOne},
      {"v_add_f32 v4, -|v1|, v1 clamp", {kQuietNan}, 0},
      {"v_add_f32 v4, v1, v1 clamp", {kOne}, kOne},
      {"v_add_f32 v4, v1, v1 mul:4", {kOne}, 0x41000000},
      {kIeee + "v_add_f32 v4, v1, v1 mul:4", {kOne}, 0x40000000},
      {"v_mul_legacy_f32 v4, 0, v1", {0x7f800000}, 0},
      {"v_cvt_i32_f32 v4, v1", {0x4f000000}, 0x7fffffff},
      {"v_cvt_u32_f32 v4, v1", {kQuietNan}, 0},
      {"v_cvt_pk_u8_f32 v4, v1, 2, v4", {0x44000000}, 0xaaffbbbb},
      {"v_cvt_pknorm_i16_f32 v4, v1, -2.0", {0x3e800000}, 0x80012000},
      {"v_cndmask_b32 v4, -|v1|, v2, null", {5, 6}, 0x80000005},
  });
}

TEST(Instructions, SaturateAndCarry) {
  expectEverywhere({
      {"v_mad_u32_u24 v4, v1, v1, 0 clamp", {0xff100000}, 0xffffffff},
      {"v_mad_i32_i24 v4, v1, v2, 0 clamp", {0x00800000, 0x1000}, 0x80000000},
      {"v_pk_mad_i16 v4, v1, v1, v1 clamp", {0xfffd0100}, 0x00067fff},
      {"v_sub_co_u32 v4, null, v1, v2 clamp", {1, 2}, 0},
      {"v_alignbyte_b32 v4, v1, v2, 5", {0x11223344, 0x55667788}, 0x44556677},
      {"v_sad_u32 v4, v1, 0, 0", {0xfffffffb}, 0xfffffffb},
      {"v_msad_u8 v4, v1, v2, 1", {0x09090909, 0x00010020}, 32},
      {"v_lerp_u8 v4, v1, v2, 1", {0xff000101, 0xff000202}, 0xff000102},
      {"v_qsad_pk_u16_u8 v[4:5], v[1:2], v3, 0", {0x04030201, 5, 0}, 0x000e000a},
      {"v_mqsad_u32_u8 v[8:11], v[1:2], v3, v[1:4]\n v_mov_b32 v4, v10", {0x04030201, 5, 0x00010001}, 0x00010007},
      {sccResult("s_add_i32 s24, s21, 1"), {0x7fffffff}, 1},
      {sccResult("s_lshl2_add_u32 s24, s21, 0"), {0x40000000}, 1},
      {sccResult("s_lshl_b32 s24, s21, 2"), {0x40000000}, 0},
      {sccResult("s_cmpk_eq_u32 s21, 0xffff"), {0xffff}, 1},
      {sccResult("s_cmpk_eq_i32 s21, -1"), {0xffffffff}, 1},
      {scalarResult("s_wqm_b32 s24, s21"), {0x80100a00}, 0xf0f00f00},
      {scalarResult("s_quadmask_b32 s24, s21"), {0x80100a00}, 0xa4},
      {scalarResult("s_bitreplicate_b64_b32 s[24:25], s21"), {0x8005}, 0xc0000033},
      {scalarResult("s_bfe_i32 s24, s21, 0x40004"), {0x1c0}, 0xfffffffc},
      {scalarResult("s_mov_b32 m0, 2\n s_movrels_b32 s24, s21"), {1, 2, 3}, 3},
      {scalarResult("s_andn1_saveexec_b32 s25, s21\n s_mov_b32 s24, exec_lo"), {0xc3}, 0xffffff3c},
  });
}

TEST(Instructions, PickHalvesAndBytes) {
  constexpr uint32_t kTwoAndOne = 0x40003c00;
  expectEverywhere({
      {"v_pk_add_f16 v4, v1, v1 op_sel:[1,0] op_sel_hi:[1,1] neg_lo:[1,0]", {kTwoAndOne}, 0x4400bc00},
      {"v_pk_mul_f16 v4, v1, 2.0 op_sel_hi:[1,0] neg_hi:[1,0]", {kTwoAndOne}, 0xc4004000},
      {"v_dot2_f32_f16 v4, v1, v1, 1.0 neg_hi:[1,0,0]", {kTwoAndOne}, 0xc0000000},
      {"v_fma_mixhi_f16 v4, -v1, v2, |v3| op_sel:[1,0,0] op_sel_hi:[1,0,1]", {kTwoAndOne, kOne, 0xc200}, 0x3c00bbbb},
  });
  expectResults(kRdna2Wave64,
                {
                    {"v_add_f16 v4, v1, v1", {kTwoAndOne}, 0xaaaa4000},
                    {"v_mad_u16 v4, v1, v1, 1 op_sel:[1,0,0,1]", {0x00030005}, 0x0010bbbb},
                    {"v_add_f16_sdwa v4, -v1, v1 dst_sel:WORD_1 dst_unused:UNUSED_PRESERVE src0_sel:WORD_1",
                     {kTwoAndOne},
                     0xbc00bbbb},
                    {"v_mov_b32_sdwa v4, sext(v1) src0_sel:BYTE_2", {0x00810000}, 0xffffff81},
                    {"v_mov_b32_sdwa v4, v1 dst_sel:BYTE_1 dst_unused:UNUSED_SEXT", {0x1281}, 0xffff8100},
                    {"v_mov_b32_sdwa v4, s21 dst_sel:BYTE_2 dst_unused:UNUSED_PAD", {0x1281}, 0x00810000},
                });
  expectResults(kRdna3Wave32, {
                                  {"v_add_f16 v4.h, v1.l, v1.h", {kTwoAndOne}, 0x4200bbbb},
                                  {"v_mov_b32 v4, v1\n v_fmac_f16 v4.h, v1.l, v1.l", {kTwoAndOne}, 0x42003c00},
                                  {"v_dot2_f16_f16 v4.l, v1, v1, v1.h", {kTwoAndOne}, 0xaaaa4700},
                                  {"v_swap_b16 v4.h, v1.l", {0x12345678}, 0x5678bbbb},
                                  {"v_swap_b32 v1, v4", {7}, 7},
                                  {"v_dot4_i32_iu8 v4, v1, v1, 0 neg_lo:[1,0,0]", {0xff}, 0xffffff01},
                                  {"v_dual_mov_b32 v1, v2 :: v_dual_add_nc_u32 v4, v1, v3", {1, 20, 300}, 301},
                              });
}

TEST(Instructions, CrossLanes) {
  const std::string without4 = "s_bitset0_b32 exec_lo, 4\n";
  expectEverywhere({
      {without4 + "v_mov_b32_dpp v4, v0 row_shr:1", {}, kOld},
      {without4 + "v_mov_b32_dpp v4, v0 row_shr:1 bound_ctrl:1", {}, 0},
      {without4 + "v_mov_b32_dpp v4, v0 row_shr:1 fi:1", {}, 4},
      {without4 + "v_permlane16_b32 v4, v0, s21, 0", {0x00400000}, kOld},
      {without4 + "v_permlane16_b32 v4, v0, s21, 0 op_sel:[1,0]", {0x00400000}, 4},
      {without4 + "v_permlane16_b32 v4, v0, s21, 0 op_sel:[0,1]", {0x00400000}, 0},
      {without4 + "ds_bpermute_b32 v4, v1, v0", {16}, 0},
      {"ds_bpermute_b32 v4, v1, v0 offset:4", {4 * 40}, 9},
      {"v_mov_b32_dpp v4, v0 row_half_mirror", {}, 2},
      {"ds_swizzle_b32 v4, v0 offset:0xc060", {}, 8},
      {"ds_swizzle_b32 v4, v0 offset:0xe000", {}, 20},
      {"s_mov_b64 exec, 0\n v_writelane_b32 v4, s21, 5", {77}, 77},
      {scalarResult("s_mov_b64 exec, 0\n v_readfirstlane_b32 s24, v1\n s_mov_b64 exec, -1"), {77}, 77},
  });
  expectResults(kRdna3Wave64, {{"v_permlane64_b32 v4, v0", {}, 37}});
}

TEST(Instructions, CheckBufferRangesByTheDword) {
  expectEverywhere({
      {"buffer_load_dword v4, v1, s[4:7], s22 offen offset:1", {2, 4}, 0x0a090807},
      {"buffer_load_dwordx2 v[4:5], v1, s[4:7], 0 offen", {20}, 0x17161514},
      {"buffer_load_dwordx2 v[3:4], v1, s[4:7], 0 offen", {20}, 0},
      {"buffer_load_dword v4, off, s[4:7], s21", {24}, 0},
      {"buffer_load_dword v4, v1, s[4:7], 0 offen offset:8", {0xfffffffc}, 0x07060504},
      {"buffer_load_short_d16_hi v4, v1, s[4:7], 0 offen", {2}, 0x0302bbbb},
      {"buffer_store_dword v1, v1, s[4:7], 0 offen\n global_load_dword v4, v1, s[2:3]", {24}, 0x1b1a1918},
      {"buffer_atomic_add v4, v1, s[4:7], 0 offen glc", {24}, 0},
      {scalarResult("s_buffer_load_dwordx2 s[24:25], s[4:7], s21\n s_waitcnt 0"), {23}, 0x17161514},
      {scalarResult("s_buffer_load_dword s24, s[4:7], 24\n s_waitcnt 0"), {}, 0},
      {scalarResult("s_load_dword s24, s[2:3], s21 offset:4\n s_waitcnt 0"), {3}, 0x07060504},
  });
}

TEST(Instructions, UpdateLds) {
  const auto after = [](const std::string& update) {
    return "s_mov_b64 exec, 32\n v_mov_b32 v5, 8\n ds_write_b32 v5, v1\n" + update + "\n ds_read_b32 v4, v5";
  };
  expectEverywhere({
      {after("ds_inc_u32 v5, v2"), {7, 7}, 0},
      {after("ds_dec_u32 v5, v2"), {0, 7}, 7},
      {after("ds_rsub_u32 v5, v2"), {2, 7}, 5},
      {after("ds_mskor_b32 v5, v2, v3"), {0xff, 0x0f, 0x100}, 0x1f0},
      {after("ds_max_f32 v5, v2"), {kQuietNan, kOne}, kOne},
      {after("ds_wrxchg2_rtn_b32 v[2:3], v5, v3, v2 offset0:1"), {1, 2, 3}, 2},
      {after("s_mov_b32 m0, 8\n ds_append v6"), {41}, 42},
  });
}

TEST(Instructions, AllHaveSemanticsButAFewForTheSystem) {
  constexpr std::string_view kLacking[] = {"s_setkill", "s_endpgm_saved", "s_sendmsghalt", "ds_add_gs_reg_rtn",
                                           "ds_sub_gs_reg_rtn"};
  for (unsigned i = 0; i < isa::kOpcodeCount; ++i) {
    const auto opcode = isa::Opcode(i);
    const auto chip = std::ranges::find_if(target::chips(), [&](auto& each) { return isa::hasOpcode(each, opcode); });
    ASSERT_NE(chip, target::chips().end());
    isa::Instruction instruction = {.opcode = opcode, .encoding = isa::info(opcode).encoding};
    instruction.modifiers.gds = opcode == isa::Opcode::ds_ordered_count;
    const std::string_view name = isa::name(opcode);
    bool known = true;
    try {
      known = prepare({{.chip = &*chip}, Settings(), instruction, 0}) != nullptr;
    } catch (const WaveFault& thrown) {
      // Its unit knows the opcode, and objects to these operands.
      const auto startsName = [&](const char* start) { return name.starts_with(start); };
      EXPECT_TRUE(
          std::ranges::any_of(std::array{"s_sendmsg", "s_barrier_", "s_getreg", "s_setreg", "s_code_end"}, startsName))
          << name << ": " << thrown.fault.cause;
    }
    EXPECT_NE(known, std::ranges::count(kLacking, name) != 0) << name;
  }
}

}  // namespace
}  // namespace wavecc::emulator
