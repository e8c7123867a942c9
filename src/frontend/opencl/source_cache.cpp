#include "frontend/opencl/source_cache.h"

#include <ctime>
#include <filesystem>

#include "frontend/opencl/prelude.h"
#include "support/diagnostic.h"
#include "support/disk_cache.h"

namespace wavecc::frontend {
namespace {

// It changes whenever the front end does more to clang's output.
constexpr std::string_view kEdition = "OpenCL C, 1";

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

// None for a file that cannot be read, or whose meaning changes though its text does not.
std::optional<Digest> digestOfFile(const std::string& path) {
  try {
    const std::string text = readInput(path).bytes;
    return readsClock(text) ? std::nullopt : std::optional(digestOfText(text));
  } catch (const Error&) {
    return std::nullopt;
  }
}

}  // namespace

Digest keyOf(const OpenClSource& source, const std::string& clang, const std::vector<std::string>& arguments) {
  std::error_code ignored;
  std::string fields;
  putField(fields, kEdition);
  putField(fields, openClPrelude());
  putField(fields, clang);
  putField(fields, std::to_string(std::filesystem::last_write_time(clang, ignored).time_since_epoch().count()));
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

std::optional<OpenClModule> findCached(const Digest& key) {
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
  while (!fields.empty()) {
    const std::optional<Digest> now = digestOfFile(module.includedFiles.emplace_back(popField(fields)));
    if (!now || popField(fields) != charactersOf(*now)) return std::nullopt;
  }
  return module;
}

void keepCached(const Digest& key, const OpenClModule& module) {
  const std::optional<DiskCache> disk = DiskCache::open();
  if (!disk) return;
  std::string fields;
  putField(fields, charactersOf(key));
  putField(fields, {reinterpret_cast<const char*>(module.words.data()), 4 * module.words.size()});
  putField(fields, module.log);
  for (const std::string& path : module.includedFiles) {
    const std::optional<Digest> digest = digestOfFile(path);
    if (!digest) return;
    putField(fields, path);
    putField(fields, charactersOf(*digest));
  }
  std::string entry;
  putField(entry, charactersOf(digestOfText(fields)));
  disk->store(key, std::as_bytes(std::span(entry += fields)));
}

}  // namespace wavecc::frontend
