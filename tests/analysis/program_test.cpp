#include "analysis/program.h"

#include <gtest/gtest.h>

#include "analysis/statistics.h"
#include "harness/assembler.h"

namespace wavecc::analysis {
namespace {

Program programOf(std::string_view text) {
  const target::Chip& chip = *target::findChip("gfx1100");
  return {chip, 32, harness::assemble(chip, 32, text)};
}

// Each reachable block as "index:fall-through,target", with '-' for none.
std::string edgesOf(const Program& program) {
  const auto name = [](uint32_t block) { return block == Block::kNone ? "-" : std::to_string(block); };
  std::string text;
  for (uint32_t i = 0; i < program.blocks().size(); ++i) {
    const Block& block = program.blocks()[i];
    if (block.isReachable) text += name(i) + ":" + name(block.fallThrough) + "," + name(block.target) + " ";
  }
  return text;
}

TEST(Program, FollowsBranchesAndLeavesOutWhatIsUnreachable) {
  const Program program = programOf(R"(
        s_mov_b32 s0, 0
      loop:
        s_cbranch_scc1 done
        s_branch loop
        s_nop 0
      done:
        s_endpgm
        .long 0xffffffff)");
  EXPECT_EQ(edgesOf(program), "0:1,- 1:2,4 2:-,1 4:-,- ");
  EXPECT_EQ(program.blocks()[1].predecessors, (std::vector<uint32_t>{0, 2}));
  EXPECT_TRUE(program.escapes().empty());
}

TEST(Program, FollowsLongBranchesInBothDirections) {
  const Program program = programOf(R"(
      start:
        s_getpc_b64 s[2:3]
      a:
        s_add_u32 s2, s2, (far - a) & 0xffffffff
        s_addc_u32 s3, s3, 0
        s_setpc_b64 s[2:3]
        s_endpgm
      far:
        s_getpc_b64 s[4:5]
      b:
        s_waitcnt_depctr 0xfffe
        s_add_u32 s4, s4, (start - b) & 0xffffffff
        s_addc_u32 s5, s5, -1
        s_setpc_b64 s[4:5])");
  EXPECT_EQ(edgesOf(program), "0:-,2 2:-,0 ");
}

TEST(Program, TakesCallsToComeBackAndOtherJumpsToLeave) {
  const Program program = programOf(R"(
        s_swappc_b64 s[30:31], s[0:1]
        s_call_b64 s[30:31], function
        s_endpgm
      function:
        s_getpc_b64 s[30:31]
        s_mov_b32 s30, s0
        s_setpc_b64 s[30:31])");
  EXPECT_EQ(edgesOf(program), "0:1,- 1:2,3 2:-,- 3:-,- ");
  EXPECT_TRUE(program.hasUnknownTarget(0));
  EXPECT_TRUE(program.hasUnknownTarget(5));
}

TEST(Statistics, CountAsRadvDoes) {
  const Statistics statistics = statisticsOf(programOf(R"(
        s_load_b128 s[8:11], s[0:1], 0
        s_waitcnt lgkmcnt(0)
        s_mov_b32 vcc_lo, 1
        v_dual_mov_b32 v2, v16 :: v_dual_fmac_f32 v9, v17, v26
        v_mov_b32 v1, 0
        buffer_load_b128 v[30:33], off, s[8:11], 0
        s_waitcnt_vscnt null, 0
        buffer_gl0_inv
        ds_store_b32 v0, v1
        s_cbranch_execz 0
        s_endpgm
        s_code_end
        v_mov_b32 v200, s100)"));
  EXPECT_EQ(statistics.instructions, 11U);
  EXPECT_EQ(statistics.valu, 2U);
  EXPECT_EQ(statistics.dualIssues, 1U);
  for (const uint32_t count : {statistics.salu, statistics.vmem, statistics.smem, statistics.lds, statistics.branches})
    EXPECT_EQ(count, 1U);
  EXPECT_EQ(statistics.sgprs, 12U);
  EXPECT_EQ(statistics.vgprs, 34U);
}

}  // namespace
}  // namespace wavecc::analysis
