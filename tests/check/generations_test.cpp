// The rules that GCN, gfx10.1, gfx11.5 and gfx12 have of their own.
#include <gtest/gtest.h>

#include "rows.h"

namespace wavecc::check {
namespace {

const std::string kBufferLoad1 = "|buffer_load_dword v1, off, s[0:3], 0|";
const std::string kBufferLoad2 = "|buffer_load_dword v2, off, s[0:3], 0|";
const std::string kBufferStore = "|buffer_store_dword v4, off, s[0:3], 0|";

// Clean with that many wait states between the two, and faulty with one fewer.
Row apart(const std::string& first, unsigned waitStates, const std::string& then,
          const char* erratum = "ManualWaitStates") {
  const std::string allButOne = waitStates > 1 ? "s_nop " + std::to_string(waitStates - 2) : "";
  return {first + "|" + allButOne + "|{s_nop 0}|" + then, erratum};
}

// The same, for a rule that only one compiler keeps.
void expectOnlyWhenStrict(const char* chip, const std::vector<Row>& rows) {
  expectFindings(chip, 64, true, rows);
  std::vector<Row> uncured;
  uncured.reserve(rows.size());
  for (const Row& row : rows) {
    std::string program = row.program;
    uncured.push_back({program.erase(program.find('{'), program.find('}') + 1 - program.find('{')), ""});
  }
  expectFindings(chip, 64, false, uncured);
}

TEST(Gcn, CountsStoresWithLoadsInNarrowCounters) {
  const std::vector<Row> rows = {
      {kBufferLoad1 + "{" + kBufferStore + "}s_waitcnt vmcnt(1)" + kUse1, "vmcnt(0)"},
      {kBufferLoad1 + "buffer_wbinvl1|s_waitcnt vmcnt(1)" + kUse1, "vmcnt(0)"},
      {"ds_read_b32 v1, v0|.rept 14|ds_read_b32 v2, v0|.endr|{ds_read_b32 v2, v0}" + kUse1, "lgkmcnt(14)"},
      {"image_sample v[0:1], v[4:5], s[0:7], s[8:11] dmask:3|{s_waitcnt vmcnt(0)}" + kUse1, "reads v[0:1]"},
  };
  for (const char* chip : {"gfx600", "gfx803", "gfx900"}) expectFindings(chip, 64, true, rows);
  const std::string sixteenLoads = kBufferLoad1 + ".rept 15" + kBufferLoad2 + ".endr" + kUse1;
  const std::string flat = "|flat_load_dword v1, v[4:5]|";
  expectFindings(
      "gfx803", 64, true,
      {
          {sixteenLoads, ""},
          {flat + "{flat_load_dword v2, v[4:5]}|s_waitcnt vmcnt(1)" + kUse1, "vmcnt(0)"},
          {kBufferLoad1 + "{s_waitcnt vmcnt(0)}|v_mov_b32_sdwa v1, v0 dst_sel:WORD_1 dst_unused:UNUSED_PRESERVE",
           "reads v1"},
      });
  expectFindings("gfx900", 64, true,
                 {
                     {sixteenLoads, "vmcnt(15)"},
                     {flat + "s_waitcnt vmcnt(0)|{s_waitcnt lgkmcnt(0)}" + kUse1, "lgkmcnt(0)"},
                     {flat + kLoad2 + "s_waitcnt vmcnt(1) lgkmcnt(0)" + kUse1, "vmcnt(0)"},
                     {kLoad1 + "flat_load_dword v2, v[4:5]|s_waitcnt vmcnt(1)" + kUse1, "vmcnt(0)"},
                 });
}

TEST(Gcn, ReadsStoreDataLateOnlyOnGfx6) {
  const std::string overwrite = "|v_mov_b32 v4, 0";
  const std::string another = "buffer_store_dword v5, off, s[0:3], 0";
  expectFindings("gfx600", 64, false,
                 {
                     {kBufferStore + "{s_waitcnt expcnt(0)}" + overwrite, "expcnt(0)"},
                     {kBufferStore + "{" + another + "}|s_waitcnt expcnt(1)" + overwrite, "expcnt(0)"},
                     {kBufferStore + kBufferLoad1 + "s_waitcnt expcnt(1)" + overwrite, "expcnt(0)"},
                     {kBufferStore + "{" + kBufferLoad1 + "}s_waitcnt vmcnt(1)" + overwrite, "overwrites v4"},
                     {"buffer_store_dword v5, v4, s[0:3], 0 offen" + overwrite, ""},
                 });
  expectFindings("gfx700", 64, true, {{kBufferStore + overwrite, ""}});
}

TEST(Gcn, NeedsWaitStates) {
  const std::string scalarResult = "v_readfirstlane_b32 s2, v0";
  const std::string dpp = "v_add_f32_dpp v3, v1, v2 row_shr:1 bound_ctrl:1";
  const std::string setMode = "s_setreg_b32 hwreg(HW_REG_MODE), s0";
  const std::string setM0 = "s_mov_b32 m0, s0";
  const std::string interpolate = "v_interp_p1_f32 v1, v0, attr0.x";
  const std::vector<Row> rows = {
      apart(scalarResult, 5, kBufferLoad1),
      apart(scalarResult, 4, "v_readlane_b32 s0, v0, s2"),
      apart("v_cmp_eq_u32 vcc, v0, v1", 4, "v_div_fmas_f32 v0, v0, v0, v0"),
      apart("v_cmpx_eq_u32 vcc, v0, v1", 5, dpp),
      apart("v_mov_b32 v1, 0", 2, dpp),
      apart("buffer_store_dwordx3 v[4:6], off, s[0:3], 0", 1, "v_mov_b32 v6, 0"),
      apart("flat_store_dwordx4 v[0:1], v[4:7]", 1, "v_mov_b32 v4, 0"),
      apart(setM0, 1, "s_sendmsg 1"),
      apart(setM0, 1, "ds_add_u32 v0, v1 gds"),
      apart(setMode, 2, "s_getreg_b32 s0, hwreg(HW_REG_MODE)"),
      apart(setMode, 2, setMode),
      {"buffer_store_dwordx3 v[4:6], off, s[0:3], s4|v_mov_b32 v6, 0", ""},
      {"buffer_store_dwordx2 v[4:5], off, s[0:3], 0|v_mov_b32 v5, 0", ""},
      {"s_mov_b32 s2, 0|v_writelane_b32 v0, 0, s2" + kBufferLoad1, ""},
      // The shortest path counts, and that may be the way round a loop.
      {scalarResult + "|s_cbranch_scc0 1f|s_nop 7|1:|{s_nop 3}" + kBufferLoad1, "4 more wait states"},
      {"1:|" + dpp + "|v_mov_b32 v1, 0|{s_nop 0}|s_cbranch_scc0 1b", "1 more wait states"},
  };
  for (const char* chip : {"gfx803", "gfx900"})
    for (const bool strict : {false, true}) expectFindings(chip, 64, strict, rows);
  expectFindings("gfx803", 64, true, {{setM0 + "|" + interpolate, ""}});
  expectFindings("gfx900", 64, false, {apart(setM0, 1, interpolate), apart(setM0, 1, "s_movrels_b32 s0, s1")});
  expectOnlyWhenStrict("gfx900", {apart("v_mov_b32 v2, 0", 2, dpp), apart("v_cmpx_eq_u32 vcc, v0, v1", 5, kBufferLoad1),
                                  apart(scalarResult + "|s_mov_b32 s2, 0", 4, kBufferLoad1),
                                  apart(setMode, 2, "s_getreg_b32 s0, hwreg(HW_REG_STATUS)")});

  const char* const smrd = "SmrdAfterSaluWrite";
  const std::string scalarLoad = "s_buffer_load_dword s8, s[0:3], s4";
  expectFindings("gfx600", 64, false,
                 {apart(scalarResult, 4, "s_load_dword s8, s[2:3], 0", smrd),
                  apart("s_mov_b32 s3, 0", 4, scalarLoad, smrd),
                  {"s_mov_b32 s3, 0|s_load_dword s8, s[2:3], 0", ""},
                  apart(setMode, 1, setMode)});
  expectOnlyWhenStrict("gfx600", {apart(scalarResult, 5, kBufferLoad1), apart(setM0, 1, "s_sendmsg 1"),
                                  apart("s_mov_b32 s4, 0", 4, scalarLoad, smrd),
                                  apart(interpolate, 1, "v_readfirstlane_b32 s0, v1", smrd)});
  expectFindings("gfx700", 64, true, {{scalarResult + "|" + scalarLoad, ""}});
}

TEST(Gcn, CanBranchOnAStaleVccz) {
  const std::string load = "|s_load_dword s8, s[0:1], 0|";
  const std::string compare = "|v_cmp_eq_u32 vcc, v0, v1|";
  const std::string branch = "|s_cbranch_vccz 0";
  expectFindings("gfx700", 64, false,
                 {
                     {load + "{s_waitcnt lgkmcnt(0)}" + compare + branch, "VcczAfterScalarLoad"},
                     {load + compare + "s_waitcnt lgkmcnt(0)|{s_mov_b64 vcc, vcc}" + branch, "VcczAfterScalarLoad"},
                     {compare + load + "s_waitcnt lgkmcnt(0)|{s_mov_b64 vcc, vcc}" + branch, "VcczAfterScalarLoad"},
                 });
  expectFindings(
      "gfx900", 64, false,
      {{load + compare + branch, ""}, {"s_mov_b32 vcc_hi, 0|{s_mov_b64 vcc, vcc}" + branch, "PartialVccWrite"}});
}

TEST(Instructions, AreRefusedByTheChipsThatGetThemWrong) {
  const std::string overlap = "v_interp_p1_f32 v0, v0, attr0.x";
  expectFindings("gfx810", 64, false, {{overlap, "InterpolationOverlap"}, {"v_interp_p1_f32 v1, v0, attr0.x", ""}});
  const std::string fromSgpr = "scratch_load_dword v0, off, s2 offset:-4";
  const std::string unaligned = "scratch_load_ubyte v0, v1, off offset:-1";
  const std::string flat = "flat_load_dword v0, v[2:3] offset:4";
  const std::string scattered = "image_sample_lz v1, [v4, v6], s[0:7], s[8:11] dmask:1 dim:2D|";
  const std::string branch = "s_cbranch_scc0 1f|.rept 63|s_nop 0|.endr|1:";
  expectFindings("gfx900", 64, false, {{overlap, ""}, {fromSgpr, "NegativeScratchOffset"}, {unaligned, ""}});
  expectFindings("gfx1010", 64, false,
                 {
                     {fromSgpr, ""},
                     {unaligned, "NegativeUnalignedScratchOffset"},
                     {"scratch_load_ubyte v0, v1, off offset:-4", ""},
                     {".long 0xdc300004, 0x007d0002", flat + ": FlatOffsetIgnored"},
                     {"s_clause 1|" + scattered + scattered, "ScatteredAddressBugs"},
                     {"s_cbranch_scc0 63|.rept 64|s_nop 0|.endr", "BranchOffset3f"},
                 });
  expectFindings("gfx1030", 64, false, {{flat, ""}, {"s_clause 1|" + scattered + scattered, ""}, {branch, ""}});
  expectOnlyWhenStrict("gfx1010", {apart("v_writelane_b32 v9, s0, 0", 1, scattered, "ScatteredAddressBugs")});
}

TEST(Instructions, MayBeComparisonsWithDppThatTheAssemblerCannotSpell) {
  expectFindings("gfx1010", 64, true, {{".long 0x7c0482fa, 0xff0d2841", ""}});  // v_cmp_eq_f32 vcc, v65, v65 row_ror:8
  expectFindings("gfx1010", 64, false, {{".long 0x7c0482fa, 0xff0d4241", "DPP pattern"}});  // row_bcast:15
}

TEST(Hazards, OfRdna1) {
  const std::string store = "|global_store_dword v0, v0, s[0:1]|";
  const std::string lds = "|ds_write_b32 v0, v0|";
  const std::string scalarLoad = "s_load_dword s8, s[4:5]|";
  const std::string compare = "|v_cmp_eq_u32 s[4:5], v0, v1";
  const std::string mask = "|v_cmpx_eq_u32 v0, v1";
  const std::string settle = "{s_waitcnt_vscnt null, 0}";
  const std::vector<Row> rows = {
      {kLoad1 + "{s_waitcnt_depctr 0xffe3}|s_mov_b32 s1, 0", "VmemToScalarWrite"},
      {kLoad1 + "{s_waitcnt vmcnt(0)}|s_load_dword s0, s[4:5]", "VmemToScalarWrite"},
      {store + "s_waitcnt vmcnt(0)|" + settle + "|s_mov_b32 s1, 0", "VmemToScalarWrite"},
      {lds + "{v_nop}|s_mov_b64 exec, -1", "overwrites exec"},
      {kLoad1 + "s_mov_b32 s2, 0", ""},
      {scalarLoad + "s_nop 7|{s_mov_b32 null, 0}" + compare, "SmemToVectorWrite"},
      {scalarLoad + "{s_waitcnt lgkmcnt(0)}|v_readfirstlane_b32 s5, v0", "SmemToVectorWrite"},
      {"s_mov_b64 s[8:9], exec|{s_waitcnt_depctr 0xfffe}" + mask, "VcmpxExecWar"},
      {"s_mov_b64 s[8:9], exec|v_nop{" + compare + "}" + mask, "VcmpxExecWar"},
      {lds + "s_cbranch_scc0 0|" + settle + kLoad1, "LdsBranchVmemWar"},
      {kLoad1 + settle + "|s_branch 0" + lds, "LdsBranchVmemWar"},
      {lds + "{" + store + "}s_branch 0" + kLoad1, "LdsBranchVmemWar"},
      {mask + "|v_nop|{v_mov_b32 v0, v0}|v_permlane16_b32 v0, v0, s0, s1", "VcmpxPermlane"},
  };
  for (const bool strict : {false, true}) expectFindings("gfx1010", 64, strict, rows);
  expectOnlyWhenStrict("gfx1010", {{lds + "{v_nop}|s_and_saveexec_b64 s[8:9], vcc", "VmemToScalarWrite"},
                                   {lds + "{s_waitcnt_depctr 0xfffe}" + mask, "VcmpxExecWar"}});
}

TEST(Hazards, OfGfx11_5) {
  const std::string colour = "|exp mrt0 v0, off, off, off done|";
  const std::string raised = "s_setprio 2" + colour;
  const std::string sample = "|image_sample_lz v1, [v4, v6], s[0:7], s[8:11] dmask:1 dim:2D|";
  expectFindings(
      "gfx1151", 64, true,
      {
          {raised + "{s_setprio 0}|s_nop 1", "s_setprio 0 after"},
          {raised + "s_setprio 0|s_nop 0|{s_nop 0}", "two wait states"},
          {raised + "s_setprio 0|{s_waitcnt_expcnt null, 0}|s_nop 1|s_setprio 2", "expcnt(0)"},
          {"{s_setprio 2}|v_nop" + colour + "s_setprio 0|s_nop 1", "s_setprio 2 before"},
          {"s_setprio 2|exp mrt1 v0, off, off, off|s_setprio 0|s_waitcnt_expcnt null, 0|s_nop 1|{s_setprio 2}" +
               colour + "s_setprio 0|s_nop 1",
           "s_setprio 2 before"},
          {sample + "{s_waitcnt vmcnt(0)}" + sample, "overwrites v1"},
          {"v_rcp_f32 v1, v0" + kUse1, ""},
      });
}

TEST(Hazards, OfMatrixProducts) {
  const std::string product = "|v_wmma_f32_16x16x16_f16 ";
  expectFindings("gfx1100", 32, false,
                 {
                     {product + "v[0:7], v[8:15], v[16:23], v[0:7]|s_nop 7|{v_nop}" + product +
                          "v[24:31], v[8:15], v[0:7], v[24:31]",
                      "MatrixResultUse"},
                     {".rept 2" + product + "v[0:7], v[8:15], v[16:23], v[0:7]|.endr", ""},
                 });
  expectFindings("gfx1201", 64, false,
                 {{product + "v[0:3], v[8:9], v[16:17], v[0:3]|{v_nop}" + product + "v[4:7], v[2:3], v[8:9], v[4:7]",
                   "MatrixResultUse"}});
}

TEST(Gfx12, HasACounterForEachQueue) {
  const std::string sample = "|image_sample_lz v1, [v4, v6], s[0:7], s[8:11] dmask:1 dim:2D|";
  const std::string parameter = "|ds_param_load v1, attr0.x wait_va_vdst:15 wait_vm_vsrc:";
  const std::string signal = "s_barrier_signal -1|";
  const std::vector<Row> rows = {
      {kLoad1 + "{s_wait_loadcnt 0}" + kUse1, "loadcnt(0)"},
      {kLoad1 + sample + "s_wait_samplecnt 0", "overwrites v1"},
      {kLoad1 + "{global_inv}|s_wait_loadcnt 1" + kUse1, "loadcnt(0)"},
      {kLoad1 + "{s_wait_loadcnt 0}" + kLoad1, "overwrites v1"},
      {sample + "s_wait_loadcnt 0|{s_wait_samplecnt 0}" + kUse1, "samplecnt(0)"},
      {sample + kLoad2 + "s_wait_samplecnt 1" + kUse1, "samplecnt(0)"},
      {"ds_load_b32 v1, v0|ds_load_b32 v1, v0|s_wait_kmcnt 0|{s_wait_dscnt 0}" + kUse1, "dscnt"},
      {"flat_load_b32 v1, v[2:3]|s_wait_loadcnt 0|{s_wait_storecnt_dscnt 0}" + kUse1, "dscnt(0)"},
      {"s_load_b32 s4, s[0:1]|s_wait_dscnt 0|{s_wait_kmcnt 0}|s_mov_b32 s5, s4", "kmcnt(0)"},
      {"ds_store_b32 v0, v1" + parameter + "0", ""},
      {"ds_store_b32 v0, v1" + parameter + "1", "LdsDirectMemory"},
      {signal + "{s_barrier_wait -1}", "no s_barrier_wait"},
      {"{" + signal + "}s_barrier_wait -1", "no s_barrier_signal"},
      {signal + "s_barrier_wait -1|{" + signal + "}s_barrier_wait -1", "no s_barrier_signal"},
      {"export pos0 v0, off, off, off done row_en|{s_wait_expcnt 0}|v_mov_b16 v0.h, 0", "v_mov_b16_e32 v0.h, 0: over"},
      {"export pos0 v0, off, off, off done row_en|export pos0 v1, off, off, off done row_en", ""},
      {"{s_nop 0}|s_sendmsg sendmsg(MSG_DEALLOC_VGPRS)", "EarlyDeallocation"},
  };
  for (const bool strict : {false, true}) expectFindings("gfx1201", 32, strict, rows);
  expectOnlyWhenStrict(
      "gfx1201",
      {{"ds_store_b32 v0, v0|{s_wait_dscnt 0}|" + signal + "s_barrier_wait -1", "other waves"},
       {"global_load_d16_b16 v1, v0, s[0:1]|{s_wait_loadcnt 0}|global_load_d16_hi_b16 v1, v0, s[0:1]", "v1"}});
}

TEST(Gfx12, IsSlowToShowWritesOfSgprsThatAValuHasRead) {
  const std::string read = "|v_mov_b32 v0, s4|";
  const std::string write = "|s_mov_b32 s4, 0|";
  const std::string select = "|v_cndmask_b32 v0, v1, v2, vcc_lo|";
  const std::string waitForScalar = "{s_wait_alu 0xfffe}";
  const auto salus = [](int count) {
    return ".rept " + std::to_string(count) + "|s_mov_b32 s9, 0|.endr|{s_mov_b32 s9, 0}";
  };
  expectFindings("gfx1201", 32, false,
                 {
                     {write + read, ""},
                     {read + write + waitForScalar + read, "sa_sdst(0)"},
                     {"v_mov_b32 v0, s5" + write + waitForScalar + "|s_mov_b32 s6, s4", "sa_sdst(0)"},
                     {"v_mov_b32 v0, s6" + write + read, ""},
                     {read + write + salus(10) + read, "ValuReadSgpr"},
                     {read + write + salus(9) + "|s_mov_b32 s6, s4", "ValuReadSgpr"},
                     {read + write + "{s_load_b32 s9, s[0:1]}" + read, "ValuReadSgpr"},
                     {"1:" + write + waitForScalar + read + "s_cbranch_scc0 1b", "ValuReadSgpr"},
                     {read + "v_readfirstlane_b32 s4, v0" + valus(40) + "{s_wait_alu 0xf1ff}" + read, "va_sdst(0)"},
                     {read + "v_readfirstlane_b32 s4, v0|s_mov_b32 s6, s4" + read, ""},
                     {select + "v_cmp_eq_u32 vcc_lo, v0, v1|{s_wait_alu 0xfffd}" + select, "va_vcc(0)"},
                     {read + write + waitForScalar + "|s_setpc_b64 s[0:1]", "leaves with s4"},
                     {"s_swappc_b64 s[30:31], s[0:1]" + write + waitForScalar + read, "ValuReadSgpr"},
                     // A far jump, whose address needs its sign extended.
                     {kLoad1 + "s_getpc_b64 s[2:3]|s_sext_i32_i16 s3, s3|s_add_u32 s2, s2, 16|s_addc_u32 s3, s3, 0|"
                               "s_setpc_b64 s[2:3]|s_wait_loadcnt 0",
                      ""},
                 });
}

}  // namespace
}  // namespace wavecc::check
