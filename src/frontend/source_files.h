// A GLSL or HLSL source and the files that it includes, as copies for glslang.
//
// glslang takes only plain UTF-8, and damages any letter beyond ASCII that it writes into a module. So it gets decoded
// copies under plain names, and the real names and texts are put back into what it gives.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace wavecc::frontend {

class SourceFiles {
 public:
  // An #include that names no file is left for glslang, which knows whether a condition hides it.
  SourceFiles(std::string_view text, const std::string& path, const std::vector<std::string>& includeFolders);
  SourceFiles(const SourceFiles&) = delete;
  SourceFiles& operator=(const SourceFiles&) = delete;
  ~SourceFiles();

  // For glslang's standard input.
  const std::string& firstCopy() const { return files_[0].copy; }
  // It has the other copies, and glslang must run there. Empty if there is no #include.
  const std::string& folder() const { return folder_; }

  void listIncluded(std::vector<std::string>& paths) const;
  std::string withRealNames(std::string messages) const;
  std::vector<uint32_t> withRealSources(const std::vector<uint32_t>& module) const;

 private:
  struct File {
    std::string path;
    std::string text;
    std::string alias;    // What glslang calls it.
    size_t includer = 0;  // The first file that includes it.
    std::string copy;
  };

  const File* include(std::string name, size_t includer, const std::vector<std::string>& includeFolders);
  void writeCopies();

  std::vector<File> files_;
  std::string folder_;
};

}  // namespace wavecc::frontend
