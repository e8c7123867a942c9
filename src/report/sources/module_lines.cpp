#include "report/sources/module_lines.h"

#include <spirv/unified1/NonSemanticShaderDebugInfo100.h>
#include <spirv/unified1/spirv.h>

#include <algorithm>
#include <charconv>
#include <cstring>

#include "frontend/process.h"
#include "frontend/spirv_words.h"
#include "support/text.h"

namespace wavecc::report {
namespace {

using frontend::kHeaderWords;
using frontend::textAt;
using frontend::Words;

uint32_t operand(Words instruction, size_t index) { return index < instruction.size() ? instruction[index] : 0; }

// For SPIR-V 1.0, glslang puts its options before the source.
std::string_view withoutPreamble(std::string_view text) {
  constexpr std::string_view kStart = "\n#line 1\n";
  const size_t start = text.starts_with("// OpModuleProcessed") ? text.find(kStart) : std::string_view::npos;
  return start == std::string_view::npos ? text : text.substr(start + kStart.size());
}

}  // namespace

ModuleLines::ModuleLines(std::string path, std::span<const std::byte> bytes, Sources& sources)
    : path_(std::move(path)), bytes_(reinterpret_cast<const char*>(bytes.data()), bytes.size()), sources_(&sources) {
  std::vector<uint32_t> words(bytes.size() / 4);
  if (words.size() > kHeaderWords) std::memcpy(words.data(), bytes.data(), 4 * words.size());
  if (operand(words, 0) == SpvMagicNumber) {
    read(Words(words).subspan(kHeaderWords));
  } else {
    files_[""] = sources.add(path_, bytes_);
  }
}

void ModuleLines::read(Words words) {
  std::map<uint32_t, std::string> strings;
  std::string unnamed;
  std::string* text = &unnamed;
  uint32_t debugSet = 0;
  while (!words.empty()) {
    const Words in = frontend::popInstruction(words);
    switch (frontend::opcodeOf(in)) {
      case SpvOpEntryPoint: entryPoints_.emplace_back(textAt(in, 3)); break;
      case SpvOpString: strings[operand(in, 1)] = textAt(in, 2); break;
      case SpvOpSource:
        if (in.size() > 4) text = &texts_[strings[in[3]]].assign(textAt(in, 4));
        break;
      case SpvOpSourceContinued: text->append(textAt(in, 1)); break;
      case SpvOpExtInstImport:
        if (textAt(in, 2) == "NonSemantic.Shader.DebugInfo.100") debugSet = in[1];
        break;
      case SpvOpExtInst:
        if (in.size() < 6 || in[3] != debugSet) break;
        if (in[4] == NonSemanticShaderDebugInfo100DebugSourceContinued) text->append(strings[in[5]]);
        if (in[4] == NonSemanticShaderDebugInfo100DebugSource && in.size() > 6)
          text = &texts_[strings[in[5]]].assign(strings[in[6]]);
        break;
      default: break;
    }
  }
}

bool ModuleLines::hasEntryPoint(const std::string& name) const { return std::ranges::count(entryPoints_, name); }

SourceLine ModuleLines::inSource(const std::string& file, uint32_t line) {
  if (line == 0) return {};
  const auto [entry, isNew] = files_.try_emplace(file);
  if (isNew) {
    const std::string_view text = withoutPreamble(texts_[file]);
    entry->second = text.empty() ? sources_->addFromDisk(file) : sources_->add(file.empty() ? path_ : file, text);
  }
  return {entry->second, line};
}

SourceLine ModuleLines::inSpirv(uint32_t wordOffset) {
  if (wordOffset == 0) return {};
  if (!spirvLines_) disassemble();
  const auto line = spirvLines_->find(wordOffset);
  return line == spirvLines_->end() ? SourceLine() : line->second;
}

void ModuleLines::disassemble() {
  constexpr std::string_view kOffsetComment = " ; 0x";
  spirvLines_.emplace();
  const std::optional<std::string> program = frontend::findProgram("spirv-dis");
  if (!program) return;
  const frontend::Outcome outcome = frontend::runProgram({.program = *program,
                                                          .arguments = {"--offsets", "--no-indent", "--no-color", "-"},
                                                          .input = std::string(bytes_)});
  if (outcome.status != 0) return;

  std::string text;
  std::string_view rest = outcome.output;
  for (uint32_t number = 1; !rest.empty(); ++number) {
    const std::string_view line = popUntil(rest, '\n');
    const size_t comment = line.rfind(kOffsetComment);
    text.append(line.substr(0, comment)).append("\n");
    if (comment == std::string_view::npos) continue;
    uint32_t byteOffset = 0;
    std::from_chars(line.data() + comment + kOffsetComment.size(), line.data() + line.size(), byteOffset, 16);
    (*spirvLines_)[byteOffset / 4].number = number;
  }
  const uint32_t file = sources_->add(path_.substr(path_.rfind('/') + 1) + " (SPIR-V)", text);
  for (auto& [offset, line] : *spirvLines_) line.file = file;
}

}  // namespace wavecc::report
