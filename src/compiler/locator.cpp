#include "compiler/locator.h"

#include <algorithm>

#include "compiler/records.h"
#include "support/text.h"
#include "support/trim.h"

namespace wavecc::compiler {
namespace {

std::span<const std::string_view> splitLines(Arena& arena, std::string_view text) {
  Vector<std::string_view> lines(arena);
  while (!text.empty()) lines.push(popUntil(text, '\n'));
  return lines.slice(0, lines.size());
}

}  // namespace

void Locator::describe(uint32_t index, const wavecc_stage* stage, const ir::Shader& shader,
                       std::optional<std::string_view> text) {
  stages_[index] = {stage, &shader, text, Vector<File>(*shader.arena)};
}

Locator::Stage& Locator::takeStage(Origin& origin) {
  const uint32_t number = uint32_t(origin) >> kOriginBits;
  origin = Origin(uint32_t(origin) - (number << kOriginBits));
  return stages_[number ? number - 1 : current_];
}

const ir::SourceLine* Locator::Stage::lineAt(Origin origin) const {
  if (!shader || origin == Origin::Unknown) return nullptr;
  const ir::SourceLine* after = std::ranges::upper_bound(shader->lines, origin, {}, &ir::SourceLine::origin);
  if (after == shader->lines.begin()) return nullptr;
  const ir::SourceLine& line = after[-1];
  return line.line && line.file < shader->files.size() ? &line : nullptr;
}

Locator::File& Locator::Stage::fileAt(uint32_t index) {
  if (index >= files->size()) files->resize(index + 1);
  return (*files)[index];
}

wavecc_location Locator::locate(Origin origin) {
  Stage& stage = takeStage(origin);
  wavecc_location location{.size = sizeof location, .stage = stage.theirs};
  if (stage.text) {
    location.line = uint32_t(origin);
    return location;
  }
  location.word_offset = uint32_t(origin);
  if (const ir::SourceLine* line = stage.lineAt(origin)) {
    File& file = stage.fileAt(line->file);
    if (!file.name) file.name = lendText(*stage.shader->arena, stage.shader->files[line->file].name);
    location.file = *file.name ? file.name : nullptr;
    location.line = line->line;
    location.column = line->column;
  }
  return location;
}

std::string_view Locator::sourceAt(Origin origin) {
  Stage& stage = takeStage(origin);
  const ir::SourceLine textLine{origin, 0, uint32_t(origin), 0};
  const ir::SourceLine* line = stage.text ? &textLine : stage.lineAt(origin);
  if (!line || !line->line) return {};
  File& file = stage.fileAt(line->file);
  if (file.lines.empty())
    file.lines = splitLines(*stage.shader->arena, stage.text ? *stage.text : stage.shader->files[line->file].text);
  return line->line <= file.lines.size() ? trimmed(file.lines[line->line - 1]) : std::string_view();
}

}  // namespace wavecc::compiler
