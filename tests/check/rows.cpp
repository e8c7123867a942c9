#include "rows.h"

#include <gtest/gtest.h>

#include <algorithm>

#include "check/check.h"
#include "harness/assembler.h"

namespace wavecc::check {
namespace {

std::vector<Row> expand(const std::vector<Row>& rows) {
  std::vector<Row> programs;
  for (const auto& [program, finding] : rows) {
    const size_t open = program.find('{');
    const size_t close = program.find('}');
    if (open == std::string::npos) {
      programs.push_back({program, finding});
      continue;
    }
    const std::string before = program.substr(0, open);
    const std::string after = program.substr(close + 1);
    programs.push_back({std::string(before).append(program, open + 1, close - open - 1).append(after), ""});
    programs.push_back({before + after, finding});
  }
  return programs;
}

}  // namespace

// All the programs share one run of the assembler, in slots of one size.
void expectFindings(const char* chipName, unsigned waveSize, bool strict, const std::vector<Row>& rows) {
  constexpr size_t kSlotWords = 256;
  const target::Chip& chip = *target::findChip(chipName);
  const std::vector<Row> programs = expand(rows);
  std::string text;
  for (const Row& row : programs) text += row.program + "|s_endpgm|.p2align 10|";
  std::ranges::replace(text, '|', '\n');
  const std::vector<uint32_t> words = harness::assemble(chip, waveSize, text);
  ASSERT_EQ(words.size(), programs.size() * kSlotWords);
  for (size_t i = 0; i < programs.size(); ++i) {
    std::string found;
    for (const Finding& finding :
         checkCode(chip, waveSize, std::span(words).subspan(i * kSlotWords, kSlotWords), {.strict = strict}))
      found += toString(finding) + "\n";
    EXPECT_TRUE(programs[i].finding.empty() ? found.empty() : found.find(programs[i].finding) != std::string::npos)
        << programs[i].program << "\nexpected: " << programs[i].finding << "\nfound: " << found;
  }
}

}  // namespace wavecc::check
