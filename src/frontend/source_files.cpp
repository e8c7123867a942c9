#include "frontend/source_files.h"

#include <algorithm>
#include <filesystem>
#include <fstream>
#include <map>
#include <span>

#include "frontend/glsl_text.h"
#include "frontend/input.h"
#include "frontend/process.h"
#include "support/diagnostic.h"

namespace wavecc::frontend {
namespace {

namespace fs = std::filesystem;

constexpr size_t kHeaderWords = 5;
constexpr uint32_t kOpSourceContinued = 2, kOpSource = 3, kOpString = 7;
constexpr size_t kSourceFileWord = 3;
constexpr size_t kMostTextBytes = 4 * 65'530;  // In one instruction.
constexpr std::string_view kHere = "./";       // glslang puts it before the name of what it includes.

// With its quotes or angle brackets. Empty if the directive has neither.
std::string_view quotedNameOf(std::string_view directive) {
  if (!directive.starts_with('"') && !directive.starts_with('<')) return {};
  const size_t end = directive.find(directive[0] == '<' ? '>' : '"', 1);
  return end == std::string_view::npos ? std::string_view() : directive.substr(0, end + 1);
}

void appendWithText(std::vector<uint32_t>& words, uint32_t opcode, std::span<const uint32_t> operands,
                    std::string_view text) {
  const size_t textWords = text.size() / 4 + 1;
  words.push_back(uint32_t(1 + operands.size() + textWords) << 16 | opcode);
  words.insert(words.end(), operands.begin(), operands.end());
  words.resize(words.size() + textWords);
  text.copy(reinterpret_cast<char*>(&words[words.size() - textWords]), text.size());
}

void appendSource(std::vector<uint32_t>& words, std::span<const uint32_t> operands, std::string_view text) {
  appendWithText(words, kOpSource, operands, text.substr(0, kMostTextBytes));
  for (size_t done = kMostTextBytes; done < text.size(); done += kMostTextBytes)
    appendWithText(words, kOpSourceContinued, {}, text.substr(done, kMostTextBytes));
}

std::string_view textOf(std::span<const uint32_t> words) {
  const std::string_view bytes(reinterpret_cast<const char*>(words.data()), words.size_bytes());
  return bytes.substr(0, bytes.find('\0'));
}

}  // namespace

SourceFiles::SourceFiles(std::string_view text, const std::string& path, const std::vector<std::string>& includeFolders)
    : files_{{path, std::string(text), "stdin"}} {
  for (size_t index = 0; index < files_.size(); ++index) {
    const std::string own = files_[index].text;
    std::string copy;
    size_t done = 0;
    for (const std::string_view directive : findDirectives(own, "include")) {
      const std::string_view name = quotedNameOf(directive);
      const File* file =
          name.empty() ? nullptr : include(std::string(name.substr(1, name.size() - 2)), index, includeFolders);
      if (!file) continue;
      const size_t start = name.data() - own.data();
      copy += fmt::format("{}\"{}\"", own.substr(done, start - done), file->alias.substr(kHere.size()));
      done = start + name.size();
    }
    files_[index].copy = copy + own.substr(done) + '\n';
  }
  if (text.find("include") != std::string_view::npos) writeCopies();
}

SourceFiles::~SourceFiles() {
  std::error_code ignored;
  if (!folder_.empty()) fs::remove_all(folder_, ignored);
}

// It looks where glslang would: beside each file on the way here, from the nearest, and then in the folders.
const SourceFiles::File* SourceFiles::include(std::string name, size_t includer,
                                              const std::vector<std::string>& includeFolders) {
  std::ranges::replace(name, '\\', '/');
  std::vector<fs::path> folders = {fs::path(files_[includer].path).parent_path()};
  for (size_t index = includer; index != 0; index = files_[index].includer)
    folders.push_back(fs::path(files_[files_[index].includer].path).parent_path());
  folders.insert(folders.end(), includeFolders.begin(), includeFolders.end());

  for (const fs::path& folder : folders) {
    const std::string path = folder / name;
    std::error_code error;
    if (!fs::is_regular_file(path, error)) continue;
    for (const File& known : std::span(files_).subspan(1))
      if (fs::equivalent(known.path, path, error)) return &known;
    try {
      std::string text = decodeText(readInput(fs::absolute(path)).bytes);
      return &files_.emplace_back(
          File{path, std::move(text), fmt::format("{}wavecc-include-{}.h", kHere, files_.size()), includer});
    } catch (const Error& failure) {
      failInvalid(Origin::Unknown, "it includes {}: {}", path, failure.what());
    }
  }
  return nullptr;
}

void SourceFiles::writeCopies() {
  const TemporaryFile reservation;
  const std::string folder = reservation.path() + ".d";
  std::error_code error;
  if (!fs::create_directory(folder, error)) failUnsupported(Origin::Unknown, "cannot make the folder {}", folder);
  fs::permissions(folder, fs::perms::owner_all, error);
  for (const File& file : std::span(files_).subspan(1)) {
    if (std::ofstream(fs::path(folder) / file.alias, std::ios::binary) << file.copy << std::flush) continue;
    fs::remove_all(folder, error);
    failUnsupported(Origin::Unknown, "cannot write a copy of {} in {}", file.path, folder);
  }
  folder_ = folder;
}

void SourceFiles::listIncluded(std::vector<std::string>& paths) const {
  for (const File& file : std::span(files_).subspan(1)) paths.push_back(file.path);
}

std::string SourceFiles::withRealNames(std::string messages) const {
  for (const File& file : files_) {
    const std::string place = ' ' + file.alias + ':';
    for (size_t at = 0; (at = messages.find(place, at)) != std::string::npos; at += file.path.size() + 1)
      messages.replace(at + 1, file.alias.size(), file.path);
  }
  return messages;
}

std::vector<uint32_t> SourceFiles::withRealSources(const std::vector<uint32_t>& module) const {
  std::span<const uint32_t> rest(module);
  if (rest.size() < kHeaderWords) return module;
  std::vector<uint32_t> words(rest.begin(), rest.begin() + kHeaderWords);
  std::map<uint32_t, const File*> fileOfId;
  bool replacesText = false;
  for (rest = rest.subspan(kHeaderWords); !rest.empty();) {
    const std::span<const uint32_t> instruction = rest.first(std::clamp<size_t>(rest[0] >> 16, 1, rest.size()));
    rest = rest.subspan(instruction.size());
    const uint32_t opcode = instruction[0] & 0xffff;
    if (opcode == kOpString && instruction.size() > 2) {
      if (const auto file = std::ranges::find(files_, textOf(instruction.subspan(2)), &File::alias);
          file != files_.end()) {
        fileOfId[instruction[1]] = &*file;
        appendWithText(words, kOpString, instruction.subspan(1, 1), file->path);
        continue;
      }
    }
    if (opcode == kOpSource) {
      replacesText = instruction.size() > kSourceFileWord && fileOfId.contains(instruction[kSourceFileWord]);
      if (replacesText)
        appendSource(words, instruction.subspan(1, kSourceFileWord), fileOfId[instruction[kSourceFileWord]]->text);
    }
    if (replacesText && (opcode == kOpSource || opcode == kOpSourceContinued)) continue;
    words.insert(words.end(), instruction.begin(), instruction.end());
  }
  return words;
}

}  // namespace wavecc::frontend
