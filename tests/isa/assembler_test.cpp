// The encoder, decoder and printer against LLVM's assembler.
#include "harness/assembler.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <random>

#include "isa/encoding/decode.h"
#include "isa/encoding/encode.h"
#include "isa/image.h"
#include "isa/legality.h"
#include "isa/text/disassemble.h"
#include "isa/text/print.h"
#include "samples.h"

namespace wavecc::isa {
namespace {

struct Mode {
  const char* chip;
  unsigned waveSize;
};

class AgainstLlvm : public testing::TestWithParam<Mode> {
 protected:
  void addLine(const std::string& line, std::span<const uint32_t> words) {
    lines_.emplace_back(line, std::vector(words.begin(), words.end()));
  }

  // An absent scalar offset comes back as what stands for it, and some families say less or more of an image's address.
  bool comesBackTheSame(const Instruction& instruction) const {
    if (isBuffer(instruction.encoding)) return instruction.sources[2] != Operand::None;
    if (instruction.encoding != Encoding::Mimg) return true;
    const ImageControl control = imageControl(instruction);
    if (familyOf(chip) >= Family::Gfx12) return control.isScattered;
    return chip.has(target::Feature::ScatteredAddresses) || control.dimension == ImageDimension::D1 ||
           control.dimension == ImageDimension::D1Array;
  }

  void add(const Instruction& instruction) {
    uint32_t words[kMaxInstructionWords];
    const std::span<const uint32_t> encoded(words, encode(chip, waveSize, instruction, words));
    const std::string line = toString(chip, waveSize, instruction);
    EXPECT_EQ(encoded.size(), encodedSize(chip, instruction)) << line;
    const std::optional<Decoded> decoded = decode(chip, encoded);
    ASSERT_TRUE(decoded) << line;
    EXPECT_EQ(decoded->words, encoded.size()) << line;
    if (comesBackTheSame(instruction)) {
      EXPECT_TRUE(decoded->slots[0] == instruction)
          << line << " became " << toString(chip, waveSize, decoded->slots[0]);
    }
    if (canSpell(chip, instruction)) addLine(line, encoded);
  }

  // Assembles all the lines in one run, with a marker after each so that a wrong length spoils only its own line.
  void expectSameWords() {
    constexpr uint32_t kMarker = 0xfeedface;
    std::string text;
    for (const auto& [line, words] : lines_) text += line + "\n.long " + std::to_string(kMarker) + "\n";
    const std::vector<uint32_t> assembled = harness::assemble(chip, waveSize, text);
    auto next = assembled.begin();
    for (const auto& [line, words] : lines_) {
      const auto end = std::find(next, assembled.end(), kMarker);
      ASSERT_NE(end, assembled.end());
      EXPECT_EQ(words, std::vector(next, end)) << line;
      next = end + 1;
    }
  }

  size_t startBefore(std::span<const uint32_t> code, size_t position) const {
    for (size_t start = 0;;) {
      const std::optional<Decoded> decoded = decode(chip, code.subspan(start));
      const size_t next = start + (decoded ? decoded->words : 1);
      if (next > position) return start;
      start = next;
    }
  }

  bool isFirstMode() const { return waveSize == 32 || !chip.has(target::Feature::Wave32); }

  // Wave64 changes only the width of lane masks.
  bool dependsOnMode(Opcode opcode) const {
    const OpcodeInfo& row = info(opcode);
    return isFirstMode() || row.has(Trait::ReadsVcc) || row.sources[2] == OperandType::Mask ||
           row.results[1] == OperandType::Mask || name(opcode).find("_lt_") != std::string_view::npos;
  }

  const target::Chip& chip = *target::findChip(GetParam().chip);
  const unsigned waveSize = GetParam().waveSize;

