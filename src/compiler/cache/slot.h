// One pipeline's place in the two caches that a call may have: the embedder's own, and then the disk's.
#pragma once

#include "compiler/cache/pointers.h"
#include "compiler/job.h"
#include "support/cache/disk_cache.h"

namespace wavecc::compiler {

struct KernelRequest;

class CacheSlot {
 public:
  // `disk` may be null.
  CacheSlot(const wavecc_pipeline& pipeline, const Request& request, const wavecc_callbacks& callbacks,
            const DiskCache* disk, Arena& arena);
  CacheSlot(const wavecc_program& program, const KernelRequest& request, const wavecc_callbacks& callbacks,
            const DiskCache* disk, Arena& arena);

  // Null on a miss.
  const Result* find();

  // Gives what was found or compiled to each cache before the one that had it. The status is the embedder's.
  wavecc_status keep(const Result& result);

 private:
  enum class Holder : uint8_t { Embedder, Disk, Neither };

  bool isUsable(bool validates) const;
  wavecc_cache_entry describe(Bytes bytes) const;
  Bytes askEmbedder() const;

  const wavecc_callbacks& callbacks_;
  std::span<const wavecc_stage* const> stages_;
  const DiskCache* disk_;
  Arena& arena_;
  std::optional<Digest> key_;
  Holder holder_ = Holder::Neither;
  Bytes entry_;
};

}  // namespace wavecc::compiler
