#include "analysis/cycles.h"

#include <gtest/gtest.h>

#include "analysis/frequencies.h"
#include "harness/assembler.h"

namespace wavecc::analysis {
namespace {

Program programOf(const char* chipName, unsigned waveSize, const std::string& text) {
  const target::Chip& chip = *target::findChip(chipName);
  return {chip, waveSize, harness::assemble(chip, waveSize, text + "\ns_endpgm")};
}

// Each sum is worked by hand from the rates in docs/performance.md, and ends with the issue of s_endpgm.
TEST(Cycles, AddUpIssuesAndStalls) {
  const struct {
    const char* chip;
    unsigned waveSize;
    const char* text;
    uint64_t latency;
    Unit busiest;
    uint64_t busy;
  } rows[] = {
      {"gfx1030", 32, "v_add_f32 v0, v1, v1\nv_add_f32 v2, v1, v1", 1 + 1 + 1, Unit::Vector, 2},
      {"gfx1030", 32, "v_add_f32 v0, v1, v1\nv_add_f32 v2, v0, v1", 5 + 1 + 1, Unit::Vector, 2},
      {"gfx1030", 64, "v_add_f32 v0, v1, v1\nv_add_f32 v2, v1, v1", 2 + 2 + 1, Unit::Vector, 4},
      {"gfx1100", 64, "v_add_f32 v0, v1, v1\nv_xor_b32 v2, v1, v1", 1 + 2 + 1, Unit::Vector, 3},
      {"gfx1100", 32, "v_dual_mov_b32 v0, v2 :: v_dual_mov_b32 v1, v3\ns_delay_alu 0", 1 + 1, Unit::Vector, 1},
      {"gfx900", 64, "v_rcp_f32 v0, v1\nv_add_f32 v2, v0, v1", 16 + 4 + 4, Unit::Vector, 20},
      {"gfx1030", 32, "v_rcp_f32 v0, v1\nv_rcp_f32 v2, v1", 4 + 1 + 1, Unit::Transcendental, 8},
      {"gfx1030", 32,
       "global_load_dword v0, v2, s[0:1]\ns_waitcnt vmcnt(0)\nglobal_load_dword v1, v2, s[0:1]\ns_waitcnt vmcnt(0)",
       321 + 321 + 1, Unit::Memory, 2},
      {"gfx1030", 32, "global_load_dword v0, v2, s[0:1]\nglobal_load_dword v1, v2, s[0:1]\ns_waitcnt vmcnt(0)",
       1 + 321 + 1, Unit::Memory, 2},
      {"gfx1030", 32, "global_load_dword v0, v2, s[0:1]\ns_waitcnt vmcnt(1)", 1 + 1 + 1, Unit::Memory, 1},
      {"gfx1201", 32, "ds_load_b128 v[0:3], v4\ns_wait_dscnt 0", 23 + 1 + 1, Unit::Lds, 4},
      // The wait for a load from before the loop counts once, and not eight times.
      {"gfx1030", 32, "global_load_dword v0, v2, s[0:1]\nl: s_waitcnt vmcnt(0)\ns_cbranch_vccz l", 320 + 8 * 4 + 1,
       Unit::Branch, 24},
  };
  for (const auto& row : rows) {
    const CycleEstimate estimate = estimateCycles(programOf(row.chip, row.waveSize, row.text));
    EXPECT_EQ(estimate.latency, row.latency) << row.text;
    EXPECT_EQ(estimate.busiestUnit(), row.busiest) << row.text;
    EXPECT_EQ(estimate.busy[unsigned(row.busiest)], row.busy) << row.text;
  }
}

TEST(Frequencies, CountTripsWhereConstantsDecideThem) {
  const std::pair<const char*, std::vector<uint32_t>> rows[] = {
      {"s_mov_b32 s0, 0\nl: s_add_u32 s0, s0, 1\ns_cmp_lt_u32 s0, 20\ns_cbranch_scc1 l", {1, 20, 1}},
      {"s_movk_i32 s0, 128\nl: s_cmp_le_i32 s0, 0\ns_cbranch_scc1 e\ns_lshr_b32 s0, s0, 2\ns_branch l\ne:",
       {1, 5, 4, 1}},
      // Entered in the middle, as ACO lays a loop out.
      {"s_mov_b32 s0, 0\ns_branch t\nl: s_add_u32 s0, s0, 1\nt: s_cmp_lt_u32 s0, 20\ns_cbranch_scc1 l", {1, 20, 21, 1}},
      // A block out of line makes no loop.
      {"s_cbranch_vccz c\nb: s_branch e\nc: s_branch b\ne:", {1, 1, 1, 1}},
      // With two latches before the entry, as LLVM does.
      {"s_branch t\na: s_nop 0\nb: s_cbranch_execz e\nt: s_cbranch_vccz b\ns_branch a\ne:", {1, 8, 8, 8, 8, 1}},
      {"s_mov_b32 s0, 0\nl: s_add_u32 s0, s0, 1\ns_cmp_lt_u32 s0, 1000\ns_cbranch_scc1 l", {1, 128, 1}},
      // The counter decides a branch, but not the end.
      {"s_mov_b32 s0, 0\nl: s_cmp_eq_u32 s0, 0\ns_cbranch_scc1 j\ns_nop 0\nj: s_add_u32 s0, s0, 1\ns_cbranch_vccz l",
       {1, 8, 8, 8, 1}},
      // A vector counter, in place, through a copy, and as the sum of a scalar one and the lane.
      {"s_nop 0\nl: v_cmpx_gt_u32 64, v0\ns_cbranch_execz e\nv_add_nc_u32 v0, 16, v0\ns_branch l\ne:", {1, 4, 4, 1}},
      {"s_nop 0\nl: v_add_nc_u32 v1, 16, v0\nv_mov_b32 v0, v1\nv_cmp_le_u32 vcc_lo, v0, 32\ns_cbranch_vccnz l",
       {1, 3, 1}},
      {"s_mov_b32 s0, 0\nl: s_add_u32 s0, s0, 32\nv_add_nc_u32 v1, s0, v0\nv_cmpx_gt_i32 64, v1\ns_cbranch_execnz l",
       {1, 2, 1}},
      // One whose step or limit is unknown, or whose limit is far.
      {"s_nop 0\nl: v_add_nc_u32 v0, v1, v0\nv_cmpx_gt_u32 64, v0\ns_cbranch_execnz l", {1, 8, 1}},
      {"s_nop 0\nl: v_add_nc_u32 v0, 16, v0\nv_cmpx_gt_u32 v1, v0\ns_cbranch_execnz l", {1, 8, 1}},
      {"s_nop 0\nl: v_add_nc_u32 v0, 1, v0\nv_cmpx_gt_u32 64, v0\ns_cbranch_execnz l", {1, 8, 1}},
      // An unknown bound, a start that depends on a branch, and a step that does.
      {"s_mov_b32 s0, 0\nl: s_add_u32 s0, s0, 1\ns_cmp_lt_u32 s0, s1\ns_cbranch_scc1 l", {1, 8, 1}},
      {"s_cbranch_vccz l\ns_mov_b32 s0, 0\nl: s_add_u32 s0, s0, 1\ns_cmp_lt_u32 s0, 20\ns_cbranch_scc1 l",
       {1, 1, 8, 1}},
      {"s_mov_b32 s0, 0\nl: s_cbranch_vccz j\ns_add_u32 s0, s0, 1\nj: s_cmp_lt_u32 s0, 20\ns_cbranch_scc1 l",
       {1, 8, 8, 8, 1}},
      {"s_mov_b32 s0, 0\no: s_mov_b32 s1, 0\ni: s_addk_i32 s1, 1\ns_cmpk_lg_u32 s1, 3\ns_cbranch_scc1 i\n"
       "s_add_i32 s0, s0, 1\ns_cmp_eq_u32 s0, 5\ns_cbranch_scc0 o",
       {1, 5, 15, 5, 1}},
      {"s_branch e\ns_nop 0\ne:", {1, 0, 1}},
  };
  for (const auto& [text, expected] : rows) {
    std::vector<uint32_t> runs;
    for (const Frequency frequency : frequenciesOf(programOf("gfx1030", 32, text))) runs.push_back(frequency.runs);
    EXPECT_EQ(runs, expected) << text;
  }
}

}  // namespace
}  // namespace wavecc::analysis
