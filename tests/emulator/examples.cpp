#include "examples.h"

#include <fmt/core.h>
#include <gtest/gtest.h>

namespace wavecc::emulator {

void expectResults(const Configuration& configuration, const std::vector<Example>& examples) {
  const uint32_t mode = configuration.chip().has(target::Feature::IeeeModeBit) ? 0x1c0 : 0xc0;
  std::string text = kDescribeOutput;
  for (size_t i = 0; i < examples.size(); ++i) {
    for (size_t j = 0; j < 3; ++j)
      text += fmt::format("s_mov_b32 s2{0}, {1}\n v_mov_b32 v{0}, {1}\n", j + 1, examples[i].inputs[j]);
    text += fmt::format("s_setreg_imm32_b32 hwreg(HW_REG_MODE), {}\n v_mov_b32 v4, {}\n {}\n s_waitcnt 0\n", mode, kOld,
                        examples[i].assembly);
    text += fmt::format(
        "s_mov_b64 exec, 32\n s_mov_b32 s27, {}\n buffer_store_dword v4, off, s[28:31], s27\n s_waitcnt 0\n"
        "s_mov_b64 exec, -1\n",
        4 * i);
  }
  TestProgram program(configuration, text);
  for (const bool baselineHost : {false, true}) {
    program.settings.baselineHost = baselineHost;
    const Result result = program.run();
    ASSERT_FALSE(result.fault) << configuration.name() << ": " << result.fault->message();
    for (size_t i = 0; i < examples.size(); ++i)
      EXPECT_EQ(fmt::format("{:#x}", program.output(i)), fmt::format("{:#x}", examples[i].expected))
          << configuration.name() << ": " << examples[i].assembly;
  }
}

void expectOutcomes(const Configuration& configuration, std::initializer_list<Case> cases) {
  for (const Case& each : cases) {
    const Result result = TestProgram(configuration, each.assembly).run();
    EXPECT_EQ(result.fault ? std::optional(result.fault->kind) : std::nullopt, each.fault)
        << configuration.name() << ": " << each.assembly << "\n"
        << (result.fault ? result.fault->message() : "");
  }
}

}  // namespace wavecc::emulator
