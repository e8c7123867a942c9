// A folder of entries, a file for each, that any number of threads and processes share.
//
// Readers take no lock. A writer locks the folder's ledger, adds to the total there, writes a draft and renames it.
// A kill at any point therefore leaves at most one draft, which the next writer replaces, and a total that is too high,
// which the next eviction corrects. Nothing is synced: what a power cut damages fails its checksum.
#pragma once

#include <optional>
#include <string>

#include "support/arena.h"
#include "support/cache/digest.h"

namespace wavecc {

// No cache takes or gives a larger one.
constexpr size_t kLargestEntry = size_t{256} << 20;

// No failure of the file system is an error.
class DiskCache {
 public:
  // A null folder is the user's own, and gives none if there is no such folder. A limit of zero is 1 GiB.
  static std::optional<DiskCache> open(const char* folder = nullptr, uint64_t limit = 0);

  // Empty if there is no such file. It counts as a use, and the bytes are unchecked.
  Bytes load(const Digest& key, Arena& arena) const;
  void store(const Digest& key, Bytes entry) const;

 private:
  DiskCache(std::string folder, uint64_t limit) : folder_(std::move(folder)), limit_(limit) {}

  std::string pathOf(const Digest& key) const;

  std::string folder_;
  uint64_t limit_;
};

}  // namespace wavecc
