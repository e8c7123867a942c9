#include "frontend/glsl_text.h"

#include <fmt/core.h>

#include <algorithm>
#include <optional>

#include "support/text.h"
#include "support/trim.h"

namespace wavecc::frontend {
namespace {

constexpr std::pair<std::string_view, std::string_view> kPragmaStages[] = {
    {"vertex", "vert"},   {"tesscontrol", "tesc"}, {"tesseval", "tese"},
    {"geometry", "geom"}, {"fragment", "frag"},    {"compute", "comp"}};

// The rest of the line of each such directive that is not in a comment, as a part of `text`.
std::vector<std::string_view> findDirectives(std::string_view text, std::string_view name) {
  std::vector<std::string_view> found;
  for (bool isInComment = false; !text.empty();) {
    const std::string_view line = trimmed(popUntil(text, '\n'));
    const std::string_view words = trimmed(line.substr(line.starts_with('#')));
    if (!isInComment && line.starts_with('#') && words.starts_with(name))
      found.push_back(trimmed(words.substr(name.size())));
    for (size_t i = 0; i < line.size() && (isInComment || line.substr(i, 2) != "//"); ++i) {
      if (line.substr(i, 2) != (isInComment ? "*/" : "/*")) continue;
      isInComment = !isInComment;
      ++i;
    }
  }
  return found;
}

std::optional<std::string_view> findDirective(std::string_view text, std::string_view name,
                                              std::string_view firstWord = {}) {
  for (const std::string_view rest : findDirectives(text, name))
    if (rest.starts_with(firstWord)) return rest;
  return std::nullopt;
}

}  // namespace

std::vector<std::string_view> findIncludedNames(std::string_view text) {
  std::vector<std::string_view> names;
  for (const std::string_view directive : findDirectives(text, "include")) {
    if (!directive.starts_with('"') && !directive.starts_with('<')) continue;
    const size_t end = directive.find(directive[0] == '<' ? '>' : '"', 1);
    if (end != std::string_view::npos) names.push_back(directive.substr(1, end - 1));
  }
  return names;
}

std::string_view pragmaStageOf(std::string_view text) {
  std::string_view pragma = findDirective(text, "pragma", "shader_stage").value_or("");
  popUntil(pragma, '(');
  const std::string_view given = trimmed(popUntil(pragma, ')'));
  for (const auto& [name, stage] : kPragmaStages)
    if (name == given) return stage;
  return {};
}

void enableIncludes(std::string& text) {
  constexpr std::string_view kExtension = "GL_GOOGLE_include_directive";
  const std::optional<std::string_view> version = findDirective(text, "version");
  if (!version || !findDirective(text, "include") || findDirective(text, "extension", kExtension)) return;
  const size_t end = text.find('\n', version->data() - text.data());
  if (end == std::string::npos) return;
  // Before version 330, #line gives the number of its own line.
  const bool namesNextLine = !version->starts_with('1');
  text.insert(end + 1, fmt::format("#extension {} : enable\n#line {}\n", kExtension,
                                   std::ranges::count(text.substr(0, end), '\n') + 1 + namesNextLine));
}

}  // namespace wavecc::frontend