 private:
  std::vector<std::pair<std::string, std::vector<uint32_t>>> lines_;
};

TEST_P(AgainstLlvm, EveryOpcodeEncodingAndModifierGivesTheSameWords) {
  unsigned legalVariants = 0;
  for (unsigned i = 0; i < kOpcodeCount; ++i) {
    if (!hasOpcode(chip, Opcode(i))) continue;
    for (const Instruction& plain : plainForms(chip, Opcode(i))) {
      add(plain);
      if (!dependsOnMode(Opcode(i))) continue;
      for (const Instruction& variant : variantsOf(chip, plain)) {
        if (whyIllegal(chip, waveSize, variant)) continue;
        add(variant);
        ++legalVariants;
      }
    }
  }
  EXPECT_GT(legalVariants, isFirstMode() ? 8000U : 500U);
  expectSameWords();
}

// Flipping bits reaches combinations that no list foresees, and words that must come out as .long.
TEST_P(AgainstLlvm, DisassemblyOfDamagedCodeAssemblesToTheSameWords) {
  // --gtest_shuffle with --gtest_repeat makes a long run.
  std::mt19937 random(waveSize + (GTEST_FLAG_GET(shuffle) ? testing::UnitTest::GetInstance()->random_seed() : 0));
  std::vector<uint32_t> code;
  for (unsigned i = 0; i < kOpcodeCount; ++i) {
    if (!hasOpcode(chip, Opcode(i))) continue;
    for (const Instruction& plain : plainForms(chip, Opcode(i))) {
      const std::vector<Instruction> variants = variantsOf(chip, plain);
      for (unsigned repeat = 0; repeat < 6; ++repeat) {
        const Instruction& variant = variants[random() % variants.size()];
        uint32_t words[kMaxInstructionWords];
        const unsigned count = encode(chip, waveSize, whyIllegal(chip, waveSize, variant) ? plain : variant, words);
        for (unsigned flip = 0; flip <= repeat % 3; ++flip) words[random() % count] ^= 1U << random() % 32;
        code.insert(code.end(), words, words + count);
      }
    }
  }
  const std::string text = disassemble(chip, waveSize, code, {.showWords = true});
  const std::vector<uint32_t> assembled = harness::assemble(chip, waveSize, text);
  const size_t agreed = std::ranges::mismatch(code, assembled).in1 - code.begin();
  EXPECT_EQ(agreed, code.size()) << "first difference: "
                                 << toString(
                                        chip, waveSize,
                                        decode(chip, std::span(code).subspan(startBefore(code, agreed)))->slots[0]);
  EXPECT_EQ(assembled.size(), code.size());

  size_t rawLines = 0;
  for (size_t at = 0; (at = text.find(".long", at)) != std::string::npos; ++at) ++rawLines;
  EXPECT_LT(rawLines, size_t(std::ranges::count(text, '\n')) * 2 / 3);
}

INSTANTIATE_TEST_SUITE_P(
    Modes, AgainstLlvm,
    testing::Values(Mode{"gfx1030", 32}, Mode{"gfx1030", 64}, Mode{"gfx1100", 32}, Mode{"gfx1100", 64},
                    Mode{"gfx600", 64}, Mode{"gfx700", 64}, Mode{"gfx803", 64}, Mode{"gfx900", 64}, Mode{"gfx906", 64},
                    Mode{"gfx1010", 32}, Mode{"gfx1151", 32}, Mode{"gfx1201", 32}, Mode{"gfx1201", 64}),
    [](const auto& test) { return test.param.chip + std::string("Wave") + std::to_string(test.param.waveSize); });

class DualIssueAgainstLlvm : public AgainstLlvm {};

TEST_P(DualIssueAgainstLlvm, EveryPairGivesTheSameWords) {
  std::vector<Instruction> halves;
  for (unsigned i = 0; i < kOpcodeCount; ++i)
    if (info(Opcode(i)).canBeDualY() && hasOpcode(chip, Opcode(i))) halves.push_back(plainForms(chip, Opcode(i))[0]);
  const Operand firstSources[] = {sgpr(3), Operand::M0, Operand::Half, Operand::Literal};

  std::mt19937 random(GetParam().waveSize);
  const auto scramble = [&](Instruction half, DualSlot slot) {
    half.dual = slot;
    half.results[0] = vgpr(random() % 256);
    for (Operand& source : half.sources)
      if (isVgpr(source)) source = vgpr(random() % 256);
    if (info(half.opcode).has(Trait::Accumulates)) half.sources[2] = half.results[0];
    if (random() % 2) half.sources[0] = firstSources[random() % std::size(firstSources)];
    half.literal = hasLiteral(half) ? 0x1234 : 0;
    return half;
  };
  for (const Instruction& plainX : halves) {
    for (const Instruction& plainY : halves) {
      unsigned legal = 0;
      for (unsigned attempt = 0; attempt < 100 && legal < 10; ++attempt) {
        const Instruction x = scramble(plainX, DualSlot::X);
        const Instruction y = scramble(plainY, DualSlot::Y);
        if (whyIllegal(chip, 32, x) || whyIllegal(chip, 32, y) || whyIllegalDual(chip, x, y)) continue;
        ++legal;
        uint32_t words[kMaxInstructionWords];
        const std::span<const uint32_t> encoded(words, encodeDual(chip, x, y, words));
        const std::string line = toString(chip, 32, x) + " :: " + toString(chip, 32, y);
        addLine(line, encoded);
        const std::optional<Decoded> decoded = decode(chip, encoded);
        EXPECT_TRUE(decoded && decoded->count == 2 && decoded->slots[0] == x && decoded->slots[1] == y) << line;
      }
      EXPECT_EQ(legal > 0, info(plainX.opcode).canBeDualX()) << name(plainX.opcode) << " " << name(plainY.opcode);
    }
  }
  expectSameWords();
}

INSTANTIATE_TEST_SUITE_P(Modes, DualIssueAgainstLlvm, testing::Values(Mode{"gfx1100", 32}, Mode{"gfx1201", 32}));

}  // namespace
}  // namespace wavecc::isa
