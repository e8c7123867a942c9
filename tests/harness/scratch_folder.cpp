#include "harness/scratch_folder.h"

#include <algorithm>
#include <cstdlib>
#include <filesystem>
#include <fstream>

#include "frontend/input.h"

namespace wavecc::harness {

namespace fs = std::filesystem;

ScratchFolder::ScratchFolder() : path_(fs::temp_directory_path() / "wavecc tést-XXXXXX") {
  if (!mkdtemp(path_.data())) throw std::runtime_error("cannot make " + path_);
}

ScratchFolder::~ScratchFolder() {
  std::error_code ignored;
  fs::remove_all(path_, ignored);
}

std::string ScratchFolder::pathOf(std::string_view name) const { return fs::path(path_) / name; }

std::string ScratchFolder::write(std::string_view name, std::string_view bytes) const {
  const fs::path file = pathOf(name);
  fs::create_directories(file.parent_path());
  std::ofstream(file, std::ios::binary) << bytes;
  return file;
}

std::string ScratchFolder::read(std::string_view name) const { return frontend::readInput(pathOf(name)).bytes; }

std::vector<std::string> ScratchFolder::names() const {
  std::vector<std::string> result;
  for (const fs::directory_entry& entry : fs::directory_iterator(path_)) result.push_back(entry.path().filename());
  std::ranges::sort(result);
  return result;
}

}  // namespace wavecc::harness
