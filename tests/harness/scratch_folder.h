// A temporary folder for a test's files, which goes with the object.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace wavecc::harness {

// Its own name has a space and an accent, as users' folders do.
class ScratchFolder {
 public:
  ScratchFolder();
  ScratchFolder(const ScratchFolder&) = delete;
  ScratchFolder& operator=(const ScratchFolder&) = delete;
  ~ScratchFolder();

  const std::string& path() const { return path_; }
  std::string pathOf(std::string_view name) const;

  // Makes any folders that `name` has, and gives the file's path.
  std::string write(std::string_view name, std::string_view bytes) const;
  std::string read(std::string_view name) const;

  // What lies directly in it, hidden files too, by name.
  std::vector<std::string> names() const;

 private:
  std::string path_;
};

}  // namespace wavecc::harness
