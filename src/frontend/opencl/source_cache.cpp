#include "frontend/opencl/source_cache.h"

#include <ctime>
#include <filesystem>
#include <set>

#include "frontend/glsl_text.h"
#include "frontend/opencl/prelude.h"
#include "support/cache/disk_cache.h"
#include "support/diagnostic.h"

namespace wavecc::frontend {
namespace {

namespace fs = std::filesystem;

// It changes whenever the front end does more to clang's output, or an entry changes its form.
constexpr std::string_view kEdition = "OpenCL C, 5";

Digest digestOfText(std::string_view text) { return digestOf(std::as_bytes(std::span(text))); }

std::string_view charactersOf(const Digest& digest) {
  return {reinterpret_cast<const char*>(digest.data()), digest.size()};
}

// A field is its length and then its bytes.
void putField(std::string& fields, std::string_view field) {
  const uint64_t size = field.size();
  fields.append(reinterpret_cast<const char*>(&size), sizeof size).append(field);
}

std::string_view popField(std::string_view& fields) {
  uint64_t size = 0;
  fields.remove_prefix(fields.copy(reinterpret_cast<char*>(&size), sizeof size));
  const std::string_view field = fields.substr(0, size);
  fields.remove_prefix(field.size());
  return field;
}

bool readsClock(std::string_view text) {
  return text.find("__DATE__") != std::string_view::npos || text.find("__TIME") != std::string_view::npos;
}

// Where #include may look, and what for.
class Search {
 public:
  explicit Search(const OpenClSource& source) {
    for (const std::string& argument : source.options.clangArguments)
      if (argument.starts_with("-I")) folders_.insert(argument.substr(2));
    addFile(source.path, source.text);
    for (const Input& header : source.headers) addNames(header.bytes);
  }

  void addFile(const fs::path& path, std::string_view text) {
    folders_.insert(path.parent_path());
    addNames(text);
  }

  // A new one among these may hide a file that was included.
  std::string candidates() const {
    std::string fields;
    for (const fs::path& folder : folders_)
      for (const std::string& name : names_)
        if (std::error_code ignored; fs::exists(folder / name, ignored)) putField(fields, (folder / name).native());
    return fields;
  }

 private:
  void addNames(std::string_view text) {
    for (const std::string_view name : findIncludedNames(text)) names_.emplace(name);
  }

  std::set<fs::path> folders_;
  std::set<std::string> names_;
};

// None if a file cannot be read, or has a meaning that changes though its text does not.
std::optional<Digest> digestOfIncludes(const OpenClSource& source, const std::vector<std::string>& paths) {
  Search search(source);
  std::string fields;
  try {
    for (const std::string& path : paths) {
      const std::string text = decodeText(readInput(fs::absolute(path)).bytes);
      if (readsClock(text)) return std::nullopt;
      putField(fields, text);
      search.addFile(path, text);
    }
  } catch (const Error&) {
    return std::nullopt;
  }
  return digestOfText(fields + search.candidates());
}

}  // namespace

Digest keyOf(const OpenClSource& source, const std::string& clang, const std::vector<std::string>& arguments) {
  std::error_code ignored;
  std::string fields;
  putField(fields, kEdition);
  putField(fields, openClPrelude());
  putField(fields, clang);
  putField(fields, std::to_string(fs::last_write_time(clang, ignored).time_since_epoch().count()));
  putField(fields, source.path);
  const auto putText = [&](std::string_view text) {
    putField(fields, text);
    if (readsClock(text)) putField(fields, std::to_string(std::time(nullptr)));
  };
  putText(source.text);
  for (const std::string& argument : arguments) putText(argument);
  for (const Input& header : source.headers) {
    putField(fields, header.path);
    putText(header.bytes);
  }
  return digestOfText(fields);
}

std::optional<OpenClModule> findCached(const Digest& key, const OpenClSource& source) {
  const std::optional<DiskCache> disk = DiskCache::open();
  if (!disk) return std::nullopt;
  Arena arena;
  const Bytes entry = disk->load(key, arena);
  std::string_view fields(reinterpret_cast<const char*>(entry.data()), entry.size());
  const std::string_view checksum = popField(fields);
  if (checksum != charactersOf(digestOfText(fields)) || popField(fields) != charactersOf(key)) return std::nullopt;

  const std::string_view words = popField(fields);
  OpenClModule module{std::vector<uint32_t>(words.size() / 4), std::string(popField(fields))};
  words.copy(reinterpret_cast<char*>(module.words.data()), 4 * module.words.size());
  const std::string_view includes = popField(fields);
  while (!fields.empty()) module.includedFiles.emplace_back(popField(fields));
  const std::optional<Digest> now = digestOfIncludes(source, module.includedFiles);
  if (!now || includes != charactersOf(*now)) return std::nullopt;
  return module;
}

void keepCached(const Digest& key, const OpenClSource& source, const OpenClModule& module) {
  const std::optional<DiskCache> disk = DiskCache::open();
  const std::optional<Digest> includes = digestOfIncludes(source, module.includedFiles);
  if (!disk || !includes) return;
  std::string fields;
  putField(fields, charactersOf(key));
  putField(fields, {reinterpret_cast<const char*>(module.words.data()), 4 * module.words.size()});
  putField(fields, module.log);
  putField(fields, charactersOf(*includes));
  for (const std::string& path : module.includedFiles) putField(fields, path);
  std::string entry;
  putField(entry, charactersOf(digestOfText(fields)));
  disk->store(key, std::as_bytes(std::span(entry += fields)));
}

}  // namespace wavecc::frontend
