// The checker and the analyses, on words that no compiler would make. The sanitizers see most of what could go wrong.
#include <gtest/gtest.h>

#include <algorithm>
#include <random>

#include "analysis/cycles.h"
#include "analysis/liveness/liveness.h"
#include "check/check.h"
#include "harness/assembler.h"
#include "isa/encoding/decode.h"
#include "isa/legality.h"
#include "isa/text/disassemble.h"
#include "rows.h"

namespace wavecc::check {
namespace {

using Words = std::vector<uint32_t>;

// Instructions that decode, legal or not, with short branches among them so that a wave reaches most.
Words randomCode(const target::Chip& chip, std::mt19937& random, uint32_t branch) {
  constexpr size_t kWords = 400;
  Words code;
  while (code.size() < kWords) {
    // Half of all words would be of one encoding. Sparse ones have fewer of the bits that make an instruction unknown.
    const auto word = [&] { return uint32_t(random() & (random() % 2 ? random() | 0xfc000000 : ~0U)); };
    const uint32_t words[] = {word() | uint32_t(random() % 4 ? 0xc0000000 : 0), word(), word()};
    const std::optional<isa::Decoded> decoded = isa::decode(chip, words);
    if (!decoded || info(decoded->slots[0].opcode).has(isa::Trait::NoFallThrough)) continue;
    code.insert(code.end(), words, words + decoded->words);
    if (random() % 8 == 0) code.push_back(branch | uint16_t(random() % 40 - 20));
  }
  return code;
}

// Each illegal instruction must be reported, and each register that is written must be live there.
size_t examine(const target::Chip& chip, unsigned waveSize, const Words& code, bool strict) {
  const std::vector<Finding> findings = checkCode(chip, waveSize, code, {.strict = strict});
  const analysis::Program program(chip, waveSize, code);
  const analysis::Liveness vgprs = livenessOf(program, analysis::Bank::Vector, lanePaths(program));
  const analysis::Liveness sgprs = livenessOf(program, analysis::Bank::Scalar, wavePaths(program));
  const std::string text = isa::disassemble(chip, waveSize, code, {.showWords = true});
  EXPECT_GT(estimateCycles(program).latency, 0U);
  size_t illegal = 0;
  for (uint32_t i = 0; i < program.instructions().size(); ++i) {
    if (!program.blocks()[program.blockOf(i)].isReachable) continue;
    const uint32_t offset = program.byteOffset(i);
    EXPECT_NE(text.find(fmt::format("; {:06x}:", offset)), std::string::npos) << offset;
    for (const analysis::RegisterUse& use : {vgprs.byInstruction[i], sgprs.byInstruction[i]})
      EXPECT_TRUE((use.written & ~use.live).none()) << offset;
    if (!isa::whyIllegal(chip, waveSize, program.instructions()[i])) continue;
    ++illegal;
    EXPECT_NE(std::ranges::find(findings, offset, &Finding::byteOffset), findings.end()) << offset;
  }
  return illegal;
}

TEST(ArbitraryCode, IsDisassembledAnalysedAndChecked) {
  for (const char* name : {"gfx600", "gfx803", "gfx900", "gfx1010", "gfx1100", "gfx1151", "gfx1201"}) {
    const target::Chip& chip = *target::findChip(name);
    const uint32_t branch = harness::assemble(chip, 64, "s_cbranch_execz 0")[0];
    size_t illegal = 0;
    for (unsigned seed = 0; seed < 12; ++seed) {
      SCOPED_TRACE(fmt::format("{}, seed {}", name, seed));
      std::mt19937 random(seed);
      const unsigned waveSize = seed & 2 && chip.has(target::Feature::Wave32) ? 32 : 64;
      illegal += examine(chip, waveSize, randomCode(chip, random, branch), seed & 1);
    }
    EXPECT_GT(illegal, 100U) << name;
  }
}

TEST(ArbitraryCode, MayLoadPastTheLastScalarRegister) {
  const std::string wideLoad = ".long 0xf4101fc0, 0xf8000000";  // s_load_b512 from exec_hi on.
  expectFindings("gfx1100", 32, false, {{kLoad1 + wideLoad + kUse1, "reads v1"}});
}

TEST(ArbitraryCode, IsNotPassedIfItsPathsOutlastTheBudget) {
  const target::Chip& chip = *target::findChip("gfx1100");
  // No wait ends the search from any of these loads.
  const Words code = harness::assemble(chip, 32, R"(
      .set n, 2
      .rept 100
        s_load_b32 s[n], s[0:1], 0
        .set n, n + 1
      .endr
      s_endpgm)");
  EXPECT_TRUE(checkCode(chip, 32, code).empty());
  const std::vector<Finding> findings = checkCode(chip, 32, code, {.mostSteps = 1000});
  ASSERT_EQ(findings.size(), 1U);
  EXPECT_EQ(findings[0].reason, "the code has too many paths to check them all");
}

}  // namespace
}  // namespace wavecc::check
