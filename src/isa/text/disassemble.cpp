#include "isa/text/disassemble.h"

#include <fmt/core.h>

#include <algorithm>
#include <vector>

#include "isa/encoding/decode.h"
#include "isa/encoding/encode.h"
#include "isa/legality.h"
#include "isa/text/print.h"

namespace wavecc::isa {
namespace {

constexpr size_t kCommentColumn = 64;
constexpr size_t kDataWordsPerLine = 4;

class Disassembler {
 public:
  Disassembler(const target::Chip& chip, unsigned waveSize, std::span<const uint32_t> words,
               const DisassemblyOptions& options)
      : chip_(chip),
        waveSize_(waveSize),
        options_(options),
        code_(words.first(std::min(words.size(), options.executableWords))),
        data_(words.subspan(code_.size())),
        labels_(code_.size() + 1, kNoLabel) {
    if (hasOpcode(chip, Opcode::s_code_end))
      encode(chip, waveSize, Instruction{.opcode = Opcode::s_code_end, .encoding = Encoding::Sopp}, padding_);
  }

  std::string run() {
    numberLabels();
    for (size_t position = 0; position < code_.size();) {
      printLabel(position);
      if (options_.annotator) options_.annotator->annotate(uint32_t(position * 4), text_);
      const size_t padding = paddingAt(position);
      if (padding > 1) text_ += fmt::format("  .rept {}\n  s_code_end\n  .endr\n", padding);
      position += padding > 1 ? padding : printInstruction(position);
    }
    printLabel(code_.size());
    for (size_t i = 0; i < data_.size(); i += kDataWordsPerLine) {
      printWords(data_.subspan(i, std::min(kDataWordsPerLine, data_.size() - i)));
      text_ += '\n';
    }
    return std::move(text_);
  }

 private:
  static constexpr uint32_t kNoLabel = UINT32_MAX;

  // A position in the code, or just after it.
  std::optional<size_t> branchTarget(size_t position, const Instruction& instruction) const {
    const int64_t target = int64_t(position) + 1 + instruction.modifiers.immediate;
    if (!info(instruction.opcode).has(Trait::Branch) || target < 0 || target > int64_t(code_.size()))
      return std::nullopt;
    return size_t(target);
  }

  // A branch into the middle of an instruction gets no label.
  void numberLabels() {
    std::vector<bool> isTarget(labels_.size());
    std::vector<size_t> starts;
    for (size_t position = 0; position < code_.size();) {
      starts.push_back(position);
      const std::optional<Decoded> decoded = decode(chip_, code_.subspan(position));
      if (decoded)
        if (const std::optional<size_t> target = branchTarget(position, decoded->slots[0])) isTarget[*target] = true;
      position += decoded ? decoded->words : 1;
    }
    starts.push_back(code_.size());
    uint32_t next = 0;
    for (const size_t start : starts)
      if (isTarget[start]) labels_[start] = next++;
  }

  std::string label(size_t position) const {
    return labels_[position] == kNoLabel ? "" : fmt::format("{}{}", options_.labelPrefix, labels_[position]);
  }

  void printLabel(size_t position) {
    if (labels_[position] != kNoLabel) text_ += label(position) + ":\n";
  }

  // The length of the run of s_code_end here, up to any label.
  size_t paddingAt(size_t position) const {
    size_t end = position;
    while (padding_[0] && end < code_.size() && code_[end] == padding_[0] &&
           (end == position || labels_[end] == kNoLabel))
      ++end;
    return end - position;
  }

  void printWords(std::span<const uint32_t> words) {
    text_ += "  .long ";
    for (size_t i = 0; i < words.size(); ++i) text_ += fmt::format("{}{:#010x}", i ? ", " : "", words[i]);
  }

  // Our encoder agrees with the assembler, so it stands in for it.
  bool assemblesBack(const Decoded& decoded, std::span<const uint32_t> words) const {
    for (const Instruction& instruction : decoded.instructions())
      if (whyIllegal(chip_, waveSize_, instruction) || !canSpell(chip_, instruction)) return false;
    const auto& [x, y] = decoded.slots;
    const bool isDual = decoded.count == 2;
    if (isDual && (waveSize_ != 32 || whyIllegalDual(chip_, x, y))) return false;
    uint32_t again[kMaxInstructionWords];
    const unsigned count = isDual ? encodeDual(chip_, x, y, again) : encode(chip_, waveSize_, x, again);
    return std::ranges::equal(std::span(again, count), words);
  }

  // Returns the number of words that the line covers.
  size_t printInstruction(size_t position) {
    const size_t lineStart = text_.size();
    const std::optional<Decoded> decoded = decode(chip_, code_.subspan(position));
    const std::span<const uint32_t> words = code_.subspan(position, decoded ? decoded->words : 1);
    if (!decoded || !assemblesBack(*decoded, words)) {
      printWords(words);
      text_ += decoded ? "  ;" : "  ; unknown instruction";
    } else {
      text_ += ' ';
    }
    if (decoded) {
      const std::optional<size_t> target = branchTarget(position, decoded->slots[0]);
      for (const Instruction& instruction : decoded->instructions()) {
        text_ += instruction.dual == DualSlot::Y ? " :: " : " ";
        print(text_, chip_, waveSize_, instruction, target ? label(*target) : "");
      }
    }
    if (options_.showWords) {
      text_.resize(std::max(text_.size(), lineStart + kCommentColumn), ' ');
      text_ += fmt::format(" ; {:06x}:", position * 4);
      for (const uint32_t word : words) text_ += fmt::format(" {:08x}", word);
    }
    text_ += '\n';
    return words.size();
  }

  const target::Chip& chip_;
  unsigned waveSize_;
  const DisassemblyOptions& options_;
  std::span<const uint32_t> code_;
  std::span<const uint32_t> data_;
  std::vector<uint32_t> labels_;
  uint32_t padding_[kMaxInstructionWords] = {};
  std::string text_;
};

}  // namespace

std::string disassemble(const target::Chip& chip, unsigned waveSize, std::span<const uint32_t> words,
                        const DisassemblyOptions& options) {
  return Disassembler(chip, waveSize, words, options).run();
}

std::string assemblerFeatures(const target::Chip& chip, unsigned waveSize) {
  return fmt::format("+wavefrontsize{}{}", waveSize, chip.has(target::Feature::True16) ? ",+real-true16" : "");
}

}  // namespace wavecc::isa
