#include "formats/fossilize/archive.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>
#include <zlib.h>

#include <algorithm>
#include <charconv>
#include <cstring>
#include <optional>
#include <system_error>
#include <tuple>

#include "frontend/input.h"
#include "support/diagnostic.h"

namespace wavecc::formats::fossilize {
namespace {

constexpr size_t kFileHeaderBytes = 16;  // The magic number, three zeros and the version.
constexpr unsigned kOldestVersion = 5;
constexpr unsigned kNewestVersion = 6;

constexpr uint32_t kLargestEntry = 128 << 20;
constexpr size_t kLargestJson = 8 << 20;
constexpr uint64_t kBestDeflation = 1032;

struct EntryHeader {
  static constexpr uint32_t kStored = 1, kDeflated = 2;

  char unused[8];
  char kind[16];  // These two are hexadecimal.
  char hash[16];
  uint32_t storedBytes;
  uint32_t compression;
  uint32_t checksum;  // Of the stored bytes. Zero is none.
  uint32_t bytes;
};

struct KindFacts {
  Kind kind;
  const char* name;
  const char* lists[2];  // The field of the entry's JSON that has the object, under its hash.
};

constexpr KindFacts kKinds[] = {
    {Kind::Application, "application", {}},
    {Kind::Sampler, "sampler", {"samplers"}},
    {Kind::SetLayout, "descriptor set layout", {"setLayouts"}},
    {Kind::PipelineLayout, "pipeline layout", {"pipelineLayouts"}},
    {Kind::Module, "shader module", {"shaderModules"}},
    {Kind::RenderPass, "render pass", {"renderPasses", "renderPasses2"}},
    {Kind::GraphicsPipeline, "graphics pipeline", {"graphicsPipelines"}},
    {Kind::ComputePipeline, "compute pipeline", {"computePipelines"}},
    {Kind::RayTracingPipeline, "ray-tracing pipeline", {"raytracingPipelines"}},
};

const KindFacts* findKind(uint64_t number) {
  const KindFacts* row =
      std::ranges::find_if(kKinds, [&](const KindFacts& each) { return uint64_t(each.kind) == number; });
  return row == std::end(kKinds) ? nullptr : row;
}

std::optional<uint64_t> parseHexadecimal(std::string_view text) {
  uint64_t value = 0;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), value, 16);
  return error == std::errc() && end == text.end() ? std::optional(value) : std::nullopt;
}

std::pair<Kind, uint64_t> keyOf(const Entry& entry) { return {entry.kind, entry.hash}; }

[[noreturn]] void failToRead(int error) {
  failInvalid(Origin::Unknown, "cannot read the file: {}", std::generic_category().message(error));
}

std::string inflated(const std::string& stored, uint32_t bytes) {
  if (bytes > kBestDeflation * stored.size()) failInvalid(Origin::Unknown, "its size is impossible");
  std::string payload(bytes, '\0');
  uLongf made = bytes;
  if (uncompress(reinterpret_cast<Bytef*>(payload.data()), &made, reinterpret_cast<const Bytef*>(stored.data()),
                 stored.size()) != Z_OK ||
      made != bytes)
    failInvalid(Origin::Unknown, "it does not decompress");
  return payload;
}

Object parseObject(std::string payload, const KindFacts& facts, uint64_t hash) {
  const size_t end = std::min(payload.find('\0'), payload.size());
  if (end > kLargestJson) failInvalid(Origin::Unknown, "it has more than {} MiB of JSON", kLargestJson >> 20);
  Json json = Json::parse(std::string_view(payload).substr(0, end));
  payload.erase(0, end + 1);
  if (!facts.lists[0]) return {json};
  for (const char* list : facts.lists)
    if (const Json object = list ? json[list][fmt::format("{:016x}", hash)] : Json())
      return {object, std::move(payload)};
  failInvalid(Origin::Unknown, "it holds another object");
}

}  // namespace

// An open file, or else bytes.
class Archive::File {
 public:
  explicit File(std::string bytes) : bytes_(std::move(bytes)), size_(bytes_.size()) {}
  File(int descriptor, uint64_t size) : descriptor_(descriptor), size_(size) {}
  File(const File&) = delete;
  File& operator=(const File&) = delete;
  ~File() {
    if (descriptor_ >= 0) close(descriptor_);
  }

  uint64_t size() const { return size_; }

  void read(uint64_t offset, void* target, size_t count) const {
    if (offset > size_ || count > size_ - offset) failInvalid(Origin::Unknown, "the file ends too soon");
    if (descriptor_ < 0) {
      bytes_.copy(static_cast<char*>(target), count, offset);
    } else if (const ssize_t got = pread(descriptor_, target, count, off_t(offset)); size_t(got) != count) {
      failToRead(got < 0 ? errno : ENODATA);
    }
  }

 private:
  int descriptor_ = -1;
  std::string bytes_;
  uint64_t size_;
};

