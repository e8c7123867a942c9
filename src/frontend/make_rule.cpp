#include "frontend/make_rule.h"

#include "support/diagnostic.h"

namespace wavecc::frontend {
namespace {

constexpr std::string_view kEscaped = " #:";

std::string escaped(const std::string& path) {
  if (path.find('\n') != std::string::npos)
    failUnsupported(Origin::Unknown, "a dependency file cannot name a path that has a line feed");
  std::string text;
  for (const char c : path) {
    if (kEscaped.find(c) != std::string_view::npos) text += '\\';
    text.append(c == '$' ? 2 : 1, c);
  }
  return text;
}

}  // namespace

std::string makeRule(const std::vector<std::string>& targets, const std::vector<std::string>& prerequisites) {
  std::string rule;
  for (const std::string& target : targets) rule += (rule.empty() ? "" : " ") + escaped(target);
  rule += ':';
  for (const std::string& path : prerequisites) rule += ' ' + escaped(path);
  return rule + '\n';
}

std::vector<std::string> prerequisitesOf(std::string_view rule) {
  std::vector<std::string> paths(1);
  for (size_t i = rule.find(':') + 1; i < rule.size(); ++i) {
    const char next = i + 1 < rule.size() ? rule[i + 1] : '\0';
    if ((rule[i] == '\\' && kEscaped.find(next) != std::string_view::npos) || (rule[i] == '$' && next == '$')) {
      paths.back() += rule[++i];
    } else if (rule[i] == ' ' || rule[i] == '\n' || (rule[i] == '\\' && next == '\n')) {
      paths.emplace_back();
    } else {
      paths.back() += rule[i];
    }
  }
  std::erase(paths, "");
  return paths;
}

}  // namespace wavecc::frontend
