#include "support/cache/disk_cache.h"

#include <dirent.h>
#include <fcntl.h>
#include <sys/file.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstdlib>
#include <ctime>
#include <memory>
#include <vector>

namespace wavecc {
namespace {

constexpr uint64_t kDefaultLimit = uint64_t{1} << 30;
constexpr uint64_t kBlockBytes = 4096;
constexpr std::string_view kDigits = "0123456789abcdef";
constexpr std::string_view kSuffix = ".wavecc";
constexpr const char* kLedger = "/wavecc.ledger";
constexpr const char* kDraft = "/wavecc.draft";

// A writer that is stopped in a debugger must not stop the others, so they give up their entry after about 60 ms.
constexpr long kShortestPause = 30'000;
constexpr long kLongestPause = 32'000'000;

class File {
 public:
  // Whatever else may have the name, a link is not followed and a pipe is not waited for.
  File(const std::string& path, int flags)
      : descriptor_(open(path.c_str(), flags | O_CLOEXEC | O_NOFOLLOW | O_NONBLOCK, 0666)) {}
  File(const File&) = delete;
  File& operator=(const File&) = delete;
  ~File() {
    if (locked_) flock(descriptor_, LOCK_UN);  // Closing would not do, if another thread has forked meanwhile.
    if (descriptor_ >= 0) close(descriptor_);
  }

  // Zero if it did not open.
  uint64_t size() const {
    struct stat status{};
    return descriptor_ >= 0 && fstat(descriptor_, &status) == 0 ? status.st_size : 0;
  }

  bool read(void* data, size_t size) const { return pread(descriptor_, data, size, 0) == ssize_t(size); }
  bool write(const void* data, size_t size) const { return pwrite(descriptor_, data, size, 0) == ssize_t(size); }

  // The kernel's own stamps are too coarse to order a burst of uses.
  void markUsed() const {
    timespec now{};
    clock_gettime(CLOCK_REALTIME, &now);
    const timespec times[] = {now, now};
    futimens(descriptor_, times);
  }

  bool lock() {
    for (timespec pause{0, kShortestPause}; flock(descriptor_, LOCK_EX | LOCK_NB) != 0; pause.tv_nsec *= 2) {
      if (errno != EWOULDBLOCK || pause.tv_nsec > kLongestPause) return false;
      nanosleep(&pause, nullptr);
    }
    return locked_ = true;
  }

 private:
  int descriptor_;
  bool locked_ = false;
};

// What the entries take, or more.
struct Total {
  uint64_t bytes;
  uint64_t complement;  // Shows damage.
};

uint64_t roomFor(uint64_t bytes) { return (bytes + kBlockBytes - 1) / kBlockBytes * kBlockBytes; }

// Passing the limit of `ulimit -f` would kill the embedder with SIGXFSZ.
bool mayWrite(uint64_t bytes) {
  rlimit limit{};
  return getrlimit(RLIMIT_FSIZE, &limit) == 0 && bytes <= limit.rlim_cur;
}

// The XDG specification has these two variables, and ignores relative paths.
std::string defaultFolder() {
  if (const char* cache = secure_getenv("XDG_CACHE_HOME"); cache && *cache == '/')
    return cache + std::string("/wavecc");
  if (const char* home = secure_getenv("HOME"); home && *home == '/') return home + std::string("/.cache/wavecc");
  return {};
}

void makeFolders(const std::string& path) {
  if (access(path.c_str(), F_OK) == 0) return;
  for (size_t end = 0; end != std::string::npos;) {
    end = path.find('/', end + 1);
    mkdir(path.substr(0, end).c_str(), 0700);
  }
}

// The folder may also hold files that are not ours to remove.
bool isEntryName(std::string_view name) {
  constexpr size_t kLength = 2 * sizeof(Digest);
  return name.find_first_not_of(kDigits) == kLength && name.substr(kLength) == kSuffix;
}

// Removes the least recently used entries until the rest take at most `room`, and tells what they do take.
std::optional<uint64_t> evictDownTo(const std::string& folder, uint64_t room) {
  struct Entry {
    std::pair<time_t, long> used;
    uint64_t bytes;
    std::string name;
  };
  const std::unique_ptr<DIR, decltype([](DIR* open) { closedir(open); })> listing(opendir(folder.c_str()));
  if (!listing) return std::nullopt;

  std::vector<Entry> entries;
  uint64_t total = 0;
  while (const dirent* file = readdir(listing.get())) {
    struct stat status{};
    if (!isEntryName(file->d_name) || fstatat(dirfd(listing.get()), file->d_name, &status, AT_SYMLINK_NOFOLLOW) != 0)
      continue;
    entries.push_back({{status.st_mtim.tv_sec, status.st_mtim.tv_nsec}, roomFor(status.st_size), file->d_name});
    total += entries.back().bytes;
  }
  std::ranges::sort(entries, {}, &Entry::used);
  for (const Entry& entry : entries)
    if (total > room && unlinkat(dirfd(listing.get()), entry.name.c_str(), 0) == 0) total -= entry.bytes;
  return total;
}

bool record(const File& ledger, uint64_t bytes) {
  const Total total{bytes, ~bytes};
  return ledger.write(&total, sizeof total);
}

bool writeNewFile(const std::string& path, Bytes bytes) {
  const File file(path, O_WRONLY | O_CREAT | O_EXCL);
  if (!file.write(bytes.data(), bytes.size())) return false;
  file.markUsed();
  return true;
}

}  // namespace

std::optional<DiskCache> DiskCache::open(const char* folder, uint64_t limit) {
  std::string path = folder ? folder : defaultFolder();
  if (path.empty()) return std::nullopt;
  return DiskCache(std::move(path), limit ? limit : kDefaultLimit);
}

std::string DiskCache::pathOf(const Digest& key) const {
  std::string path = folder_ + '/';
  for (const uint8_t byte : key) path += {kDigits[byte >> 4], kDigits[byte & 15]};
  return path.append(kSuffix);
}

Bytes DiskCache::load(const Digest& key, Arena& arena) const {
  const File file(pathOf(key), O_RDONLY);
  const uint64_t size = file.size();
  if (size == 0 || size > kLargestEntry) return {};
  auto* data = arena.allocate<std::byte>(size);
  if (!file.read(data, size)) return {};
  file.markUsed();
  return {data, size};
}

void DiskCache::store(const Digest& key, Bytes entry) const {
  const uint64_t needed = roomFor(entry.size());
  if (needed > limit_ || !mayWrite(entry.size())) return;
  const std::string path = pathOf(key);
  const std::string draft = folder_ + kDraft;
  makeFolders(folder_);
  File ledger(folder_ + kLedger, O_RDWR | O_CREAT);
  if (!ledger.lock()) return;
  unlink(draft.c_str());

  const uint64_t room = limit_ - needed;
  Total total{};
  const bool fits = ledger.read(&total, sizeof total) && total.complement == ~total.bytes && total.bytes <= room;
  // Freeing an eighth makes the walk over the folder rare.
  const std::optional<uint64_t> used = fits ? total.bytes : evictDownTo(folder_, room - room / 8);
  if (!used || *used > room || !record(ledger, *used + needed)) return;

  if (writeNewFile(draft, entry) && rename(draft.c_str(), path.c_str()) == 0) return;
  unlink(draft.c_str());
  record(ledger, *used);
}

}  // namespace wavecc
