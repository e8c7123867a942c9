#include "report/sources/sources.h"

#include <algorithm>
#include <filesystem>

#include "frontend/input.h"
#include "support/diagnostic.h"
#include "support/text.h"
#include "support/trim.h"

namespace wavecc::report {
namespace {

namespace fs = std::filesystem;

// Empty unless `path` is a readable file within `folder`, with links followed.
std::string readWithin(const fs::path& folder, const fs::path& path) {
  std::error_code failure;
  const fs::path root = fs::canonical(folder, failure);
  if (failure) return {};
  const fs::path file = fs::canonical(path, failure);
  if (failure || !fs::is_regular_file(file, failure) || std::ranges::mismatch(root, file).in1 != root.end()) return {};
  try {
    return frontend::decodeText(frontend::readInput(file).bytes);
  } catch (const Error&) {
    return {};
  }
}

}  // namespace

uint32_t Sources::add(const std::string& name, std::string_view text) {
  SourceFile file{name};
  while (!text.empty()) {
    const std::string_view line = popUntil(text, '\n');
    file.lines.emplace_back(line.substr(0, line.size() - line.ends_with('\r')));
  }
  const auto known = std::ranges::find_if(
      files_, [&](const SourceFile& other) { return other.name == name && other.lines == file.lines; });
  if (known != files_.end()) return uint32_t(known - files_.begin());
  files_.push_back(std::move(file));
  return uint32_t(files_.size() - 1);
}

uint32_t Sources::addFromDisk(const std::string& name) {
  for (const fs::path folder : folders_)
    for (const fs::path& path : {fs::path(name), folder / name})
      if (const std::string text = readWithin(folder, path); !text.empty()) return add(name, text);
  return add(name, {});
}

std::string Sources::placeOf(SourceLine line) const {
  return line ? fmt::format("{}:{}", printable(files_[line.file].name), line.number) : "no source line";
}

std::string Sources::textOf(SourceLine line) const {
  if (!line || line.number > files_[line.file].lines.size()) return {};
  return printable(trimmed(files_[line.file].lines[line.number - 1]));
}

std::string printable(std::string_view text) {
  std::string result(text);
  std::ranges::replace_if(result, [](unsigned char c) { return c < ' ' || c == '\x7f'; }, ' ');
  return result;
}

}  // namespace wavecc::report
