#include "compiler/results/source_map.h"

#include <utility>

#include "compiler/records.h"
#include "isa/encoding/encode.h"
#include "isa/text/disassemble.h"

namespace wavecc::compiler {
namespace {

class SourceComments final : public isa::Annotator {
 public:
  SourceComments(std::span<const CodeRange> ranges, Locator& locator) : ranges_(ranges), locator_(locator) {}

  void annotate(uint32_t byteOffset, std::string& text) override {
    Origin origin = Origin::Unknown;
    for (; !ranges_.empty() && ranges_[0].byteOffset <= byteOffset; ranges_ = ranges_.subspan(1))
      origin = ranges_[0].origin;
    const wavecc_location place = locator_.locate(origin);
    if (!place.line || (place.line == last_.line && place.file == last_.file)) return;
    last_ = place;

    std::string comment =
        place.file ? fmt::format("; {}:{}", place.file, place.line) : fmt::format("; line {}", place.line);
    if (const std::string_view source = locator_.sourceAt(origin); !source.empty()) comment.append(": ").append(source);
    // A control character from the module would end the comment, or upset a terminal.
    for (const char c : comment) text += static_cast<unsigned char>(c) < ' ' ? ' ' : c;
    text += '\n';
  }

 private:
  std::span<const CodeRange> ranges_;  // Those still to come.
  Locator& locator_;
  wavecc_location last_{};
};

}  // namespace

Vector<CodeRange> findCodeRanges(const backend::Program& program, const target::Chip& chip, Arena& arena) {
  Vector<CodeRange> ranges(arena);
  uint32_t word = 0;
  for (uint32_t index = 0; index < program.instructions.size(); ++index) {
    const isa::Instruction& instruction = program.instructions[index];
    if (instruction.dual == isa::DualSlot::Y) continue;
    const Origin origin = program.origins[index];
    if (ranges.empty() || ranges.back().origin != origin) ranges.push({4 * word, origin});
    word += instruction.dual == isa::DualSlot::X ? isa::encodedDualSize(instruction, program.instructions[index + 1])
                                                 : isa::encodedSize(chip, instruction);
  }
  if (word != program.executableWords)
    failInternal(Origin::Unknown, "the instructions take {} words, but the code has {}", word, program.executableWords);
  return ranges;
}

Vector<const wavecc_code_range*> describeSourceMap(const backend::Program& program, const target::Chip& chip,
                                                   Locator& locator, Arena& arena) {
  Vector<const wavecc_code_range*> list(arena);
  const char* lastFile = nullptr;
  const char* copy = nullptr;
  for (const CodeRange& range : findCodeRanges(program, chip, arena)) {
    wavecc_location location = locator.locate(range.origin);
    if (location.file) {
      if (std::exchange(lastFile, location.file) != location.file) copy = lendText(arena, location.file);
      location.file = copy;
    }
    list.push(lend(arena, wavecc_code_range{.code_offset = range.byteOffset, .location = lend(arena, location)}));
  }
  return list;
}

std::string disassembleWithSource(const backend::Program& program, const ir::Shader& shader, const target::Chip& chip,
                                  Locator& locator) {
  const Vector<CodeRange> ranges = findCodeRanges(program, chip, *shader.arena);
  SourceComments comments(ranges, locator);
  // The shaders of a pipeline may share a file.
  const std::string prefix = shader.stage > ir::Stage::Kernel ? fmt::format(".L{}_", unsigned(shader.stage)) : ".L";
  return isa::disassemble(chip, shader.waveSize, program.words,
                          {.executableWords = program.constantDataWord, .annotator = &comments, .labelPrefix = prefix});
}

}  // namespace wavecc::compiler
