// Each rule has a program that breaks it, and beside it one that nearly does.
#include <gtest/gtest.h>

#include "examples.h"

namespace wavecc::emulator {
namespace {

using enum Fault::Kind;

const std::string kTwoLoads = "global_load_b32 v1, v0, s[2:3]\n global_load_b32 v2, v0, s[2:3]\n";
const std::string kTwoLdsLoads = "v_mov_b32 v0, 0\n ds_load_b32 v1, v0\n ds_load_b32 v2, v0\n";
const std::string kTwoScalarLoads = "s_load_b32 s20, s[2:3], 0\n s_load_b32 s21, s[2:3], 4\n";

TEST(Strictness, VectorLoadsFinishInOrder) {
  expectOutcomes(kRdna3Wave32,
                 {{kTwoLoads + "v_mov_b32 v3, v1", MissingWait},
                  {kTwoLoads + "v_mov_b32 v1, 0", MissingWait},
                  {kTwoLoads + "s_waitcnt vmcnt(1)\n v_mov_b32 v3, v1"},
                  {kTwoLoads + "s_waitcnt vmcnt(1)\n v_mov_b32 v3, v2", MissingWait},
                  {kTwoLoads + "s_waitcnt lgkmcnt(0)\n v_mov_b32 v3, v1", MissingWait},
                  {kTwoLoads + "global_store_b32 v0, v0, s[8:9]\n s_waitcnt vmcnt(1)\n v_mov_b32 v3, v2", MissingWait},
                  {kTwoLoads + "global_load_b32 v1, v0, s[2:3]"},
                  {kTwoLoads + "v_mov_b32 v0, 0\n ds_load_b32 v1, v0", MissingWait},
                  {kTwoLoads + "s_mov_b32 m0, 2\n v_movrels_b32 v3, v0", MissingWait}});
}

TEST(Strictness, ScalarLoadsFinishInAnyOrder) {
  expectOutcomes(kRdna3Wave64,
                 {{kTwoScalarLoads + "s_waitcnt lgkmcnt(1)\n s_mov_b32 s22, s20", MissingWait},
                  {kTwoScalarLoads + "s_waitcnt lgkmcnt(0)\n s_mov_b32 s22, s20"},
                  {kTwoScalarLoads + "s_load_b32 s20, s[2:3], 8", MissingWait},
                  {kTwoLdsLoads + kTwoScalarLoads + "s_waitcnt lgkmcnt(1)\n v_mov_b32 v3, v1"},
                  {kTwoLdsLoads + kTwoScalarLoads + "s_waitcnt lgkmcnt(2)\n v_mov_b32 v3, v1", MissingWait}});
}

TEST(Strictness, OnlyGfx11EndangersTheInactiveLanesOfALoad) {
  const std::string otherLanes =
      "s_mov_b32 exec_lo, 1\n v_mov_b32 v0, 0\n ds_swizzle_b32 v1, v0\n s_mov_b32 exec_lo, 2\n";
  expectOutcomes(kRdna2Wave32,
                 {{otherLanes + "v_mov_b32 v1, 0"}, {otherLanes + "v_readlane_b32 s20, v1, 0", MissingWait}});
  expectOutcomes(kRdna3Wave32, {{otherLanes + "v_mov_b32 v1, 0", MissingWait}});
}

TEST(Strictness, ABarrierNeedsLdsWritesToHaveFinished) {
  const std::string store = "ds_store_b8 v0, v0\n";
  expectOutcomes(
      kRdna3Wave32,
      {{store + "s_barrier", MissingWait}, {store + "s_waitcnt lgkmcnt(0)\n s_barrier"}, {kTwoLdsLoads + "s_barrier"}});
}

TEST(Strictness, RegistersMustBeDeclared) {
  expectOutcomes(kRdna2Wave64, {{"v_mov_b32 v15, 0"},
                                {"v_mov_b32 v16, 0", Register},
                                {"v_lshlrev_b64 v[0:1], 1, v[15:16]", Register},
                                {"s_mov_b32 ttmp0, 0", Register},
                                {"s_mov_b32 m0, 14\n v_movreld_b32 v1, 0"},
                                {"s_mov_b32 m0, 15\n v_movreld_b32 v1, 0", Register},
                                {"s_branch 1\n v_mov_b32 v16, 0"}});
}

TEST(Strictness, AccessesStayInsideTheirMemory) {
  expectOutcomes(kRdna3Wave32, {{"global_load_b32 v1, v0, s[2:3] offset:221"},
                                {"global_load_b32 v1, v0, s[2:3] offset:222", Access},
                                {"global_store_b8 v0, v0, s[2:3] offset:-1", Access},
                                {"s_mov_b32 s6, 1000\n buffer_load_b32 v1, off, s[4:7], 0 offset:256", Access},
                                {"s_mov_b32 exec_lo, 0\n global_load_b32 v1, v[2:3], off"},
                                {"s_mov_b32 exec_lo, 0\n s_load_b32 s20, s[2:3], 256", Access},
                                {"ds_load_u8 v1, v0 offset:480"},
                                {"ds_load_u8 v1, v0 offset:481", Access},
                                {"scratch_store_b64 off, v[0:1], off offset:24"},
                                {"scratch_store_b64 off, v[0:1], off offset:25", Access},
                                {"scratch_load_b32 v1, off, off offset:-4", Access},
                                {"s_setpc_b64 s[20:21]", Access}});
  const std::string store = "s_mov_b32 s20, 0\n scratch_store_dword off, v0, s20";
  expectOutcomes(kRdna2Wave64, {{store, Access}, {scratchPrologue(kRdna2Wave64) + store}});
}

TEST(Strictness, OnlyALoadMayFinishARegionsLastDwordAndFindsZerosThere) {
  const auto run = [](const std::string& access) {
    std::array<uint8_t, 8> host = {1, 2, 3, 4, 5, 6, 7, 8};
    TestProgram program(kRdna3Wave32,
                        "v_mov_b32 v0, 0\n" + access + "\n s_waitcnt 0\n global_store_b32 v0, v1, s[8:9]");
    const uint64_t address = program.memory.map("host", std::as_writable_bytes(std::span(host).first(6)));
    program.dispatch.userData[2] = uint32_t(address);
    program.dispatch.userData[3] = uint32_t(address >> 32);
    const bool faults = program.run().fault.has_value();
    EXPECT_EQ(host, (std::array<uint8_t, 8>{1, 2, 3, 4, 5, 6, 7, 8})) << access;
    return faults ? std::nullopt : std::optional(program.output(0));
  };
  EXPECT_EQ(run("global_load_b32 v1, v0, s[2:3] offset:4"), 0x0605U);
  EXPECT_EQ(run("s_load_b64 s[20:21], s[2:3], 0\n s_waitcnt 0\n v_mov_b32 v1, s21"), 0x0605U);
  for (const char* access :
       {"global_load_b32 v1, v0, s[2:3] offset:5", "global_load_u8 v1, v0, s[2:3] offset:6",
        "global_store_b32 v0, v0, s[2:3] offset:4", "global_atomic_add_u32 v0, v1, s[2:3] offset:4"})
    EXPECT_EQ(run(access), std::nullopt) << access;
}

TEST(Strictness, IndexingLetsNoBadInstructionThrough) {
  const std::string indexing = "s_set_gpr_idx_on s0, gpr_idx()\n";
  // A comparison whose mask would end past the last SGPR, and a move that selects no part of its source.
  expectOutcomes(kGcn5, {{indexing + "v_cmp_eq_u32_e64 s[20:21], v0, v0"},
                         {indexing + ".long 0xd0ca007f, 0x00020100", Register},
                         {indexing + ".long 0x7e0202f9, 0x00071600", Instruction}});
}

TEST(Strictness, LdsAccessesAndAtomicsAreAligned) {
  expectOutcomes(kRdna3Wave32, {{"v_mov_b32 v0, 4\n ds_load_b64 v[2:3], v0", Alignment},
                                {"v_mov_b32 v0, 4\n ds_load_2addr_b32 v[2:3], v0 offset1:1"},
                                {"v_mov_b32 v0, 24\n ds_load_b96 v[2:4], v0", Alignment},
                                {"v_mov_b32 v0, -4\n ds_load_b96 v[2:4], v0 offset:20"},
                                {"global_atomic_add_u32 v0, v0, s[2:3]", Alignment}});
}

TEST(Strictness, WhatCannotRunIsAFault) {
  expectOutcomes(kRdna3Wave32, {{".long 0xffffffff", Instruction},
                                {"s_sethalt 1", Trap},
                                {"s_code_end", Instruction},
                                {"s_trap 2", Trap},
                                {"s_branch -1", Budget},
                                {"s_barrier\n s_branch -2", Budget}});
}

TEST(Strictness, TheFirstWorkgroupsFaultIsReportedWithItsPlace) {
  // Workgroup 2 faults late, and all those after it at once.
  TestProgram program(kRdna3Wave32, R"(
      s_cmp_eq_u32 s10, 2
      s_cselect_b32 s20, 20000, 0
    delay:
      s_sub_u32 s20, s20, 1
      s_cbranch_scc0 delay
      v_mad_u32_u24 v0, s10, 0x6e, v0
      global_load_u8 v1, v0, s[2:3])");
  program.dispatch.workgroupSize = {64, 1, 1};
  program.dispatch.groupCount = {50, 1, 1};
  program.settings = {.threads = 4};
  EXPECT_EQ(program.run().fault.value().message(),
            "1 bytes at 0xffff800000010100 are outside every allocation: at offset 256 of 'data', which has 256 bytes "
            "(`global_load_u8 v1, v0, s[2:3]` at offset 0x20, workgroup 2,0,0, wave 1, lane 4)");
}

TEST(Strictness, WhatWasNeverWrittenIsTheSameJunkInEachWorkgroup) {
  TestProgram program(kRdna3Wave32, R"(
      v_mov_b32 v0, 0
      v_mov_b32 v2, s50
      ds_load_b32 v3, v0
      scratch_load_b32 v4, off, off
      v_mul_u32_u24 v5, s10, 16
      s_waitcnt 0
      global_store_b128 v5, v[1:4], s[8:9]
      v_mov_b32 v1, 0
      s_mov_b32 s50, 0
      ds_store_b32 v0, v0
      scratch_store_b32 off, v0, off)");
  program.dispatch.groupCount = {2, 1, 1};
  ASSERT_FALSE(program.run().fault);
  for (uint32_t i = 0; i < 4; ++i) {
    EXPECT_GT(program.output(i), 0xffffU);
    EXPECT_EQ(program.output(i), program.output(4 + i));
  }
}

}  // namespace
}  // namespace wavecc::emulator
