#include "formats/manifest.h"

#include <algorithm>
#include <filesystem>
#include <map>

#include "frontend/input.h"
#include "support/diagnostic.h"
#include "support/text.h"
#include "support/trim.h"

namespace wavecc::formats {
namespace {

namespace fs = std::filesystem;
using frontend::InputKind;

// Takes the first field off a line that is trimmed and not empty.
std::string_view popField(std::string_view& line, size_t lineNumber) {
  const bool quoted = line.starts_with('"');
  const size_t end = quoted ? line.find('"', 1) : std::min(line.find_first_of(kSpaces), line.size());
  if (end == std::string_view::npos) failInvalid(Origin::Unknown, "line {} has a quote that is not closed", lineNumber);
  const std::string_view field = line.substr(quoted, end - quoted);
  line = trimmed(line.substr(end + quoted));
  return field;
}

std::string resolve(const fs::path& folder, std::string_view field) {
  std::string file(field);
  std::ranges::replace(file, '\\', '/');
  return folder / file;
}

// A GLSL file with no stage in its name is most likely there to be included.
bool isShader(const std::string& path) {
  const InputKind kind = frontend::kindOfName(path);
  return kind == InputKind::Glsl ? !frontend::glslStageOf(path).empty() : kind != InputKind::Unknown;
}

bool isFile(const std::string& path) {
  std::error_code error;
  return fs::is_regular_file(path, error);
}

// Taking a pipeline's first stage for its name would leave that stage out. "a.vert a.vert.spv" is plain enough.
void requireName(const Pipeline& pipeline, size_t lineNumber, const fs::path& folder) {
  const std::string path = resolve(folder, pipeline.name);
  const auto isMadeOfIt = [&](const fs::path& file) {
    return file.filename().native().starts_with(fs::path(path).filename().native());
  };
  if (isShader(path) && std::ranges::none_of(pipeline.files, isMadeOfIt) && isFile(path))
    failInvalid(Origin::Unknown,
                "line {} starts with the shader {}; put a name before it, or quote it if it is the name", lineNumber,
                pipeline.name);
}

// One file needs no quotes, with a name or without.
Pipeline parseLine(std::string_view line, size_t lineNumber, const fs::path& folder) {
  const std::string all(line);
  Pipeline pipeline{.name = std::string(popField(line, lineNumber))};
  if (line.empty()) return {pipeline.name, {resolve(folder, pipeline.name)}};
  if (const std::string rest = resolve(folder, line); isFile(rest)) {
    pipeline.files = {rest};
  } else if (isFile(resolve(folder, all))) {
    return {all, {resolve(folder, all)}};
  } else {
    while (!line.empty()) pipeline.files.push_back(resolve(folder, popField(line, lineNumber)));
  }
  if (!all.starts_with('"')) requireName(pipeline, lineNumber, folder);
  return pipeline;
}

bool isArchive(const std::string& path) { return frontend::kindOfName(path) == InputKind::Fossilize; }

std::vector<Pipeline> scanFolder(const fs::path& folder) {
  std::vector<Pipeline> pipelines;
  for (const std::string& path : frontend::filesBelow(folder))
    if (isShader(path)) pipelines.push_back({fs::path(path).lexically_relative(folder), {path}});
  return pipelines;
}

}  // namespace

std::vector<Pipeline> parseManifest(std::string_view text, const std::string& folder) {
  std::vector<Pipeline> pipelines;
  std::map<std::string, size_t> lineOfName;
  for (size_t lineNumber = 1; !text.empty(); ++lineNumber) {
    const std::string_view line = trimmed(popUntil(text, '\n'));
    if (line.empty() || line.starts_with('#')) continue;

    const std::string& name = pipelines.emplace_back(parseLine(line, lineNumber, folder)).name;
    // Whoever reads the statistics would take the rows of two such pipelines for those of one.
    if (const auto [first, isNew] = lineOfName.emplace(name, lineNumber); !isNew) {
      failInvalid(Origin::Unknown, "lines {} and {} both name the pipeline '{}'", first->second, lineNumber, name);
    }
  }
  return pipelines;
}

std::vector<Pipeline> findPipelines(const std::string& path) {
  std::vector<Pipeline> pipelines;
  if (std::error_code error; fs::is_directory(path, error)) {
    pipelines = scanFolder(path);
  } else {
    // An archive may be too large to read whole.
    const frontend::Input input = isArchive(path) ? frontend::Input{path} : frontend::readInput(path);
    if (const InputKind kind = frontend::kindOf(input); kind != InputKind::Unknown)
      return {{fs::path(input.path).filename(), {path}, kind == InputKind::Fossilize}};
    pipelines = parseManifest(frontend::decodeText(input.bytes), fs::path(input.path).parent_path());
  }
  for (Pipeline& pipeline : pipelines) pipeline.isArchive = pipeline.files.size() == 1 && isArchive(pipeline.files[0]);
  return pipelines;
}

}  // namespace wavecc::formats
