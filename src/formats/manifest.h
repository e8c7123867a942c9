// Lists of pipelines to compile: a manifest's lines, or the shaders in a folder.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace wavecc::formats {

struct Pipeline {
  std::string name;
  std::vector<std::string> files;
  bool isArchive = false;  // Its one file is a Fossilize archive, which stands for all the pipelines in that.

  bool operator==(const Pipeline&) const = default;
};

// A line is a name and its files, which are relative to `folder`; a file alone is its own name. Double quotes keep a
// field's spaces. Blank lines and those that start with '#' do not count. An Error's message names the line.
std::vector<Pipeline> parseManifest(std::string_view text, const std::string& folder);

// Those of a manifest, in its order; or one for each shader in and below a folder, by name; or a single shader.
std::vector<Pipeline> findPipelines(const std::string& path);

}  // namespace wavecc::formats
