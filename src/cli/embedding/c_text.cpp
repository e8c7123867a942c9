#include "cli/embedding/c_text.h"

#include <fmt/core.h>

#include <cctype>
#include <filesystem>

namespace wavecc::cli {

std::string namePrefixOf(const std::string& path, std::string_view fallback) {
  std::string prefix = std::filesystem::path(path).stem();
  for (char& c : prefix) c = std::isalnum(static_cast<unsigned char>(c)) ? c : '_';
  if (prefix.empty() || !std::isalpha(static_cast<unsigned char>(prefix[0]))) prefix.insert(0, fallback);
  return prefix;
}

std::string literalOf(std::string_view text) {
  std::string literal = "\"";
  for (const unsigned char c : text) {
    const bool isPlain = c >= ' ' && c <= '~' && c != '"' && c != '\\' && c != '?';
    literal += isPlain ? std::string(1, char(c)) : fmt::format("\\{:03o}", c);
  }
  return literal + '"';
}

}  // namespace wavecc::cli
