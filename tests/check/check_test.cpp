// The rules of gfx10.3 and gfx11, and those that all chips share.
#include "check/check.h"

#include <gtest/gtest.h>

#include <fstream>
#include <sstream>

#include "harness/assembler.h"
#include "rows.h"

namespace wavecc::check {
namespace {

TEST(Waits, LoadsWithAndWithoutASamplerAreCountedInOrderButWriteInAny) {
  const std::string sample = "|image_sample_lz v1, [v4, v6], s[0:7], s[8:11] dmask:1 dim:2D|";
  const std::vector<Row> rows = {
      {sample + "{" + kLoad2 + "}s_waitcnt vmcnt(1)" + kUse1, "reads v1"},
      {sample + sample, ""},
      {sample + "{s_waitcnt vmcnt(0)}" + kLoad1, "overwrites v1"},
      {kLoad1 + "{s_waitcnt vmcnt(0)}" + sample, "overwrites v1"},
      {kLoad1 + "image_load v1, v[4:5], s[0:7] dmask:1 dim:2D", ""},
      {"global_load_dword v6, v0, s[0:1]|{s_waitcnt vmcnt(0)}" + sample, "reads v6"},
      {"image_load v[0:2], v4, s[0:7] dmask:0xd dim:1D|{s_waitcnt vmcnt(0)}|v_mov_b32 v9, v2", "reads v[0:2]"},
  };
  for (const char* chip : {"gfx1030", "gfx1100"}) expectFindings(chip, 32, false, rows);
}

TEST(Exports, ReadTheirRegistersLateAndEndWithDone) {
  const std::string position = "exp pos0 v0, v1, v2, v3 done|";
  const std::vector<Row> rows = {
      {position + "{s_waitcnt expcnt(0)}|v_mov_b32 v2, 0", "overwrites v2"},
      {position + "{s_waitcnt expcnt(0)}|s_mov_b32 exec_lo, -1", "overwrites exec_lo"},
      {position + "v_mov_b32 v4, v2", ""},
      {position + "exp prim v4, off, off, off done|s_waitcnt expcnt(1)|v_mov_b32 v0, 0", "expcnt(0)"},
      {"exp mrt0 v0, off, off, off|exp mrt1 v1, off, off, off done|s_waitcnt expcnt(1)|v_mov_b32 v0, 0", ""},
      {"exp mrt0 v0, off, off, off|{exp mrt1 v1, off, off, off done}", "not marked done"},
      {position + "exp pos1 v0, off, off, off done", "was marked done"},
      {"ds_add_u32 v0, v1 gds|{s_waitcnt expcnt(0)}|v_mov_b32 v1, 0", "overwrites v1"},
  };
  for (const char* chip : {"gfx1030", "gfx1100"}) expectFindings(chip, 32, true, rows);
}

TEST(ParameterLoads, WaitForWhatUsesTheirRegisterAndAreWaitedFor) {
  const auto load = [](int wait) { return "|lds_param_load v1, attr0.x wait_vdst:" + std::to_string(wait) + "|"; };
  const std::string blend = "|v_interp_p10_f32 v3, v1, v0, v1 wait_exp:";
  expectFindings("gfx1100", 32, true,
                 {
                     {load(15) + "{s_waitcnt expcnt(0)}" + kUse1, "expcnt(0)"},
                     {load(15) + blend + "0", ""},
                     {load(15) + "{lds_param_load v2, attr0.y wait_vdst:15}" + blend + "1", "reads v1"},
                     {kUse1 + valus(2) + load(2), ""},
                     {kUse1 + valus(2) + load(3), "wait_vdst:2"},
                     {kUse1 + "v_rcp_f32 v5, v6" + load(1), "wait_vdst:0"},
                     {kUse1 + valus(14) + "{v_mov_b32 v99, 0}" + load(15), "LdsDirectValu"},
                     {"ds_write_b32 v0, v1|{s_waitcnt_depctr 0xffe3}" + load(15), "LdsDirectMemory"},
                 });
  expectFindings("gfx1100", 32, false,
                 {{kUse1 + "v_rcp_f32 v5, v6" + load(1), ""}, {kUse1 + "v_rcp_f32 v5, v6" + load(2), "wait_vdst:0"}});
}

TEST(Waits, AreNeededBeforeALoadsRegistersAreUsed) {
  const std::vector<Row> rows = {
      {kLoad1 + "{s_waitcnt vmcnt(0)}" + kUse1, "0x8: v_mov_b32_e32 v9, v1: reads v1"},
      {kLoad1 + "{s_waitcnt vmcnt(0)}|v_mov_b32 v1, 0", "overwrites v1"},
      {kLoad1 + "s_waitcnt lgkmcnt(0)" + kUse1, "vmcnt(0)"},
      {kLoad1 + "{" + kLoad2 + "}s_waitcnt vmcnt(1)" + kUse1, "vmcnt(0)"},
      {kLoad1 + "global_store_dword v0, v0, s[0:1]|s_waitcnt vmcnt(1)" + kUse1, "reads v1"},
      {kLoad1 + "global_atomic_add v0, v0, s[0:1]|s_waitcnt vmcnt(1)" + kUse1, "reads v1"},
      {kLoad1 + "buffer_gl0_inv|s_waitcnt vmcnt(1)" + kUse1, "reads v1"},
      {kLoad1 + kLoad1 + "global_load_short_d16_hi v1, v0, s[0:1]", ""},
      {kLoad1 + "{s_waitcnt vmcnt(0)}|global_load_dword v1, v1, s[0:1]", "reads v1"},
      {kLoad1 + "{s_waitcnt vmcnt(0)}|ds_read_b32 v1, v0", "overwrites v1"},
      {kLoad1 + ".rept 62" + kLoad2 + ".endr{" + kLoad2 + "}" + kUse1, "vmcnt(62)"},
      {"flat_load_dword v1, v[2:3]|s_waitcnt vmcnt(0)|{s_waitcnt lgkmcnt(0)}" + kUse1, "lgkmcnt(0)"},
      {"ds_read_b32 v1, v0|{ds_write_b32 v0, v0}|s_load_dword s4, s[0:1]|s_waitcnt lgkmcnt(1)" + kUse1, "reads v1"},
      {"s_load_dword s4, s[0:1]|s_load_dword s5, s[0:1]|s_waitcnt lgkmcnt(1)|s_mov_b32 s6, s4", "lgkmcnt(0)"},
      {"s_load_dword s4, s[0:1]|{s_waitcnt lgkmcnt(0)}|s_load_dword s4, s[0:1]", "overwrites s4"},
      {"s_load_dword vcc_lo, s[0:1]|{s_waitcnt lgkmcnt(0)}|s_cbranch_vccz 0", "reads vcc_lo"},
      // Round a loop, past a branch, into a callee, and out of a function.
      {"1:|{s_waitcnt vmcnt(0)}" + kUse1 + kLoad1 + "s_cbranch_scc0 1b", "reads v1"},
      {kLoad1 + "s_cbranch_scc0 1f|s_waitcnt vmcnt(0)|1:" + kUse1, "reads v1"},
      {kLoad1 + "s_cbranch_scc0 1f" + kLoad2 + "1:|s_waitcnt vmcnt(1)" + kUse1, "reads v1"},
      {kLoad1 + "s_call_b64 s[30:31], 1f" + kUse1 + "s_endpgm|1:|{s_waitcnt 0}|s_setpc_b64 s[30:31]", "leaves"},
  };
  for (const char* chip : {"gfx1030", "gfx1100"}) expectFindings(chip, 32, false, rows);
}

TEST(Waits, AreExcusedOnlyWhereAcoLeavesThemOut) {
  const std::string enter = "s_and_saveexec_b32 s8, vcc_lo|";
  const std::string toElse = "|s_andn2_b32 exec_lo, s8, exec_lo|";
  const std::string otherLanes = enter + kLoad1 + toElse + "v_mov_b32 v1, 0";
  const std::string waitOnBothSides = kLoad1 + enter + "s_cbranch_execz 1f|s_waitcnt vmcnt(0)|1:" + toElse +
                                      "s_cbranch_execz 2f|s_waitcnt vmcnt(0)|2:|s_mov_b32 exec_lo, s8" + kUse1;
  expectFindings(
      "gfx1030", 32, false,
      {
          {otherLanes, ""},
          {otherLanes + "|s_mov_b32 exec_lo, s8" + kUse1, "reads v1"},
          {kLoad1 + enter + toElse + kUse1, "reads v1"},
          {enter + kLoad1 + toElse + "v_readlane_b32 s0, v1, 3", "reads v1"},
          {enter + kLoad1 + "s_or_saveexec_b32 s9, s7" + toElse + "v_readfirstlane_b32 s0, v1", ""},
          {enter + kLoad1 + toElse + "s_or_saveexec_b32 s9, s7|v_readfirstlane_b32 s0, v1", "reads v1"},
          {waitOnBothSides, ""},
          {kLoad1 + enter + "s_cbranch_execz 1f|s_waitcnt vmcnt(0)|1:|s_mov_b32 exec_lo, s8" + kUse1, "reads"},
      });
  expectFindings("gfx1030", 32, true, {{otherLanes, "overwrites v1"}, {waitOnBothSides, "reads v1"}});
  expectFindings("gfx1100", 32, false, {{otherLanes, "overwrites v1"}, {waitOnBothSides, ""}});
}

TEST(Waits, AreNeededForSomeStores) {
  expectFindings("gfx1100", 32, true,
                 {
                     {"scratch_store_b32 off, v0, off|{s_waitcnt_vscnt null, 0}|s_nop 0|s_sendmsg 3", "vscnt(0)"},
                     {"global_store_b32 v0, v0, s[0:1]|s_nop 0|s_sendmsg 3", ""},
                     {"ds_store_b32 v0, v0|{s_waitcnt lgkmcnt(0)}|s_barrier", "other waves"},
                     {"ds_store_b32 v0, v0|{s_waitcnt_depctr 0xffe3}|s_barrier", "other waves"},
                 });
}

TEST(Hazards, OfGfx10) {
  const std::string atomic = "global_atomic_fmax v0, v1, s[0:1]|";
  expectFindings("gfx1030", 64, true,
                 {
                     {atomic + "s_nop 1|{s_nop 0}|s_denorm_mode 3", "FloatAtomicDenormalMode"},
                     {atomic + "{v_nop}|s_denorm_mode 3", "FloatAtomicDenormalMode"},
                     {"global_atomic_add v0, v1, s[0:1]|s_denorm_mode 3", ""},
                     {"v_rcp_f32 v1, v0" + kUse1 + "v_cmpx_eq_u32 v0, v1|v_permlane16_b32 v0, v0, s0, s1", ""},
                     {"v_cmp_eq_u32 s[4:5], s4, v0", "first half overwrites s4"},
                     {"v_add_co_ci_u32 v0, s[4:5], v0, v0, s[4:5]", ""},
                 });
}

TEST(Hazards, OfGfx11InEitherWaveSize) {
  const std::string rcp = "v_rcp_f32 v1, v0|";
  const std::vector<Row> rows = {
      {rcp + "{s_waitcnt_depctr 0xfff}" + kUse1, "ValuTransUse"},
      {rcp + valus(5) + "{v_nop}" + kUse1, "ValuTransUse"},
      {rcp + "v_rcp_f32 v2, v0|{v_rcp_f32 v3, v0}" + kUse1, "ValuTransUse"},
      {rcp + "{ds_store_b32 v0, v0}|v_fmac_f32 v1, v0, v0", "ValuTransUse"},
      {"1:" + kUse1 + rcp + "{s_waitcnt_depctr 0xfff}|s_cbranch_scc0 1b", "ValuTransUse"},
      {"v_rcp_f16 v1.l, v0.l|v_add_f16 v2.l, v1.h, v1.h", ""},
      {"v_cmpx_eq_u32 v0, v1|s_nop 7|{v_nop}|v_permlanex16_b32 v0, v0, s0, s1", "VcmpxPermlane"},
      {"{s_nop 0}|s_sendmsg sendmsg(MSG_DEALLOC_VGPRS)", "EarlyDeallocation"},
      {"s_clause 31|.rept 32" + kLoad1 + ".endr", ""},
      {"s_clause 32|.rept 33" + kLoad1 + ".endr", "LongClause"},
      {"s_clause 1" + kLoad1 + "{" + kLoad2 + "}global_store_b32 v0, v0, s[0:1]", "this clause"},
      {"v_mad_u64_u32 v[0:1], null, v1, v2, 0", ""},
  };
  for (const unsigned waveSize : {32, 64}) expectFindings("gfx1100", waveSize, false, rows);
  const std::string pair = "|v_dual_mov_b32 v4, v5 :: v_dual_mov_b32 v7, v6|";
  expectFindings("gfx1100", 32, true,
                 {
                     {rcp + valus(4) + pair + "{v_nop}" + kUse1, "ValuTransUse"},
                     {"v_rcp_f16 v1.l, v0.l|v_add_f16 v2.l, v1.h, v1.h", "ValuTransUse"},
                     {"v_cmpx_eq_u32 v0, v1|v_nop|v_permlanex16_b32 v0, v0, s0, s1", "VcmpxPermlane"},
                     {"v_mad_u64_u32 v[0:1], null, v1, v2, 0", "WideMadForwarding"},
                 });
}

TEST(Hazards, OfGfx11InWave64) {
  const std::string first = "v_mov_b32 v1, 0|";
  const std::string second = "|s_mov_b64 exec, -1|v_mov_b32 v2, 0|";
  const std::string both = "|v_add_f32 v3, v1, v2";
  const std::string select = "v_cndmask_b32 v0, v1, v2, s[4:5]|";
  const std::string reread = "|s_mov_b64 s[6:7], s[4:5]";
  const std::vector<Row> rows = {
      {first + second + "{s_waitcnt_depctr 0xfff}" + both, "ValuPartialForwarding"},
      {first + valus(2) + "{v_nop}" + second + both, "ValuPartialForwarding"},
      {first + valus(2) + second + valus(4) + "{v_nop}" + both, "ValuPartialForwarding"},
      {first + "v_mov_b32 v2, 0|s_mov_b64 exec, -1" + both, ""},
      {select + "s_mov_b64 s[4:5], 0|{s_waitcnt_depctr 0xfffe}" + reread, "sa_sdst"},
      {select + "{v_mov_b32 v0, s9}|s_mov_b32 s5, 0" + reread, "ValuMaskWrite"},
      {select + "s_mov_b64 s[4:5], 0|{s_load_b32 s9, s[0:1]}" + reread, "ValuMaskWrite"},
      {select + "v_cmp_eq_u32 s[4:5], v0, v1|{s_waitcnt_depctr 0xf1ff}|" + select, "va_sdst"},
      {"v_div_fmas_f32 v0, v0, v0, v0|v_cmp_eq_u32 vcc, v0, v1|{s_waitcnt_depctr 0xfffd}|"
       "v_cndmask_b32 v0, v1, v2, vcc",
       "va_vcc"},
  };
  for (const bool strict : {false, true}) expectFindings("gfx1100", 64, strict, rows);
  const std::string afterLoad = select + "s_load_b32 s4, s[0:1]|s_waitcnt lgkmcnt(0)|s_mov_b64 s[4:5], 0";
  expectFindings("gfx1100", 64, true, {{afterLoad + "|{s_waitcnt_depctr 0xfffe}" + reread, "ValuMaskWrite"}});
  expectFindings("gfx1100", 64, false, {{afterLoad + reread, ""}});
  const std::string intoLoop = first + "1:" + second + both + "|s_cbranch_scc0 1b";
  expectFindings("gfx1100", 64, false, {{intoLoop, ""}});
  expectFindings("gfx1100", 64, true, {{intoLoop, "ValuPartialForwarding"}});
  expectFindings("gfx1100", 32, true, {{first + "s_mov_b32 exec_lo, -1|v_mov_b32 v2, 0" + both, ""}});
}

TEST(Instructions, MustBeLegalAndKnown) {
  // The assembler refuses these, so they are given as words.
  const std::string sameBank = ".long 0xca100101, 0x00000105";  // v_dual_mov_b32 v0, v1 :: v_dual_mov_b32 v1, v5
  expectFindings("gfx1100", 32, false,
                 {
                     {".long 0xd6130000, 0x00080200", "v_fma_f32 v0, s0, s1, s2: it reads too many SGPRs"},
                     {".long 0xbe810102", "aligned"},
                     {sameBank, "different VGPR banks"},
                     {"s_nop 0|.long 0xffffffff", "0x4: .long 0xffffffff: wavecc knows no such"},
                     {"s_endpgm|.long 0xffffffff", ""},
                 });
  expectFindings("gfx1100", 64, false, {{".long 0xca100101, 0x00000106", "needs wave32"}});
}

TEST(ControlFlow, MustStayInTheCode) {
  expectFindings("gfx1030", 32, false,
                 {
                     {"s_cbranch_scc0 -2", "outside the code"},
                     {"s_cbranch_scc0 1000", "outside the code"},
                     {"s_branch 1|s_mov_b32 s0, 0x12345", "inside an instruction"},
                     {"s_nop 0|{s_endpgm}|s_code_end", "runs off the end"},
                 });
  const target::Chip& chip = *target::findChip("gfx1030");
  EXPECT_EQ(checkCode(chip, 32, {}).size(), 1U);
  const std::vector<uint32_t> twoKernels = harness::assemble(chip, 32, "s_endpgm\ns_nop 0");
  const uint32_t entries[] = {0, 4};
  EXPECT_EQ(checkCode(chip, 32, twoKernels).size(), 0U);
  EXPECT_EQ(checkCode(chip, 32, twoKernels, {.entries = entries}).size(), 1U);
}

TEST(Errata, AreAllDescribed) {
  std::stringstream page;
  page << std::ifstream("../../docs/hardware.md").rdbuf();
  std::ifstream header("../../src/target/chip.h");
  std::string line;
  while (std::getline(header, line) && !line.starts_with("enum class Erratum")) continue;
  unsigned count = 0;
  for (; std::getline(header, line) && line != "};"; ++count) {
    const std::string name = line.substr(2, line.find(',') - 2);
    EXPECT_NE(page.str().find("\n| `" + name + "` | gfx"), std::string::npos) << name;
  }
  EXPECT_GT(count, 40U);
}

}  // namespace
}  // namespace wavecc::check
