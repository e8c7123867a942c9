// The checker against code from a compiler that knows the hardware.
#include <fmt/core.h>
#include <gtest/gtest.h>
#include <unistd.h>

#include <cstdio>
#include <cstdlib>
#include <fstream>
#include <sstream>

#include "analysis/program.h"
#include "check/check.h"
#include "harness/assembler.h"

namespace wavecc::check {
namespace {

std::vector<uint32_t> compileKernel(const target::Chip& chip, unsigned waveSize) {
  const std::string path = fmt::format("{}wavecc-check-{}.s", testing::TempDir(), getpid());
  const std::string command =
      fmt::format("clang-22 --target=amdgcn-amd-amdhsa -mcpu={} {} -nogpulib -w -O2 -S kernel.cl -o {}", chip.name,
                  waveSize == 64 ? "-mwavefrontsize64" : "", path);
  EXPECT_EQ(std::system(command.c_str()), 0);  // NOLINT(bugprone-command-processor): the command is ours.
  std::stringstream text;
  text << std::ifstream(path).rdbuf();
  std::remove(path.c_str());
  // The kernel's descriptor and metadata are for a different target triple than the assembler is given.
  const size_t start = text.str().find("mixed:");
  return harness::assemble(chip, waveSize, text.str().substr(start, text.str().find(".section", start) - start));
}

TEST(Clang, CodePassesUntilAWaitIsCut) {
  for (const char* name : {"gfx1030", "gfx1100"}) {
    const target::Chip& chip = *target::findChip(name);
    const uint32_t noOp = harness::assemble(chip, 32, "s_nop 0")[0];
    for (const unsigned waveSize : {32, 64}) {
      SCOPED_TRACE(fmt::format("{} wave{}", name, waveSize));
      const std::vector<uint32_t> words = compileKernel(chip, waveSize);
      for (const Finding& finding : checkCode(chip, waveSize, words)) ADD_FAILURE() << toString(finding);

      constexpr int32_t kWaitForValuWrites = 0x0f9f;
      const analysis::Program program(chip, waveSize, words);
      unsigned cuts = 0;
      for (uint32_t i = 0; i < program.instructions().size(); ++i) {
        const isa::Instruction& wait = program.instructions()[i];
        const bool curesHazard =
            wait.opcode == isa::Opcode::s_waitcnt_depctr && wait.modifiers.immediate == kWaitForValuWrites;
        if (wait.opcode != isa::Opcode::s_waitcnt && !curesHazard) continue;
        std::vector<uint32_t> cut = words;
        cut[program.byteOffset(i) / 4] = noOp;
        EXPECT_FALSE(checkCode(chip, waveSize, cut).empty()) << "the wait at " << program.byteOffset(i);
        ++cuts;
      }
      EXPECT_GE(cuts, 8U);
    }
  }
}

}  // namespace
}  // namespace wavecc::check
