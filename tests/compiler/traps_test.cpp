// The trap handler's code, and the bits that lead to it.
#include "wavecc/traps.h"

#include <gtest/gtest.h>

#include "check/check.h"
#include "harness/assembler.h"
#include "runner/callbacks.h"

namespace wavecc {
namespace {

TEST(Traps, TheHandlerIsWhatLlvmAssemblesAndHasNoHazards) {
  const runner::Compiler compiler;
  for (const char* name : {"gfx803", "gfx900", "gfx1010", "gfx1030", "gfx1100", "gfx1151", "gfx1201"}) {
    runner::Compilation result;
    const wavecc_callbacks callbacks = runner::callbacksInto(result, false, false);
    ASSERT_EQ(wavecc_build_trap_handler(compiler.handle(), name, &callbacks), WAVECC_OK) << result.log();
    const runner::Executable& handler = result.executables.at(0);
    const target::Chip& chip = *target::findChip(name);
    EXPECT_EQ(harness::assemble(chip, 64, handler.disassembly), handler.code) << name;
    for (const unsigned waveSize : {64U, chip.has(target::Feature::Wave32) ? 32U : 64U})
      for (const check::Finding& finding : check::checkCode(chip, waveSize, handler.code, {.strict = true}))
        ADD_FAILURE() << name << ": " << toString(finding);
  }
}

runner::Compilation compileFor(const char* chip, uint32_t flags) {
  constexpr std::string_view kText = "shared_bytes 4";
  const wavecc_module module{sizeof module, WAVECC_FORMAT_IR_TEXT, kText.data(), kText.size()};
  const wavecc_stage stage{.size = sizeof stage, .module = &module};
  const wavecc_stage* const stages[] = {&stage};
  const wavecc_pipeline pipeline{sizeof pipeline, flags, chip, stages, 1};
  runner::Compilation result{.firstStage = &stage};
  const wavecc_callbacks callbacks = runner::callbacksInto(result, false, false);
  result.status = wavecc_compile(runner::Compiler().handle(), &pipeline, &callbacks);
  result.firstStage = nullptr;
  return result;
}

// The bits are AMDGPUUsage's ENABLE_TRAP_HANDLER and ENABLE_EXCEPTION_MEMORY. On gfx12 the first has another meaning.
TEST(Traps, TheFlagChangesOnlyTheirBitsOfTheRegisters) {
  for (const auto& [chip, bits] :
       {std::pair("gfx803", 1U << 6 | 1U << 14), {"gfx1100", 1U << 6 | 1U << 14}, {"gfx1201", 0}}) {
    const runner::Executable plain = compileFor(chip, 0).executables.at(0);
    const runner::Executable trapping = compileFor(chip, WAVECC_PIPELINE_TRAPS).executables.at(0);
    EXPECT_EQ(trapping.code, plain.code);
    EXPECT_EQ(trapping.registers.rsrc2 - plain.registers.rsrc2, bits) << chip;
  }
}

TEST(Traps, AreRefusedByNameBeforeGfx8) {
  const runner::Compilation result = compileFor("bonaire", WAVECC_PIPELINE_TRAPS);
  EXPECT_EQ(result.status, WAVECC_UNSUPPORTED);
  EXPECT_EQ(result.log(), "error: there is no trap handler for gfx704: it needs gfx8 or later\n");
  EXPECT_EQ(wavecc_build_trap_handler(runner::Compiler().handle(), "gfx600", nullptr), WAVECC_UNSUPPORTED);
}

}  // namespace
}  // namespace wavecc