Archive::Archive() = default;
Archive::~Archive() = default;

uint64_t Archive::addFile(const std::string& path) {
  struct stat status{};
  if (frontend::isStandardInput(path) || stat(path.c_str(), &status) != 0 || !S_ISREG(status.st_mode))
    return addBytes(frontend::readInput(path).bytes);
  const int descriptor = open(path.c_str(), O_RDONLY | O_CLOEXEC);
  if (descriptor < 0) failToRead(errno);
  return index(std::make_unique<File>(descriptor, status.st_size));
}

uint64_t Archive::addBytes(std::string bytes) { return index(std::make_unique<File>(std::move(bytes))); }

uint64_t Archive::index(std::unique_ptr<File> added) {
  const File& file = *files_.emplace_back(std::move(added));
  if (file.size() == 0) return 0;  // Fossilize leaves one so until it has something to record.
  std::string start(std::min(file.size(), kFileHeaderBytes), '\0');
  file.read(0, start.data(), start.size());
  if (start.size() < kFileHeaderBytes || !start.starts_with(frontend::kFossilizeMagic))
    failInvalid(Origin::Unknown, "the file is not a Fossilize archive");
  if (const unsigned version = uint8_t(start.back()); version < kOldestVersion || version > kNewestVersion)
    failUnsupported(Origin::Unknown, "the archive has version {}, and wavecc reads versions {} to {}", version,
                    kOldestVersion, kNewestVersion);

  std::vector<Entry> found;
  uint64_t offset = kFileHeaderBytes;
  for (EntryHeader header{}; file.size() - offset >= sizeof header; offset += sizeof header + header.storedBytes) {
    file.read(offset, &header, sizeof header);
    // After a crash, a file system may fill the end of a file with zeros.
    if (const EntryHeader zeros{}; std::memcmp(&header, &zeros, sizeof header) == 0) break;
    const std::optional<uint64_t> kind = parseHexadecimal({header.kind, sizeof header.kind});
    const std::optional<uint64_t> hash = parseHexadecimal({header.hash, sizeof header.hash});
    if (!kind || !hash) failInvalid(Origin::Unknown, "the archive is damaged: no entry starts at byte {}", offset);
    if (header.storedBytes > file.size() - offset - sizeof header) break;
    if (const KindFacts* facts = findKind(*kind))
      found.push_back({*hash, offset, uint32_t(files_.size() - 1), facts->kind});
  }
  entries_.insert(entries_.end(), found.begin(), found.end());
  std::ranges::sort(entries_, {}, [](const Entry& each) { return std::tuple(keyOf(each), each.file, each.offset); });
  entries_.erase(std::ranges::unique(entries_, {}, keyOf).begin(), entries_.end());
  return file.size() - offset;
}

std::span<const Entry> Archive::entries(Kind kind) const {
  return std::ranges::equal_range(entries_, kind, {}, &Entry::kind);
}

std::string Archive::payloadOf(const Entry& entry) const {
  const File& file = *files_[entry.file];
  EntryHeader header{};
  file.read(entry.offset, &header, sizeof header);
  if (std::max(header.storedBytes, header.bytes) > kLargestEntry)
    failInvalid(Origin::Unknown, "it has more than {} MiB", kLargestEntry >> 20);
  std::string stored(header.storedBytes, '\0');
  file.read(entry.offset + sizeof header, stored.data(), stored.size());
  if (header.checksum && header.checksum != crc32_z(0, reinterpret_cast<const Bytef*>(stored.data()), stored.size()))
    failInvalid(Origin::Unknown, "its checksum is wrong");
  if (header.compression == EntryHeader::kDeflated) return inflated(stored, header.bytes);
  if (header.compression != EntryHeader::kStored)
    failInvalid(Origin::Unknown, "it has the unknown compression {}", header.compression);
  return stored;
}

Object Archive::read(Kind kind, uint64_t hash) const {
  const KindFacts& facts = *findKind(uint64_t(kind));
  const auto entry = std::ranges::lower_bound(entries_, std::pair(kind, hash), {}, keyOf);
  if (entry == entries_.end() || keyOf(*entry) != std::pair(kind, hash))
    failUnsupported(Origin::Unknown, "a {} is not in the archive", facts.name);
  try {
    return parseObject(payloadOf(*entry), facts, hash);
  } catch (const Error& error) {
    failInvalid(Origin::Unknown, "the {} {:016x} is damaged: {}", facts.name, hash, error.what());
  }
}

uint64_t hashOf(const Json& reference) {
  if (!reference) return 0;
  const std::optional<uint64_t> hash = parseHexadecimal(reference.text());
  if (!hash) failInvalid(Origin::Unknown, "a reference to another object is not a hash");
  return *hash;
}

Json extensionOf(const Json& object, uint32_t type) {
  for (const Json& extension : object["pNext"].list())
    if (extension["sType"].number() == type) return extension;
  return {};
}

}  // namespace wavecc::formats::fossilize
