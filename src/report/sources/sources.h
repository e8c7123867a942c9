// The source files of a report, and lines in them.
#pragma once

#include <compare>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace wavecc::report {

struct SourceLine {
  uint32_t file = 0;
  uint32_t number = 0;  // From 1. Zero is unknown.

  explicit operator bool() const { return number != 0; }
  auto operator<=>(const SourceLine&) const = default;
};

struct SourceFile {
  std::string name;
  std::vector<std::string> lines;  // Empty if the text was not found.
};

class Sources {
 public:
  // Files are looked for in and below these folders, and nowhere else: their names come from binaries, and a report
  // gets passed around.
  explicit Sources(std::vector<std::string> folders) : folders_(std::move(folders)) {}

  // These two give the file's index.
  uint32_t add(const std::string& name, std::string_view text);
  uint32_t addFromDisk(const std::string& name);

  const std::vector<SourceFile>& files() const { return files_; }

  // These two are fit for a terminal: "blur.comp:12", and the line without its indentation.
  std::string placeOf(SourceLine line) const;
  std::string textOf(SourceLine line) const;

 private:
  std::vector<std::string> folders_;
  std::vector<SourceFile> files_;
};

// With a space for each control character.
std::string printable(std::string_view text);

}  // namespace wavecc::report
