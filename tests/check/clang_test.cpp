// The checker against code from a compiler that knows the hardware.
#include <fmt/core.h>
#include <gtest/gtest.h>
#include <unistd.h>

#include <cstdio>
#include <cstdlib>
#include <fstream>
#include <span>
#include <string>
#include <vector>

#include "check/check.h"
#include "harness/assembler.h"
#include "harness/chips.h"

namespace wavecc::check {
namespace {

using Lines = std::vector<std::string>;

// Only the instructions and their labels: the rest is for a different target triple than the assembler is given.
Lines compileKernel(const target::Chip& chip, unsigned waveSize) {
  const std::string path = fmt::format("{}wavecc-check-{}.s", testing::TempDir(), getpid());
  const std::string command =
      fmt::format("clang-22 --target=amdgcn-amd-amdhsa -mcpu={}{} {} -nogpulib -w -O2 -S kernel.cl -o {}", chip.name,
                  chip.has(target::Feature::Xnack) ? ":xnack-" : "", waveSize == 64 ? "-mwavefrontsize64" : "", path);
  EXPECT_EQ(std::system(command.c_str()), 0);  // NOLINT(bugprone-command-processor): the command is ours.
  Lines lines;
  std::ifstream file(path);
  for (std::string line; std::getline(file, line) && line.find(".section") == std::string::npos;)
    if (line.starts_with(".LBB") || (line.starts_with('\t') && line[1] != '.')) lines.push_back(line);
  std::remove(path.c_str());
  return lines;
}

bool isWaitOrNoOp(const std::string& line) { return line.starts_with("\ts_wait") || line.starts_with("\ts_nop"); }

// Clang's waits for an ALU's SGPR writes are mostly ones that ACO leaves out.
bool mayBeNeedless(const std::string& line) {
  return line.find("_sdst") != std::string::npos || line.find("va_vcc") != std::string::npos;
}

// At the head of a loop, clang waits for what the last trip wrote, even where it then adds a wait later in the trip.
bool isCoveredByLastTrip(const Lines& lines, size_t wait) {
  size_t label = wait - 1;
  while (label > 0 && !lines[label].starts_with(".LBB") && lines[label] != lines[wait]) --label;
  if (lines[label].find("Loop Header") == std::string::npos) return false;
  for (size_t i = wait + 1; i < lines.size() && lines[i].find("branch") == std::string::npos; ++i)
    if (lines[i] == lines[wait]) return lines[i].find("va_vdst") != std::string::npos;
  return false;
}

// The kernel without one line, and with labels of its own so that many can share a run of the assembler.
std::string without(const Lines& lines, size_t cut) {
  std::string text;
  for (size_t i = 0; i < lines.size(); ++i) {
    std::string line = lines[i];
    if (const size_t label = line.find(".LBB"); label != std::string::npos) line.insert(label + 2, std::to_string(cut));
    if (i != cut) text += line + '\n';
  }
  return text + ".p2align 12\n";
}

TEST(Clang, CodePassesUntilAWaitOrANoOpIsCut) {
  constexpr size_t kSlotWords = 1024;
  for (const auto& [name, waveSize] : harness::modes()) {
    SCOPED_TRACE(fmt::format("{} wave{}", name, waveSize));
    const target::Chip& chip = *target::findChip(name);
    const Lines lines = compileKernel(chip, waveSize);
    std::vector<size_t> cuts;
    std::string text = without(lines, lines.size());
    for (size_t i = 0; i < lines.size(); ++i) {
      if (!isWaitOrNoOp(lines[i]) || mayBeNeedless(lines[i]) || isCoveredByLastTrip(lines, i)) continue;
      cuts.push_back(i);
      text += without(lines, i);
    }
    const std::vector<uint32_t> words = harness::assemble(chip, waveSize, text);
    ASSERT_EQ(words.size(), (cuts.size() + 1) * kSlotWords);
    const auto findingsIn = [&, size = waveSize](size_t slot) {
      return checkCode(chip, size, std::span(words).subspan(slot * kSlotWords, kSlotWords));
    };
    for (const Finding& finding : findingsIn(0)) ADD_FAILURE() << toString(finding);
    EXPECT_GE(cuts.size(), 8U);
    for (size_t i = 0; i < cuts.size(); ++i)
      EXPECT_FALSE(findingsIn(i + 1).empty()) << lines[cuts[i] - 1] << lines[cuts[i]] << lines[cuts[i] + 1];
  }
}

}  // namespace
}  // namespace wavecc::check
