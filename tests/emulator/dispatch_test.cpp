#include <gtest/gtest.h>

#include "clang_kernels.h"
#include "support/diagnostic.h"
#include "target/registers.h"
#include "test_program.h"

namespace wavecc::emulator {
namespace {

TEST(Memory, KeepsRegionsApartAndTheWindowInItsFourGibibytes) {
  Memory memory(0x1234);
  const uint64_t first = memory.allocate("first", 4096, Placement::Window);
  const uint64_t second = memory.allocate("second", 10, Placement::Window);
  EXPECT_EQ(first >> 32, 0x1234U);
  EXPECT_EQ(second >> 32, 0x1234U);
  EXPECT_EQ(memory.view(second, 10).size(), 10U);
  EXPECT_THROW(memory.view(first + 4096, 1), Error);
  EXPECT_THROW(memory.view(second, 11), Error);
  EXPECT_THROW(memory.allocate("too large", uint64_t{1} << 32, Placement::Window), Error);
  memory.release(first);
  EXPECT_THROW(memory.view(first, 1), Error);
}

TEST(Memory, ReusesTheWindowOnceItIsUsedUp) {
  Memory memory;
  const uint64_t kept = memory.allocate("kept", 4, Placement::Window);
  for (int i = 0; i < 70'000; ++i) {
    const uint64_t address = memory.allocate("brief", 4, Placement::Window);
    ASSERT_EQ(address >> 32, Memory::kDefaultWindow);
    ASSERT_GT(address, kept + 4096);
    memory.release(address);
  }
}

TEST(Dispatch, GivesEachWaveItsIndexAndItsOwnScratch) {
  for (const Configuration& configuration : kConfigurations) {
    TestProgram program(configuration, scratchPrologue(configuration) + R"(
        v_mov_b32 v1, s11
        v_lshlrev_b32 v0, 2, v0
        s_mov_b32 s20, 8
        scratch_store_dword off, v1, s20
        s_barrier
        scratch_load_dword v2, off, s20
        s_waitcnt 0
        global_store_dword v0, v2, s[8:9])");
    program.dispatch.workgroupSize = {130, 1, 1};
    ASSERT_FALSE(program.run().fault);
    const uint32_t waves = 128 / configuration.waveSize + 1;
    EXPECT_EQ(program.output(0), 0x80000000 | waves);
    EXPECT_EQ(program.output(129), (waves - 1) << 20 | waves);
    EXPECT_EQ(program.output(130), 0U);
  }
}

TEST(Dispatch, NumbersSharedVgprsAfterTheDeclaredOnes) {
  TestProgram program(kRdna2Wave64, R"(
      s_mov_b32 exec_hi, 0
      v_add_nc_u32 v23, 100, v0
      s_not_b64 exec, exec
      v_lshlrev_b32 v0, 2, v0
      global_store_dword v0, v23, s[8:9]
      v_mov_b32 v24, 0)");
  program.dispatch.rsrc3 = target::rsrc3::kSharedVgprBlocks.put(1);
  EXPECT_EQ(program.run().fault.value().instruction, "v_mov_b32_e32 v24, 0");
  EXPECT_EQ(program.output(37), 105U);
}

TEST(Dispatch, LetsAWorkgroupWaitForALaterOne) {
  TestProgram program(kRdna3Wave32, R"(
      v_mov_b32 v0, 0
      v_mov_b32 v1, 1
      global_atomic_add_u32 v0, v1, s[8:9]
    poll:
      global_load_b32 v2, v0, s[8:9] glc
      s_waitcnt 0
      v_cmp_gt_u32 vcc_lo, 64, v2
      s_cbranch_vccnz poll)");
  program.dispatch.groupCount = {2, 1, 1};
  program.settings.instructionBudget = 1'000'000;
  EXPECT_FALSE(program.run().fault);
}

// ThreadSanitizer would object if a race in the program were one on the host.
TEST(Dispatch, LetsWorkgroupsOnSeveralThreadsRaceForAWord) {
  TestProgram program(kRdna3Wave32, R"(
      v_mov_b32 v0, 0
      v_mov_b32 v1, s10
      global_store_b32 v0, v1, s[8:9]
      global_store_b32 v0, v1, s[8:9] offset:5
      global_load_b32 v2, v0, s[8:9]
      s_load_b32 s20, s[8:9], 0)");
  program.dispatch.firstGroup = {1, 0, 0};
  program.dispatch.groupCount = {2000, 1, 1};
  program.settings.threads = 4;
  ASSERT_FALSE(program.run().fault);
  EXPECT_GE(program.output(0), 1U);
  EXPECT_LE(program.output(0), 2000U);
}

TEST(Dispatch, CountsInstructionsAgainstEachWorkgroupsBudget) {
  TestProgram program(kRdna3Wave32, "s_nop 0\n v_dual_mov_b32 v0, 0 :: v_dual_mov_b32 v1, 0");
  program.dispatch.workgroupSize = {64, 1, 1};
  program.dispatch.groupCount = {5, 1, 1};
  program.settings = {.instructionBudget = 6, .threads = 2};
  EXPECT_EQ(program.run().instructions, 30U);
  program.settings.instructionBudget = 5;
  EXPECT_EQ(program.run().fault.value().kind, Fault::Kind::Budget);
}

TEST(Dispatch, RefusesWhatTheHardwareCouldNotLaunch) {
  TestProgram program(kRdna3Wave32, "");
  const Dispatch good = program.dispatch;
  for (const auto spoil :
       {+[](Dispatch& d) { d.workgroupSize = {32, 33, 1}; }, +[](Dispatch& d) { d.codeAddress += 4; },
        +[](Dispatch& d) { d.rsrc1 |= target::rsrc1::kVgprBlocks.put(32); },
        +[](Dispatch& d) { d.scratchAddress = 0; }}) {
    program.dispatch = good;
    spoil(program.dispatch);
    EXPECT_THROW(program.run(), Error);
  }
}

TEST(KernelLaunch, ShortensTheLastWorkgroup) {
  const object::CodeObject object = readKernels(kRdna3Wave32);
  Memory memory;
  const uint64_t output = memory.allocate("output", 1 << 15);
  KernelLaunch launch = {.globalSize = {45, 1, 1}, .localSize = {40, 1, 1}};
  const auto run = [&] {
    return runKernel(memory, object, loadCodeObject(memory, object), *object.findKernel("ids"), launch);
  };
  EXPECT_THROW(run(), Error);

  launch.arguments = {ArgumentValue::of(output), ArgumentValue::of(output), {.localBytes = 4}, ArgumentValue::of(7)};
  ASSERT_FALSE(run().fault);
  const auto globalSizeSeenBy = [&](uint32_t lane) { return int(memory.view(output + 64 * lane + 36, 1)[0]); };
  EXPECT_EQ(globalSizeSeenBy(39), 45);
  EXPECT_EQ(globalSizeSeenBy(128 + 4), 45);
  EXPECT_EQ(globalSizeSeenBy(128 + 5), 0);

  launch.arguments[2].localBytes = 65537;
  EXPECT_THROW(run(), Error);
}

}  // namespace
}  // namespace wavecc::emulator
