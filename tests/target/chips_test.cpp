// The chip table, against the manual and against LLVM.
#include <gtest/gtest.h>

#include <algorithm>
#include <fstream>
#include <set>
#include <sstream>

#include "frontend/process.h"
#include "isa/opcode.h"
#include "target/occupancy.h"

namespace wavecc::target {
namespace {

std::string cellsOf(const Chip& chip) {
  using enum Feature;
  const auto mark = [](bool has) { return std::string(has ? " yes |" : " |"); };
  std::string text = mark(chip.has(Wave32));
  for (const uint32_t number : {uint32_t{chip.limits.wavesPerSimd}, uint32_t{chip.limits.wave64VgprsPerSimd},
                                chip.limits.ldsPerWorkgroup / 1024})
    text += " " + std::to_string(number) + " |";
  for (const bool has :
       {chip.has(HalfArithmetic), isa::hasOpcode(chip, isa::Opcode::v_pk_fma_f16), chip.has(DotProducts),
        chip.has(Sdwa), chip.has(Dpp), chip.has(DualIssue), chip.has(ScalarFloats),
        isa::hasOpcode(chip, isa::Opcode::v_wmma_f32_16x16x16_f16) ||
            isa::hasOpcode(chip, isa::Opcode::v_wmma_f32_16x16x16_f16_gfx12),
        chip.has(LegacyStages), chip.has(Ngg), chip.has(TrapHandlers)})
    text += mark(has);
  return text;
}

TEST(Chips, AreAsTheManualSays) {
  std::ifstream manual("../../docs/chips.md");
  std::vector<std::string> rows;
  for (std::string line; std::getline(manual, line);) rows.push_back(line);
  for (const Chip& chip : chips()) {
    const auto row = std::ranges::find_if(rows, [&](const std::string& line) {
      return line.starts_with("| gfx") && line.find(chip.name) != std::string::npos;
    });
    ASSERT_NE(row, rows.end()) << chip.name;
    EXPECT_EQ(row->substr(row->find('|', 1) + 1), cellsOf(chip)) << chip.name;
  }
}

TEST(Chips, AreLlvmsRadeons) {
  std::set<std::string> ours = {"gfx908", "gfx90a", "gfx942", "gfx950", "gfx1250", "gfx1251"};  // Accelerators.
  for (const Chip& chip : chips()) ours.emplace(chip.name);
  std::set<std::string> theirs;
  std::istringstream words(
      frontend::runProgram({frontend::findProgram("llvm-mc-22").value(), {"-triple=amdgcn", "-mcpu=help"}}).errors);
  for (std::string word; words >> word;)
    if (word.starts_with("gfx") && word.size() >= 6 && word.find_first_of("-.,") == std::string::npos)
      theirs.insert(word);
  EXPECT_EQ(ours, theirs);
}

// LLVM reports the occupancy of a kernel that names just these registers.
TEST(Chips, HaveLlvmsOccupancy) {
  const struct {
    uint32_t sgprs, vgprs;
  } kernels[] = {{30, 24}, {62, 8}, {78, 8}, {94, 8}, {30, 65}, {30, 100}, {30, 256}};
  std::string source;
  for (const auto [sgprs, vgprs] : kernels) {
    const std::string s = "s" + std::to_string(sgprs - 1), v = "v" + std::to_string(vgprs - 1);
    source.append("kernel void ").append(s).append(v).append(R"(() { __asm volatile("" ::: "vcc", ")");
    source.append(s).append(R"(", ")").append(v).append("\"); }\n");
  }
  const frontend::TemporaryFile file;
  file.write(source);
  for (const std::string name :
       {"gfx600", "gfx700", "gfx801:xnack-", "gfx900:xnack-", "gfx1010", "gfx1151", "gfx1201"}) {
    const Chip& chip = *findChip(name.substr(0, name.find(':')));
    const frontend::Outcome clang =
        frontend::runProgram({frontend::findProgram("clang-22").value(),
                              {"--target=amdgcn-amd-amdhsa", "-mcpu=" + name, "-nogpulib", "-mwavefrontsize64", "-O2",
                               "-S", "-xcl", "-o-", file.path()}});
    std::vector<uint32_t> ours, theirs;
    std::istringstream words(clang.output);
    for (std::string word; words >> word;)
      if (word == "Occupancy:") words >> theirs.emplace_back();
    for (const auto [sgprs, vgprs] : kernels)
      ours.push_back(wavesPerSimd(chip, {64, 64, vgprs, 0, allocatedSgprs(chip, sgprs, false)}));
    EXPECT_EQ(ours, theirs) << name << clang.errors;
  }
}

}  // namespace
}  // namespace wavecc::target
