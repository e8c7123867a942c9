#include "analysis/liveness/liveness.h"

#include <gtest/gtest.h>

#include <algorithm>

#include "harness/assembler.h"

namespace wavecc::analysis {
namespace {

Program programOf(std::string_view text, unsigned waveSize = 32, uint32_t entry = 0) {
  const target::Chip& chip = *target::findChip("gfx1100");
  return {chip, waveSize, harness::assemble(chip, waveSize, text), {&entry, 1}};
}

Liveness livenessIn(const Program& program, Bank bank) {
  return livenessOf(program, bank, bank == Bank::Vector ? lanePaths(program) : wavePaths(program));
}

// Each instruction's line ends in a comment with the digits of the registers that are live at it.
void expectLive(Bank bank, const std::string& text, unsigned waveSize = 32) {
  std::vector<std::string> expected;
  for (size_t at = text.find(';'); at != std::string::npos; at = text.find(';', at + 1))
    expected.push_back(text.substr(at + 1, text.find('\n', at) - at - 1));
  std::vector<std::string> found;
  for (const RegisterUse& use : livenessIn(programOf(text, waveSize), bank).byInstruction) {
    std::string& digits = found.emplace_back();
    for (unsigned number = 0; number < use.live.size(); ++number)
      if (use.live[number]) digits += std::to_string(number);
  }
  EXPECT_EQ(found, expected);
}

// The counts are those that AMD's Radeon GPU Analyzer gives for this code.
TEST(Liveness, CountsWhatIsNeededLaterAndWhatIsWritten) {
  expectLive(Bank::Vector, R"(
      v_mov_b32 v1, s0                 ;01
      v_add_f32 v2, v0, v1             ;012
      v_add_f32 v2, v2, v2             ;2
      v_mov_b32 v3, 0                  ;23
      global_store_b32 v3, v2, s[2:3]  ;23
      s_endpgm                         ;
  )");
  expectLive(Bank::Scalar, R"(
      s_mov_b32 s0, s1                 ;0123
      v_mov_b32 v1, s0                 ;023
      global_store_b32 v3, v1, s[2:3]  ;23
      s_endpgm                         ;
  )");
}

TEST(Liveness, CarriesValuesRoundALoop) {
  expectLive(Bank::Vector, R"(
      v_mov_b32 v1, 0        ;01
    loop:
      v_add_f32 v2, v0, v1   ;012
      v_mul_f32 v1, v2, v2   ;012
      s_cbranch_scc1 loop    ;01
      ds_store_b32 v1, v1    ;1
      s_endpgm               ;
  )");
}

// Along the wave's paths, v2 would be live from the start, and v1 through the first arm.
TEST(Liveness, TakesALaneThroughOneArmOfADivergentIf) {
  expectLive(Bank::Vector, R"(
      v_cmp_eq_u32 vcc, 0, v0                ;01
      s_and_saveexec_b64 s[0:1], vcc         ;01
      s_cbranch_execz otherwise              ;0
      v_mov_b32 v2, v0                       ;02
    otherwise:
      s_and_not1_b64 exec, s[0:1], exec      ;2
      s_cbranch_execz done                   ;1
      v_mov_b32 v2, v1                       ;12
    done:
      s_mov_b64 exec, s[0:1]                 ;2
      ds_store_b32 v2, v2                    ;2
      s_endpgm                               ;
  )",
             64);
}

TEST(Liveness, KeepsAValueThatADivergentIfMayLeaveAlone) {
  expectLive(Bank::Vector, R"(
      v_mov_b32 v1, 0             ;01
      s_mov_b32 s0, exec_lo       ;01
      v_cmpx_eq_u32 0, v0         ;01
      v_mov_b32 v1, 1             ;1
      s_mov_b32 exec_lo, s0       ;1
      ds_store_b32 v1, v1         ;1
      s_endpgm                    ;
  )");
}

// Each lane that leaves takes its v1 to the end, past code that would otherwise have the register free.
TEST(Liveness, BringsBackEveryLaneOfARunOfEarlyExits) {
  std::string text = "s_mov_b32 s0, exec_lo ;0\n";
  for (unsigned exit = 0; exit < 3; ++exit) text += "v_mov_b32 v1, 1 ;01\nv_cmpx_eq_u32 0, v0 ;01\ns_nop 0 ;0\n";
  expectLive(Bank::Vector,
             text + "v_mov_b32 v1, v0 ;01\ns_mov_b32 exec_lo, s0 ;1\nds_store_b32 v1, v1 ;1\ns_endpgm ;\n");
}

TEST(Liveness, CountsNothingInARegisterThatNothingHasFilled) {
  const Program program = programOf(R"(
      s_cbranch_scc0 done
      v_mov_b32 v1, 1
    done:
      ds_store_b32 v0, v1
      s_endpgm)");
  const std::vector<Stretch> paths = lanePaths(program);
  EXPECT_EQ(livenessOf(program, Bank::Vector, paths, 2).byInstruction[0].live, RegisterSet(0b11));
  const Liveness liveness = livenessOf(program, Bank::Vector, paths, 1);
  EXPECT_EQ(liveness.byInstruction[0].live, RegisterSet(0b01));
  EXPECT_EQ(liveness.byInstruction[2].live, RegisterSet(0b11));
}

TEST(Liveness, KeepsARegisterOfSpilledSgprsThroughEachWrite) {
  expectLive(Bank::Vector, R"(
      s_nop 0                      ;
      v_writelane_b32 v1, s0, 0    ;1
      s_nop 0                      ;1
      v_writelane_b32 v1, s1, 1    ;1
      v_readlane_b32 s0, v1, 0     ;1
      s_endpgm                     ;
  )");
}

TEST(Liveness, ReadsBothHalvesOfAPairBeforeEitherWrites) {
  const Liveness liveness = livenessIn(programOf(R"(
      s_nop 0
      v_dual_mov_b32 v0, v1 :: v_dual_mov_b32 v3, v0
      ds_store_b32 v0, v3
      s_endpgm)"),
                                       Bank::Vector);
  EXPECT_EQ(liveness.byInstruction[0].live, RegisterSet(0b0011));
  EXPECT_EQ(liveness.peak, 3);
  EXPECT_EQ(liveness.peakInstruction, 1);
}

TEST(Liveness, TracesAValueThroughCopiesToWhatMadeIt) {
  const Liveness liveness = livenessIn(programOf(R"(
      v_add_f32 v1, v0, v0
      v_mov_b32 v2, v1
      v_mov_b32 v3, v0
      ds_store_b32 v2, v3
      s_endpgm)"),
                                       Bank::Vector);
  const auto writerAtStore = [&](uint32_t number) {
    return std::ranges::find_if(liveness.ranges, [&](LiveRange each) { return each.number == number && each.end == 4; })
        ->writer;
  };
  EXPECT_EQ(writerAtStore(2), 0);
  EXPECT_EQ(writerAtStore(3), LiveRange::kLaunch);
}

TEST(Paths, TellsBranchesOnLanesFromUniformOnes) {
  const Program program = programOf(R"(
    top:
      s_and_saveexec_b32 s0, vcc_lo
      s_cbranch_execz top
      s_and_not1_b32 s0, s0, exec_lo
      s_cbranch_scc0 top
      s_and_b32 s1, vcc_lo, exec_lo
      s_cbranch_scc0 top
      s_cmp_eq_u32 s2, 0
      s_cbranch_scc1 top
      s_cbranch_vccnz top
      s_endpgm)");
  std::string found;
  for (const Block& block : program.blocks()) found += branchesOnLanes(program, block) ? 'D' : '-';
  EXPECT_EQ(found, "DD----");
}

TEST(Paths, PartsLanesOnlyWhereSomeMayStayAndOthersGo) {
  std::vector<uint32_t> parting;
  for (const Stretch& stretch : lanePaths(programOf(R"(
      s_and_saveexec_b32 s0, vcc_lo
      s_or_saveexec_b32 s1, -1
      s_mov_b32 exec_lo, s1
      s_and_not1_b32 exec_lo, s0, exec_lo
      s_mov_b32 exec_lo, s0
      v_cmpx_eq_u32 0, v0
      s_endpgm)")))
    if (stretch.partsLanes) parting.push_back(stretch.end - 1);
  EXPECT_EQ(parting, (std::vector<uint32_t>{0, 5}));
}

TEST(Liveness, IsRefusedIfItsPathsOutlastTheBudget) {
  // Each walk takes the read one branch further.
  const Program program = programOf(R"(
      v_mov_b32 v1, v0
      s_endpgm
      s_branch -3
      .rept 600
        s_branch -2
      .endr)",
                                    32, 4 * 602);
  const std::vector<Stretch> paths = wavePaths(program);
  EXPECT_TRUE(livenessOf(program, Bank::Vector, paths).byInstruction.back().live[0]);
  EXPECT_THROW(livenessOf(program, Bank::Vector, paths, 1, Budget(600'000)), Error);
  EXPECT_THROW(lanePaths(program, Budget(600)), Error);
}

}  // namespace
}  // namespace wavecc::analysis
