#include "compiler/locator.h"

#include <algorithm>

#include "compiler/records.h"

namespace wavecc::compiler {
namespace {

std::span<const std::string_view> splitLines(Arena& arena, std::string_view text) {
  Vector<std::string_view> lines(arena);
  while (!text.empty())
    text.remove_prefix(std::min(text.size(), lines.push(text.substr(0, text.find('\n'))).size() + 1));
  return lines.slice(0, lines.size());
}

std::string_view trim(std::string_view line) {
  constexpr std::string_view kSpace = " \t\r";
  line.remove_prefix(std::min(line.size(), line.find_first_not_of(kSpace)));
  return line.substr(0, line.find_last_not_of(kSpace) + 1);
}

}  // namespace

Locator::Locator(const wavecc_stage* stage, const ir::Shader& shader, std::optional<std::string_view> text)
    : stage_(stage), shader_(&shader), text_(text), files_(std::in_place, *shader.arena) {}

const ir::SourceLine* Locator::lineAt(Origin origin) const {
  if (!shader_ || origin == Origin::Unknown) return nullptr;
  const ir::SourceLine* after = std::ranges::upper_bound(shader_->lines, origin, {}, &ir::SourceLine::origin);
  if (after == shader_->lines.begin()) return nullptr;
  const ir::SourceLine& line = after[-1];
  return line.line && line.file < shader_->files.size() ? &line : nullptr;
}

Locator::File& Locator::fileAt(uint32_t index) {
  if (index >= files_->size()) files_->resize(index + 1);
  return (*files_)[index];
}

wavecc_location Locator::locate(Origin origin) {
  wavecc_location location{.size = sizeof location, .stage = stage_};
  if (text_) {
    location.line = uint32_t(origin);
    return location;
  }
  location.word_offset = uint32_t(origin);
  if (const ir::SourceLine* line = lineAt(origin)) {
    File& file = fileAt(line->file);
    if (!file.name) file.name = lendText(*shader_->arena, shader_->files[line->file].name);
    location.file = *file.name ? file.name : nullptr;
    location.line = line->line;
    location.column = line->column;
  }
  return location;
}

std::string_view Locator::sourceAt(Origin origin) {
  const ir::SourceLine textLine{origin, 0, uint32_t(origin), 0};
  const ir::SourceLine* line = text_ ? &textLine : lineAt(origin);
  if (!line || !line->line) return {};
  File& file = fileAt(line->file);
  if (file.lines.empty()) file.lines = splitLines(*shader_->arena, text_ ? *text_ : shader_->files[line->file].text);
  return line->line <= file.lines.size() ? trim(file.lines[line->line - 1]) : std::string_view();
}

}  // namespace wavecc::compiler
