#include "frontend/source_files.h"

#include <algorithm>
#include <filesystem>
#include <fstream>
#include <map>
#include <span>

#include "frontend/glsl_text.h"
#include "frontend/input.h"
#include "frontend/process.h"
#include "frontend/spirv_words.h"
#include "support/diagnostic.h"

namespace wavecc::frontend {
namespace {

namespace fs = std::filesystem;

constexpr uint32_t kOpSourceContinued = 2, kOpSource = 3;
constexpr size_t kSourceFileWord = 3;
constexpr std::string_view kHere = "./";  // glslang puts it before the name of what it includes.

void appendSource(std::vector<uint32_t>& words, Words operands, std::string_view text) {
  appendWithText(words, kOpSource, operands, text.substr(0, kMostTextBytes));
  for (size_t done = kMostTextBytes; done < text.size(); done += kMostTextBytes)
    appendWithText(words, kOpSourceContinued, {}, text.substr(done, kMostTextBytes));
}

}  // namespace

SourceFiles::SourceFiles(std::string_view text, const std::string& path, const std::vector<std::string>& includeFolders)
    : files_{{path, std::string(text), "stdin"}} {
  for (size_t index = 0; index < files_.size(); ++index) {
    const std::string own = files_[index].text;
    std::string copy;
    size_t done = 0;
    for (const std::string_view name : findIncludedNames(own)) {
      const File* file = include(std::string(name), index, includeFolders);
      if (!file) continue;
      const size_t start = name.data() - own.data();
      copy += fmt::format("{}\"{}\"", own.substr(done, start - 1 - done), file->alias.substr(kHere.size()));
      done = start + name.size() + 1;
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
  Words rest(module);
  if (rest.size() < kHeaderWords) return module;
  std::vector<uint32_t> words(rest.begin(), rest.begin() + kHeaderWords);
  std::map<uint32_t, const File*> fileOfId;
  bool replacesText = false;
  for (rest = rest.subspan(kHeaderWords); !rest.empty();) {
    const Words instruction = popInstruction(rest);
    const uint32_t opcode = opcodeOf(instruction);
    if (opcode == kOpString && instruction.size() > 2) {
      if (const auto file = std::ranges::find(files_, textAt(instruction, 2), &File::alias); file != files_.end()) {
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
